package contest

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// byTable gives scores that follow from the round and the entrants alone.
func byTable(fx Fixture) (scores []int64) {
	for _, e := range fx.Entrants {
		scores = append(scores, int64((e*7+fx.Round*e)%5))
	}
	return scores
}

func TestExcludingIsAsIfTheyHadNotEntered(t *testing.T) {
	for _, seats := range []int{2, 3} {
		f := create(t, Spec{Players: seats, Games: 6, Entrants: field(6)})
		faked(t, f, byTable)
		before := files(f)
		got := must(must(f.Excluding("e5", "e4", "e5")).Standings())
		want := faked(t, create(t, Spec{Players: seats, Games: 6, Entrants: field(4)}), byTable)
		want.Excluded, want.ExcludedGames = []string{"e4", "e5"}, len(before)-want.Games
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || !maps.Equal(before, files(f)) {
			t.Errorf("%d seats:\n%s", seats, diff)
		}
	}
}

func TestExcludingFromASwissRanksByPointsAGame(t *testing.T) {
	f := create(t, Spec{Kind: Swiss, Games: 6, Entrants: field(6)})
	faked(t, f, byTable)
	view := must(must(Open(f.Dir)).Excluding("e2"))
	s := must(view.Standings())
	mean := func(r Row) float64 { return r.Points / float64(r.Games) }
	if !view.RankedByMean() || s.Games != 12 || s.Planned != 12 || !slices.IsSortedFunc(s.Rows, func(a, b Row) int { return int(1000 * (mean(b) - mean(a))) }) {
		t.Errorf("the standings are %+v", s)
	}
	check(t, view.Outcomes(func(o Outcome) error {
		if slices.Contains(o.Entrants, 2) {
			t.Errorf("game %d is e2's", o.Index)
		}
		return nil
	}))
	_, err := view.Review("e2")
	wantError(t, err, "is excluded")
}

func TestExcludingAKnockoutsWinner(t *testing.T) {
	f := create(t, Spec{Kind: Knockout, Games: 2, Entrants: field(4)})
	faked(t, f, betterSeedWins)
	s := must(must(f.Excluding("e0")).Standings())
	if first := s.Rows[0]; first.Name != "e1" || first.Rank != 1 || first.Reached != "final" || s.Rows[2].Rank != 2 || s.Bracket.Winner != "e0" || s.Planned != 2 {
		t.Errorf("the standings are %+v", s)
	}
}

func TestExcludingFromARunningContest(t *testing.T) {
	f := create(t, Spec{Games: 2, Entrants: field(3)})
	view, kept := must(f.Excluding("e0")), 0
	check(t, f.Run(t.Context(), Options{Remote: &fakeQueue{room: 1, play: byPosition}, Progress: func(p Progress) {
		if p.Last != nil && !slices.Contains(p.Last.Entrants, 0) {
			kept++
		}
		if s := must(view.Standings()); s.Games != kept || s.ExcludedGames != p.Done-kept || len(s.Rows) != 2 {
			t.Errorf("after %d games the standings are %+v", p.Done, s)
		}
	}}))
}

func TestWhoCannotBeExcluded(t *testing.T) {
	f := create(t, Spec{Entrants: field(2)})
	_, err := f.Excluding("e9")
	wantError(t, err, `no entrant called "e9": choose e0 or e1`)
	_, err = f.Excluding("e0", "e1")
	wantError(t, err, "nobody to rank")
	_, err = create(t, Spec{Kind: Match, Entrants: field(2)}).Excluding("e0")
	wantError(t, err, "compares two bots")
}
