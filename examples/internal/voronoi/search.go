package voronoi

import (
	"math"
	"math/bits"
	"slices"
	"time"
)

// maxDepth bounds the moves that a line branches for.
const maxDepth = 32

const infinity = math.MaxInt64 / 2

// A searcher runs alpha-beta search, ever deeper. Every line of one pass runs
// to the same horizon: it branches while it has depth left, and is played out
// by gain from there. So lines cut short still compare fairly with the rest.
type searcher struct {
	tuning
	scale   scale
	stack   [maxDepth + 2]*position // by ply
	killers [maxDepth + 1]int       // by ply, the last site to refute a line
	table   []entry
	stamp   uint16 // of this pass; entries of other passes give only a site
	roots   []root

	clock *clock
	order []side // who moves, up to the horizon
	exact bool   // whether this pass tries every move
	nodes int
}

// A root is a move that the searcher may answer with.
type root struct {
	site int
	lead int64 // as of the last pass; for all but the best, an upper bound
}

// An entry is what an earlier visit found in a position.
type entry struct {
	hash        uint64
	low, high   int64
	site, stamp uint16
	depth       int8
}

// A verdict is the outcome of a search.
type verdict struct {
	site, depth, horizon int
	lead                 int64 // expected at the end, in points
	solved               bool
}

func newSearcher(a *atlas, t tuning) *searcher {
	s := &searcher{tuning: t, scale: flatScale(a), table: make([]entry, 1<<16), roots: make([]root, 0, a.n+1)}
	for ply := range s.stack {
		s.stack[ply] = newPosition(a, s.scale)
	}
	return s
}

// search finds our move. order says who has each turn left, this one first.
func (s *searcher) search(tokens []token, order []side, seats int, c *clock) verdict {
	top := s.stack[0]
	mayPass := slices.Min(top.value) < 0 // Otherwise a token never does harm.
	s.clock, s.nodes, s.roots = c, 0, s.roots[:0]
	started := time.Now()

	s.scale.discount(top.atlas, s.discount*float64(len(order)-1))
	top.load(tokens, mayPass)
	for o := top.best(us); o.open(); o = top.next(us, o) {
		s.roots = append(s.roots, root{site: o.site()})
		if len(s.roots) >= s.rootWidth && len(order) > s.solve {
			break
		}
	}
	found := verdict{site: s.roots[0].site, depth: 1, horizon: 1}
	found.lead, found.solved = (top.lead+top.best(us).gain())/s.scale[0], len(order) == 1

	for depth := 2; depth <= maxDepth && !found.solved; depth++ {
		if c.look(); c.out {
			break
		}
		// The horizon is at the end of a round, as the end of the game is.
		beyond := max(0, len(order)-depth-s.playout) / seats * seats
		s.order = order[:len(order)-beyond]
		s.exact = len(order) <= s.solve && depth > len(order)
		s.scale.discount(top.atlas, s.discount*float64(beyond))
		top.load(tokens, mayPass)
		if s.pass(depth) {
			found = verdict{
				site: s.roots[0].site, depth: min(depth, len(order)), horizon: len(s.order),
				lead: s.roots[0].lead / s.scale[0], solved: s.exact && !c.out,
			}
		}
		if float64(found.lead) > s.enough*float64(top.total) && 8*time.Since(started) > time.Until(c.deadline) {
			break
		}
	}
	return found
}

// pass searches the roots and puts the best first. It reports whether it got
// through the first, the best of the pass before; if not, it has learnt nothing.
func (s *searcher) pass(depth int) bool {
	if s.stamp++; s.stamp == 0 {
		clear(s.table)
		s.stamp++
	}
	alpha := int64(-infinity)
	for i, r := range s.roots {
		r.lead = s.try(0, r.site, i, depth, alpha, infinity)
		if s.clock.out {
			return i > 0
		}
		if s.roots[i] = r; r.lead > alpha {
			alpha = r.lead
			copy(s.roots[1:], s.roots[:i])
			s.roots[0] = r
		}
	}
	return true
}

// try returns the lead, for the side that moves at ply, after the index-th
// move that it tries there. A late move is unlikely to be best, so it gets
// less depth and a closed window until it shows otherwise.
func (s *searcher) try(ply, site, index, depth int, alpha, beta int64) int64 {
	if index > 0 && depth > 1 && ply+2 < len(s.order) {
		cut := 0
		if !s.exact {
			cut = int(s.reduce * float64(bits.Len(uint(index))))
		}
		if cut > 0 || beta > alpha+1 {
			lead := s.after(ply, site, depth-1-cut, alpha, alpha+1)
			if lead <= alpha || s.clock.out {
				return lead
			}
		}
	}
	return s.after(ply, site, depth-1, alpha, beta)
}

// after makes a move at ply, and returns the lead of the side that made it.
func (s *searcher) after(ply, site, depth int, alpha, beta int64) int64 {
	by, p := s.order[ply], s.stack[ply+1]
	p.copy(s.stack[ply])
	s.count(1)
	switch {
	case s.clock.spend(p.place(site, by)):
		return 0
	case depth <= 0 || ply+2 == len(s.order):
		s.count(len(s.order) - ply - 2)
		return by.sign() * p.playOut(s.order[ply+1:], s.clock)
	case s.order[ply+1] == by:
		return s.branch(ply+1, depth, alpha, beta)
	}
	return -s.branch(ply+1, depth, -beta, -alpha)
}

// count adds the tokens that the search has placed, and holds it to its limit.
func (s *searcher) count(nodes int) {
	if s.nodes += nodes; s.maxNodes > 0 && s.nodes > s.maxNodes {
		s.clock.out = true
	}
}

// branch returns the lead of the side that moves at ply: exactly if that is
// between alpha and beta, and otherwise a bound on it.
func (s *searcher) branch(ply, depth int, alpha, beta int64) int64 {
	by, p := s.order[ply], s.stack[ply]
	slot, hints := &s.table[p.hash*0x9e3779b97f4a7c15>>48], [2]int{pass, s.killers[ply]}
	if slot.hash == p.hash {
		if slot.stamp == s.stamp && int(slot.depth) >= depth {
			if slot.low >= beta || slot.low == slot.high {
				return slot.low
			}
			if slot.high <= alpha {
				return slot.high
			}
		}
		hints[0] = int(slot.site)
	}
	if hints[1] == hints[0] {
		hints[1] = pass
	}
	// With only the other side's reply to come, a move is worth at most its gain.
	capped := ply+2 == len(s.order) && s.order[ply+1] != by
	best, bestSite, tried, listed := int64(-infinity), 0, 0, ceiling
	for step := 0; best < beta && (s.exact || tried < s.width); step++ {
		var o offer
		if step < len(hints) {
			if uint(hints[step]) > uint(p.n) || !p.offers[hints[step]][by].open() {
				continue
			}
			o = p.offers[hints[step]][by]
		} else {
			if listed = p.next(by, listed); !listed.open() {
				break
			}
			if o = listed; o.site() == hints[0] || o.site() == hints[1] {
				continue
			}
			if most := by.sign()*p.lead + o.gain(); capped && most <= max(alpha, best) {
				best = max(best, most)
				break
			}
		}
		lead := s.try(ply, o.site(), tried, depth, max(alpha, best), beta)
		if s.clock.out {
			return 0
		}
		if tried++; lead > best {
			best, bestSite = lead, o.site()
		}
	}
	*slot = entry{hash: p.hash, low: -infinity, high: infinity, site: uint16(bestSite), stamp: s.stamp, depth: int8(depth)}
	if best > alpha {
		slot.low, s.killers[ply] = best, bestSite
	}
	if best < beta {
		slot.high = best
	}
	return best
}
