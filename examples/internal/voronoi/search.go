package voronoi

import (
	"math"
	"math/bits"
	"slices"
	"time"
)

// maxDepth bounds the moves that a line branches for.
const maxDepth = 32

// tableBits sizes the table of positions seen: 1 MB.
const tableBits = 15

const infinity = math.MaxInt64 / 2

// A searcher runs alpha-beta search, ever deeper. Every line of one pass runs
// to the same horizon: it branches while it has depth left, and is played out
// by gain from there. So lines cut short still compare fairly with the rest.
type searcher struct {
	tuning
	stack   [maxDepth + 2]*position // by ply
	killers [maxDepth + 1]int       // by ply, the last site to refute a line
	table   []entry
	stamp   uint16    // of this pass; entries of other passes give only a site
	roots   []offer   // our moves, the best so far first
	appeal  []float64 // by site, its chance of getting any one later token
	spared  []int64   // by site, as weigh takes it

	clock   *clock
	order   []side // who moves, up to the horizon
	breadth int    // the most moves that this pass tries in a later position
	exact   bool   // whether this pass tries every move
	nodes   int
}

// An entry is what an earlier visit found in a position.
type entry struct {
	hash        uint64
	low, high   int64
	site, stamp uint16
	depth       int8
}

// A verdict is the outcome of a search. Its depth is 0 if there was no time for one.
type verdict struct {
	site, depth, horizon int
	lead                 int64 // expected at the end, in points
	solved               bool
}

func newSearcher(a *atlas, t tuning) *searcher {
	s := &searcher{
		tuning: t, table: make([]entry, 1<<tableBits), roots: make([]offer, 0, a.n+1),
		appeal: make([]float64, a.n+1), spared: make([]int64, a.n+1),
	}
	for ply := range s.stack {
		s.stack[ply] = newPosition(a)
	}
	return s
}

// search finds our move. order says who has each turn left, this one first.
func (s *searcher) search(tokens []token, order []side, seats int, c *clock) (found verdict) {
	started, top := time.Now(), s.stack[0]
	s.clock, s.nodes, s.killers = c, 0, [maxDepth + 1]int{}
	clear(s.table)
	top.load(tokens)
	if slices.Min(top.value) < 0 { // Otherwise a token never does harm.
		top.allowPass()
	}
	if !s.listRoots(len(order) - 1) {
		return verdict{}
	}
	found = verdict{site: s.roots[0].site(), depth: 1, horizon: 1, solved: len(order) == 1}
	found.lead = (top.lead + s.roots[0].gain()) / top.unit

	for depth := 2; depth <= maxDepth && !found.solved; depth++ {
		// The horizon is at the end of a round, as the end of the game is.
		beyond := max(0, len(order)-depth-s.playout) / seats * seats
		s.order, s.stamp = order[:len(order)-beyond], uint16(depth)
		// Once lines branch to the end of the game, passes widen instead,
		// until one tries every move.
		s.breadth = s.width << min(siteBits, max(0, depth-len(order)))
		s.exact = depth > len(order) && s.breadth >= len(s.roots)
		if c.look(); c.out || !s.weigh(beyond) {
			break
		}
		if lead, ok := s.pass(depth); ok {
			found = verdict{
				site: s.roots[0].site(), depth: min(depth, len(order)), horizon: len(s.order),
				lead: lead / top.unit, solved: s.exact && !c.out,
			}
		}
		if float64(found.lead) > s.enough*float64(top.total) && s.spentATenth(started) {
			break
		}
	}
	return found
}

// spentATenth reports whether a tenth of the turn's budget is used. With a limit on
// nodes it counts those and not time, so that games repeat exactly.
func (s *searcher) spentATenth(started time.Time) bool {
	if s.maxNodes > 0 {
		return 10*s.nodes > s.maxNodes
	}
	return 9*time.Since(started) > time.Until(s.clock.deadline)
}

// listRoots sets each site's appeal, and sorts our moves by their gain with so
// many turns to follow. It reports whether it finished in time.
func (s *searcher) listRoots(later int) bool {
	top := s.stack[0]
	for site := range s.appeal {
		s.appeal[site] = 1 / float64(top.n)
	}
	if !s.weigh(later) {
		return false
	}
	// Tokens go where they gain most, so a vertex near such sites is the least safe.
	sum := 0.0
	for site := range s.appeal {
		s.appeal[site] = 0
		if o := top.offers[site]; o[us].open() {
			s.appeal[site] = math.Pow(float64(max(1, o[us].gain()+o[them].gain())), s.focus)
		}
		sum += s.appeal[site]
	}
	for site := range s.appeal {
		s.appeal[site] /= sum
	}
	if !s.weigh(later) {
		return false
	}
	s.roots = s.roots[:0]
	for _, o := range top.offers {
		if o[us].open() {
			s.roots = append(s.roots, o[us])
		}
	}
	slices.Sort(s.roots)
	slices.Reverse(s.roots)
	return true
}

// weigh discounts each vertex for the turns that lie beyond the horizon.
func (s *searcher) weigh(beyond int) bool {
	for site, appeal := range s.appeal {
		s.spared[site] = int64(certain * math.Exp(-appeal*s.discount*float64(beyond)))
	}
	return s.stack[0].weigh(s.spared, s.clock)
}

// pass searches the roots, puts the best first and returns its lead. A pass that runs
// out of time still counts if it finished the first root, which was the best so far.
func (s *searcher) pass(depth int) (best int64, ok bool) {
	best = -infinity
	for i, o := range s.roots[:min(len(s.roots), max(s.candidates, s.breadth))] {
		lead := s.try(0, o.site(), i, depth, best, infinity)
		if s.clock.out {
			return best, i > 0
		}
		if lead > best {
			copy(s.roots[1:], s.roots[:i])
			s.roots[0], best = o, lead
		}
	}
	return best, true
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
	slot, hints := &s.table[p.hash*0x9e3779b97f4a7c15>>(64-tableBits)], [2]int{pass, s.killers[ply]}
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
	for step := 0; best < beta && tried < s.breadth; step++ {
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
