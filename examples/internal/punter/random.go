package punter

import (
	"slices"

	rules "github.com/gavel-judge/gavel/judge/game/punter"
	"github.com/gavel-judge/gavel/maps"
)

// random claims any free river.
type random struct {
	*player
	// deck is shuffled, and holds every free river and some that no longer are.
	deck []int
}

func newRandom(p *player) *random { return &random{p, p.random.Perm(len(p.m.Rivers))} }

func (r *random) move() rules.Move { return r.moveFor(r.draw()) }

func (r *random) draw() int32 {
	for ; len(r.deck) > 0; r.deck = r.deck[1:] {
		if r.owner[r.deck[0]] == none {
			return int32(r.deck[0])
		}
	}
	return none
}

// sparring goes through every kind of move that the rules allow, within its
// first few turns and then over and over, to find any that its opponent cannot read.
type sparring struct {
	*random
	turns int
}

func (s *sparring) bet() (futures []future) {
	for _, site := range s.m.Mines {
		for _, arc := range s.m.Arcs(site) {
			if _, mine := s.m.Mine(arc.To); !mine {
				futures = append(futures, future{site, arc.To})
				break
			}
		}
	}
	return futures
}

func (s *sparring) move() rules.Move {
	s.turns++
	switch s.turns % 7 {
	case 1, 5:
		return s.moveFor(none)
	case 2:
		return s.splurge(s.draw())
	case 3:
		return s.moveFor(s.offer())
	case 6:
		return s.splurge(s.offer())
	}
	// Backwards, since a river may be named in either direction.
	move := s.random.move()
	if c := move.Claim; c != nil {
		c.Source, c.Target = c.Target, c.Source
	}
	return move
}

// offer returns the latest river that it can take an option on, or else a free one.
func (s *sparring) offer() int32 {
	if s.view.Options > 0 {
		for _, t := range slices.Backward(s.taken) {
			if s.forSale(t.river, s.seat) {
				return t.river
			}
		}
	}
	return s.draw()
}

// splurge takes a river, and as many free ones beyond it as the credit allows.
func (s *sparring) splurge(river int32) rules.Move {
	if river == none || !s.rules.Splurges {
		return s.moveFor(river)
	}
	from, at := s.m.Rivers[river].From, s.m.Rivers[river].To
	if s.free[from] > s.free[at] {
		from, at = at, from
	}
	route, used := []int64{s.m.Sites[from], s.m.Sites[at]}, []int32{river}
	for len(used) < s.view.Credit {
		arcs := s.m.Arcs(at)
		i := slices.IndexFunc(arcs, func(a maps.Arc) bool { return s.owner[a.River] == none && !slices.Contains(used, a.River) })
		if i < 0 {
			break
		}
		at = arcs[i].To
		route, used = append(route, s.m.Sites[at]), append(used, arcs[i].River)
	}
	return rules.Move{Splurge: &rules.Splurge{Route: route}}
}
