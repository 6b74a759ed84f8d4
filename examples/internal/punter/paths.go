package punter

import (
	"slices"

	"github.com/gavel-judge/gavel/maps"
)

// An optionRule says when a path may use options.
type optionRule string

const (
	optionsLast   optionRule = "last" // use one more only to reach what fewer cannot
	optionsFreely optionRule = "freely"
	optionsNever  optionRule = "never"
)

// A style is how paths are rated.
type style struct {
	discount float64
	// exact counts what a path's later components gain, from the first and
	// from each other, as well as what the first gains from them.
	exact   bool
	options optionRule
}

// A planner finds the path of the best rate, in points a move.
type planner struct {
	*greedy
	style

	steps []step // by component
	// round marks the steps of the current search, so that none need clearing.
	round          int32
	queue          []int32
	offers, buying []hop // that need an option, for the next pass and for this one

	// prospect is what a path gains, beyond its points, from two mines that it joins.
	prospect float64

	// The best path so far.
	best []hop
	rate float64
}

// A hop is a river, and the direction in which a path takes it.
type hop struct {
	from int32
	maps.Arc
}

// A step is the best way found to a component.
type step struct {
	hop
	round          int32
	moves, options int32
	first          int32 // the path's first river
	lastMined      int32 // the latest component on the path that has a mine
	gain, weight   float64
}

func newPlanner(p *player, s style) *planner {
	return &planner{greedy: newGreedy(p), style: s, steps: make([]step, len(p.m.Sites))}
}

// plan sets best and rate. The path is empty if nothing gains. It reports false
// if time ran out first.
func (p *planner) plan() bool {
	p.best, p.rate = p.best[:0], 0
	for _, start := range p.own.mined {
		if p.late() {
			return false
		}
		p.searchFrom(start)
	}
	return true
}

// searchFrom searches the graph of components breadth first: with no option,
// then on from all that it reached with one, and so on.
func (p *planner) searchFrom(start int32) {
	p.round++
	p.steps[start] = step{round: p.round, first: none, lastMined: start, weight: 1 / p.discount}
	p.queue, p.offers = append(p.queue[:0], start), p.offers[:0]
	end := int32(none)
	for head := 0; head < len(p.queue) || len(p.offers) > 0; {
		p.buying, p.offers = p.offers, p.buying[:0]
		// Both lists are in order of moves, and merging them keeps the queue so.
		for offers := p.buying; head < len(p.queue) || len(offers) > 0; {
			if len(offers) > 0 && (head == len(p.queue) || p.stepAt(offers[0].from).moves <= p.steps[p.queue[head]].moves) {
				p.reach(start, offers[0], 1)
				offers = offers[1:]
				continue
			}
			c := p.queue[head]
			head++
			if c != start && p.improves(&p.steps[c], end) {
				end = c
			}
			p.leave(start, c)
		}
	}
	if end != none {
		p.best = p.best[:0]
		for c := end; c != start; c = p.own.component[p.steps[c].from] {
			p.best = append(p.best, p.steps[c].hop)
		}
		slices.Reverse(p.best)
	}
}

func (p *planner) stepAt(site int32) *step { return &p.steps[p.own.component[site]] }

// improves reports whether a step's path beats the best so far, and if so takes
// its rate. end is where that path ends, if this search found it.
func (p *planner) improves(s *step, end int32) bool {
	rate := s.gain / float64(s.moves+s.options) // An option counts as one more move.
	switch {
	case rate == 0 || rate < p.rate:
		return false
	case rate > p.rate:
		p.rate = rate
		return true
	case end == none:
		return p.roomier(s.first, p.best[0].River)
	}
	return p.roomier(s.first, p.steps[end].first)
}

// leave tries every river out of a component.
func (p *planner) leave(start, c int32) {
	here := &p.steps[c]
	if int(here.moves) >= p.view.Left {
		return
	}
	canBuy := int(here.options) < p.view.Options && p.options != optionsNever
	for site := c; ; {
		if p.free[site] > 0 || canBuy {
			for _, arc := range p.m.Arcs(site) {
				if there := p.stepAt(arc.To); there.round == p.round && there.moves <= here.moves {
					continue
				}
				switch {
				case p.owner[arc.River] == none:
					p.reach(start, hop{site, arc}, 0)
				case !canBuy || !p.forSale(arc.River, p.seat):
				case p.options == optionsFreely:
					p.reach(start, hop{site, arc}, 1)
				default:
					p.offers = append(p.offers, hop{site, arc})
				}
			}
		}
		if site = p.own.next[site]; site == c {
			return
		}
	}
}

// reach extends a path by a hop, unless there is a shorter or a richer way there.
func (p *planner) reach(start int32, h hop, options int32) {
	c := p.own.component[h.To]
	here, there := p.stepAt(h.from), &p.steps[c]
	known := there.round == p.round
	if options += here.options; known && (there.moves != here.moves+1 || there.options < options) {
		return
	}
	next := step{hop: h, round: p.round, moves: here.moves + 1, options: options, first: here.first, lastMined: here.lastMined, weight: here.weight * p.discount}
	if next.first == none {
		next.first = h.River
	}
	points := p.own.worth[start][c]
	if p.exact {
		points += p.gainAlong(start, p.own.component[h.from], c)
		if p.own.worth[c] != nil {
			next.lastMined = c
		}
	}
	points += p.prospect * float64(p.own.mines[start]*p.own.mines[c])
	next.gain = here.gain + next.weight*points
	if !known {
		p.queue = append(p.queue, c)
	} else if there.options == options && (next.gain < there.gain || next.gain == there.gain && !p.roomier(next.first, there.first)) {
		return
	}
	*there = next
}

// gainAlong is what joining c to the path from start to last scores, other
// than for start's own mines.
func (p *planner) gainAlong(start, last, c int32) (points float64) {
	for mined := p.steps[last].lastMined; mined != start; mined = p.stepAt(p.steps[mined].from).lastMined {
		points += p.own.worth[mined][c]
	}
	if worth := p.own.worth[c]; worth != nil {
		for points += worth[start]; last != start; last = p.own.component[p.steps[last].from] {
			points += worth[last]
		}
	}
	return points
}
