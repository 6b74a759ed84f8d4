package standings

import (
	"fmt"
	"testing"
)

func tieOf(pages ...int) (t Tie) {
	for _, page := range pages {
		t.Sides = append(t.Sides, Contender{Entrant: page})
	}
	return t
}

func TestUnderAliasesTheDrawFollowsThePages(t *testing.T) {
	b := &Bracket{Rounds: []Round{
		{Ties: []Tie{tieOf(6), tieOf(5, 2), tieOf(4, 3), tieOf(1, 0)}},
		{Ties: []Tie{tieOf(6, 5), tieOf(3, 1)}},
		{Ties: []Tie{tieOf(5, 3)}},
	}}
	b.orderByPage(2, 0)
	var pages []int
	for _, round := range b.Rounds {
		for _, tie := range round.Ties {
			for _, side := range tie.Sides {
				pages = append(pages, side.Entrant)
			}
		}
	}
	if got, want := fmt.Sprint(pages), "[0 1 3 4 2 5 6 1 3 5 6 3 5]"; got != want {
		t.Errorf("the order is %s, want %s", got, want)
	}
}

func TestTheProjectorShowsWhatARoomCanRead(t *testing.T) {
	for current, want := range []string{"grid 1 48 +16", "grid 1 32 +0", "tree 5 16 +0", "tree 4 8 +0", "tree 4 8 +0", "tree 3 4 +0", "tree 2 2 +0"} {
		b := &Bracket{current: current}
		for ties := 64; ties > 0; ties /= 2 {
			round := Round{Ties: make([]Tie, ties)}
			for i := range round.Ties {
				round.Ties[i].Open = len(b.Rounds) == current
			}
			b.Rounds = append(b.Rounds, round)
		}
		shown, form := b.Projected(), "tree"
		if shown.Grid {
			form = "grid"
		}
		if got := fmt.Sprintf("%s %d %d +%d", form, len(shown.Rounds), len(shown.Rounds[0].Ties), shown.MoreNext); got != want {
			t.Errorf("in round %d it shows %q, want %q", current, got, want)
		}
	}
}
