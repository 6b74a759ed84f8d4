package bracket

import (
	"testing"

	"github.com/gavel-judge/gavel/judge/contest"
)

func TestDraw(t *testing.T) {
	ann, wide, escape := contest.Side{Name: "ann", Seed: 1}, contest.Side{Name: "日本語", Seed: 2}, contest.Side{Name: "c\x1b", Seed: 3, Points: 0.5}
	winner := wide
	winner.Points = 1.5
	b := &contest.Bracket{Current: 1, Rounds: []contest.BracketRound{
		{Name: "semi-final", Ties: []contest.Tie{
			{Sides: [2]contest.Side{ann}, Winner: "ann", By: contest.ByBye},
			{Sides: [2]contest.Side{winner, escape}, Games: 2, Winner: wide.Name, By: contest.ByPoints},
		}},
		{Name: "final", Ties: []contest.Tie{{Sides: [2]contest.Side{ann, wide}}}},
	}}
	for width, want := range map[int]string{80: `Semi-final      Final
1 ann        ┐
             ├─ ann     ┐
  (bye)      ┘          │
                        ├─ ?
2 日本語 1.5 ┐          │
             ├─ 日本語  ┘
3 c\x1b  0.5 ┘
`, 20: `Semi-final
1  ann                (bye)
2  日本語  1.5  v  3  c\x1b  0.5

Final
1 ann     ┐
          ├─ ?
2 日本語  ┘
`} {
		if got := Draw(b, width); got != want {
			t.Errorf("in %d columns it draws\n%s\nwant\n%s", width, got, want)
		}
	}
	if got := Next(b); got != "Next, in the final: ann v 日本語" {
		t.Error(got)
	}
}
