package punter

import (
	"fmt"
	"testing"

	"github.com/gavel-judge/gavel/maps"
)

// claims returns an island, and a claim for each of its rivers.
func claims(tb testing.TB, sites int) (maps.Map, [][]byte) {
	drawn, err := maps.PunterKind.Draw(maps.Source{Generator: fmt.Sprintf("island:sites=%d,mines=32", sites)}, 1)
	if err != nil {
		tb.Fatal(err)
	}
	m := drawn.(*maps.Punter)
	var moves [][]byte
	for _, r := range m.Rivers {
		moves = append(moves, wire(fmt.Sprint("claim ", m.Sites[r.From], m.Sites[r.To])))
	}
	return m, moves
}

func TestTurnsRarelyAllocate(t *testing.T) {
	m, moves := claims(t, 500)
	s, view := start(t, m, "all", 2), make([]byte, 0, 64)
	if n := testing.AllocsPerRun(len(moves)-1, func() { s.AppendView(view); s.Play(moves[s.turn]) }); n > 0 || len(s.taken) != len(moves) {
		t.Errorf("%v allocations a turn, and %d of %d rivers taken", n, len(s.taken), len(moves))
	}
}

// BenchmarkGame gives a turn's share of a whole 16-seat game, scored at its
// end as the judge does, or after every turn as a viewer does.
func BenchmarkGame(b *testing.B) {
	for _, sites := range []int{526, 5264, 52_632} {
		m, moves := claims(b, sites)
		for _, scored := range []string{"once", "each-turn"} {
			b.Run(fmt.Sprintf("rivers=%d/scored=%s", len(moves), scored), func(b *testing.B) {
				var view []byte
				for b.Loop() {
					s := start(b, m, "all", 16)
					for _, move := range moves {
						view = s.AppendView(view[:0])
						if s.Play(move); scored != "once" {
							s.Scores()
						}
					}
					s.Scores()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(moves)), "ns/turn")
			})
		}
	}
}
