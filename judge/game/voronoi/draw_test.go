package voronoi

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

func TestMarksAddUpToTheScoresAndTrailsLeadToTokens(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		spec := rapid.SampledFrom([]string{"random:n=20,p=0.12", "grid:rows=4,cols=5", "geometric:n=20"}).Draw(t, "map")
		sources, err := maps.VoronoiKind.Resolve(spec, "")
		if err != nil {
			t.Fatal(err)
		}
		m, err := maps.VoronoiKind.Draw(sources[0], rapid.Int64Min(0).Draw(t, "seed"))
		if err != nil {
			t.Fatal(err)
		}
		b := Game{}.Board(m).(*board)
		s := newState(b, 4, 3)
		figure, artist := b.Figure(), b.Artist(s)
		var held [game.Layers][]int
		for layer := range held {
			held[layer] = slices.Repeat([]int{game.Nobody}, max(len(figure.IDs), len(figure.Edges)))
		}
		for seat, ok := s.Next(); ok; seat, ok = s.Next() {
			ruling := s.Play(fmt.Appendf(nil, `{"vertex":%d}`, rapid.IntRange(0, 20).Draw(t, "vertex")))
			for _, mark := range artist.Played(seat, ruling.Move).Marks {
				held[mark.Layer][mark.At] = mark.Seat
			}
			// The trails are a forest, with a token at the root of each tree.
			scores, roots, trails := make([]int64, 3), 0, 0
			for v, value := range figure.Values {
				if owner := held[game.Territory][v]; owner != game.Nobody {
					scores[owner] += value
					trails++
				}
				if held[game.Token][v] != int(s.holder[v]) {
					t.Fatalf("vertex %d is drawn with the token of seat %d", v, held[game.Token][v])
				} else if s.holder[v] != nobody {
					roots++
				}
			}
			for i, e := range figure.Edges {
				if owner := held[game.Trail][i]; owner != game.Nobody {
					trails--
					if held[game.Territory][e[0]] != owner || held[game.Territory][e[1]] != owner {
						t.Fatalf("seat %d's trail along %v leaves its territory", owner, e)
					}
				}
			}
			if !slices.Equal(scores, s.Scores()) || trails != roots {
				t.Fatalf("the marks give %v, not %v, and %d vertices lack a trail, for %d tokens", scores, s.Scores(), trails, roots)
			}
		}
	})
}
