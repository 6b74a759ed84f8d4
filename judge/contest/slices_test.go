package contest

import (
	"context"
	"fmt"
	"slices"
	"testing"
)

func sliced(values func(pair, game int) level, pairs int) (lines []string) {
	s := newSlicer("k")
	for p := range pairs {
		s.pairs = append(s.pairs, slicedPair{[2]level{values(p, 0), values(p, 1)}, [2]duel{{halves: 2}, {halves: p % 3}}, true})
	}
	for _, part := range s.parts() {
		lines = append(lines, fmt.Sprintf("%s: %d games, %d pairs", part.Name, part.Games, part.Pairs.Count()))
	}
	return lines
}

func TestSlices(t *testing.T) {
	for name, c := range map[string]struct{ got, want []string }{
		"numbers go in order, before words": {
			sliced(func(p, _ int) level {
				return []level{{kind: absent, word: "not given"}, {number: 10}, {kind: worded, word: "big"}, {number: 9}}[p%4]
			}, 8),
			[]string{"9: 4 games, 2 pairs", "10: 4 games, 2 pairs", "big: 4 games, 2 pairs", "not given: 4 games, 2 pairs"},
		},
		"many numbers go in even ranges": {
			sliced(func(p, _ int) level { return level{number: float64(p * p)} }, 18),
			[]string{
				"0 to 4: 6 games, 3 pairs", "9 to 25: 6 games, 3 pairs", "36 to 64: 6 games, 3 pairs",
				"81 to 121: 6 games, 3 pairs", "144 to 196: 6 games, 3 pairs", "225 to 289: 6 games, 3 pairs",
			},
		},
		"a part that splits a pair has no pairs to rate": {
			sliced(func(p, game int) level { return level{number: [][2]float64{{1, 1}, {1, 2}, {3, 3}}[p][game]} }, 3),
			[]string{"1: 3 games, 0 pairs", "2: 1 games, 0 pairs", "3: 2 games, 1 pairs"},
		},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, c.got, c.want)
		}
	}
}

func TestTheWorstLossesComeWidestFirst(t *testing.T) {
	t.Parallel()
	margins := []int64{-3, 50, -90, 0, -7, -8, -1, 4, -20, -2}
	q := &fakeQueue{room: 2, play: func(_ context.Context, fx Fixture) ([]int64, error) {
		scores := make([]int64, 2)
		scores[slices.Index(fx.Entrants, 0)] = margins[fx.Index]
		return scores, nil
	}}
	f := create(t, Spec{Kind: Match, Games: len(margins), Entrants: field(2)})
	check(t, f.Run(t.Context(), Options{Remote: q}))
	var games []int
	for _, d := range must(f.Report()).WorstLosses {
		if games = append(games, d.Game); d.Margin != margins[d.Game] || d.Seat != d.Game%2 || d.Replay != f.ReplayPath(d.Game) {
			t.Errorf("the loss is %+v", d)
		}
	}
	if want := []int{2, 8, 5, 4, 0}; !slices.Equal(games, want) {
		t.Errorf("the games are %v, not %v", games, want)
	}
}
