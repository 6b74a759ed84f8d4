package punter

import (
	"fmt"
	"slices"

	rules "github.com/gavel-judge/gavel/judge/game/punter"
	"github.com/gavel-judge/gavel/maps"
)

// none is no seat, site or river.
const none = -1

// A position is the game as one seat knows it.
type position struct {
	m           *maps.Punter
	rules       rules.Rules
	seat, seats int
	view        rules.View

	// By river: the seat that claimed it, and the one with an option on it.
	owner, option []int8
	// free is, by site, how many of its rivers nobody has claimed.
	free []int32
	// taken is every river taken so far, in order.
	taken []taking
	// spent is, by seat, how many options it has used.
	spent []int
}

type taking struct {
	river int32
	seat  int
}

func newPosition(m *maps.Punter, seat, seats int) position {
	p := position{
		m: m, seat: seat, seats: seats, spent: make([]int, seats),
		owner:  slices.Repeat([]int8{none}, len(m.Rivers)),
		option: slices.Repeat([]int8{none}, len(m.Rivers)),
		free:   make([]int32, len(m.Sites)),
	}
	for site := range p.free {
		p.free[site] = int32(len(m.Arcs(int32(site))))
	}
	return p
}

// apply follows a move that the judge has ruled legal.
func (p *position) apply(seat int, move rules.Move) error {
	var route []int64
	switch {
	case move.Claim != nil:
		route = []int64{move.Claim.Source, move.Claim.Target}
	case move.Option != nil:
		route = []int64{move.Option.Source, move.Option.Target}
	case move.Splurge != nil:
		route = move.Splurge.Route
	}
	for i := 1; i < len(route); i++ {
		river, ok := p.between(route[i-1], route[i])
		if !ok || seat < 0 || seat >= p.seats {
			return fmt.Errorf("seat %d and river %d-%d are not both in this game", seat, route[i-1], route[i])
		}
		p.take(seat, river)
	}
	return nil
}

func (p *position) between(sourceID, targetID int64) (int32, bool) {
	source, okSource := p.m.Find(sourceID)
	target, okTarget := p.m.Find(targetID)
	if !okSource || !okTarget {
		return none, false
	}
	return p.m.Between(source, target)
}

func (p *position) take(seat int, river int32) {
	p.taken = append(p.taken, taking{river, seat})
	if p.owner[river] != none {
		p.option[river] = int8(seat)
		p.spent[seat]++
		return
	}
	p.owner[river] = int8(seat)
	p.free[p.m.Rivers[river].From]--
	p.free[p.m.Rivers[river].To]--
}

// forSale reports whether an option, if seat has one, would get it the river.
func (p *position) forSale(river int32, seat int) bool {
	return p.owner[river] != none && int(p.owner[river]) != seat && p.option[river] == none
}

// moveFor returns the claim or the option that takes a river, or a pass for none.
func (p *position) moveFor(river int32) rules.Move {
	if river == none {
		return rules.Move{Pass: true}
	}
	ends := p.ends(p.m.Rivers[river].From, p.m.Rivers[river].To)
	if p.owner[river] == none {
		return rules.Move{Claim: &ends}
	}
	return rules.Move{Option: &ends}
}

func (p *position) ends(source, target int32) rules.Ends {
	return rules.Ends{Source: p.m.Sites[source], Target: p.m.Sites[target]}
}

// firstView is the view that the seat will get on its first turn.
func (p *position) firstView() rules.View {
	return rules.View{Left: (len(p.m.Rivers) - p.seat + p.seats - 1) / p.seats, Credit: 1, Options: p.optionsOf(p.seat)}
}

// optionsOf is how many options a seat has yet to spend.
func (p *position) optionsOf(seat int) int {
	if !p.rules.Options {
		return 0
	}
	return len(p.m.Mines) - p.spent[seat]
}
