package contest

import (
	"errors"
	"testing"
)

func TestVisitsOnASecondCoreKeepTheirOrderAndStopAtAFailure(t *testing.T) {
	const games = 4*gamesBehind + 2
	f := create(t, Spec{Kind: Match, Entrants: field(2), Settings: small(), Games: games, Keep: KeepNone})
	check(t, f.Run(t.Context(), Options{Remote: &fakeQueue{room: 4, play: byPosition}}))
	broken := errors.New("broken")
	for _, failAt := range []int{0, gamesBehind, games - 1, games} {
		visited := 0
		_, err := f.tallyBehind(func(o Outcome, _ turnSummary) error {
			if want := f.Fixture(visited); o.Index != visited || o.Seed != want.Seed {
				t.Errorf("visit %d is of %+v, not %+v", visited, o.Fixture, want)
			}
			if visited++; o.Index == failAt {
				return broken
			}
			return nil
		})
		if visited != min(failAt+1, games) || errors.Is(err, broken) != (failAt < games) {
			t.Errorf("failing at %d: %d visits, and %v", failAt, visited, err)
		}
	}
}
