package punter

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	rules "github.com/gavel-judge/gavel/judge/game/punter"
)

// survivesCuts solves the switching game by brute force: it reports whether
// sites a and b can be joined when the opponent has the first move.
func survivesCuts(open []edge, a, b int32) bool {
	if a == b {
		return true
	}
	for cut := range open {
		rest := slices.Delete(slices.Clone(open), cut, cut+1)
		if !slices.ContainsFunc(rest, func(answer edge) bool {
			merged := func(n int32) int32 {
				if n == answer.b {
					return answer.a
				}
				return n
			}
			var after []edge
			for _, e := range rest {
				if merged(e.a) != merged(e.b) {
					after = append(after, edge{a: merged(e.a), b: merged(e.b)})
				}
			}
			return survivesCuts(after, merged(a), merged(b))
		}) {
			return false
		}
	}
	return len(open) > 0
}

func TestSafeRegionsSolveTheSwitchingGame(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		const nodes = 5
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		open := make([]edge, 5+random.IntN(4))
		for i := range open {
			ends := random.Perm(nodes)
			open[i] = edge{a: int32(ends[0]), b: int32(ends[1])}
		}
		var r regions
		r.reset(nodes)
		r.mergeSafe(open)
		for n := int32(1); n < nodes; n++ {
			if got, want := r.find(0) == r.find(n), survivesCuts(open, 0, n); got != want {
				t.Fatalf("in %v, safe from 0 to %d is %v, and should be %v", open, n, got, want)
			}
		}
	})
}

func TestChancesAllowForAnswers(t *testing.T) {
	// A complete graph round the mine, a bridge, a ring of three, and a dead end.
	p := newPosition(sketch(t, 8, "0-1 0-2 0-3 1-2 1-3 2-3 3-4 4-5 5-6 6-4 6-7", "0"), 0, 2)
	o := newOutlook(newTable(&p, 0))
	o.refresh()
	o.setChances(p.owner, foresight{open: 0.5, safe: 1, weak: 0.5}, 1)
	if want := []float32{1, 1, 1, 1, 1, 1, 0.5, 0.25, 0.125, 0.25, 0.25}; !slices.Equal(o.chances, want) {
		t.Errorf("the chances are %v, and should be %v", o.chances, want)
	}
}

func TestDeepBeatsSearch(t *testing.T) {
	testenv.Long(t)
	wins := 0
	for n := range 12 {
		bots := []string{"search --effort 5000", "search --effort 5000"}
		bots[n%2] = "deep --effort 150000"
		if s := (trial{m: island(t, 40, 4, int64(n/2)), extensions: "none", bots: bots}).play(t).scores; s[n%2] > s[1-n%2] {
			wins++
		}
	}
	if wins < 9 {
		t.Errorf("it wins %d games of 12", wins)
	}
}

func TestDeepIsRepeatableAtAFixedEffort(t *testing.T) {
	g := trial{m: island(t, 25, 3, 1), extensions: "all", bots: []string{"deep --effort 100000", "deep --effort 50000"}}
	if a, b := g.play(t), g.play(t); !slices.Equal(a.answers, b.answers) {
		t.Errorf("it answers\n%v\nand then\n%v", a.answers, b.answers)
	}
}

func TestDeepWithNoTimePlaysGreedy(t *testing.T) {
	for _, extensions := range []string{"none", "options"} {
		g := trial{m: island(t, 40, 3, 1), extensions: extensions, bots: []string{"greedy", "greedy"}, hurried: true}
		want := g.play(t)
		g.bots[0] = "deep"
		if got := g.play(t); !slices.Equal(got.moves, want.moves) || !strings.Contains(got.answers[0], shortOfTime) {
			t.Errorf("with %s it answers %v", extensions, got.answers)
		}
	}
}

func deepAtStart(t *testing.T, p position, f foresight, limit time.Duration) *deep {
	t.Helper()
	d := newDeep(&player{position: p, random: rand.New(rand.NewPCG(1, 1))}, f)
	d.view, d.deadline = d.firstView(), time.Now().Add(limit)
	return d
}

func TestDeadlineEndsAnyEffort(t *testing.T) {
	for _, seats := range []int{2, 4} {
		// Without the clock, this effort would take hours.
		f := foresight{open: 0.7, safe: 0.9, weak: 0.8, width: 8, work: 1e12}
		d := deepAtStart(t, newPosition(island(t, 100, 4, 1), 0, seats), f, 30*time.Millisecond)
		if move := d.move(); move.Claim == nil || time.Since(d.deadline) > 10*time.Second {
			t.Errorf("with %d seats it plays %+v, %v late", seats, move, time.Since(d.deadline))
		}
	}
}

func TestDeepSpendsOnlyWhatItsBankCanSpare(t *testing.T) {
	for _, c := range []struct{ bank, want time.Duration }{{0, 0}, {400 * time.Millisecond, 0}, {20500 * time.Millisecond, time.Second}} {
		d := deepAtStart(t, newPosition(sketch(t, 2, "0-1", "0"), 0, 2), foresight{width: 1}, 0)
		before := d.deadline
		d.bank, d.view = c.bank, rules.View{Left: 100, Credit: 1}
		if d.move(); d.deadline.Sub(before) != c.want {
			t.Errorf("of %v it takes %v, and should take %v", c.bank, d.deadline.Sub(before), c.want)
		}
	}
}

func TestAtALargeTableItJoinsMines(t *testing.T) {
	// The long arm pays more a move than the way to the other mine does.
	m := sketch(t, 8, "0-1 1-2 0-3 3-4 4-5 5-6 6-7", "0,2")
	for gather, joins := range map[float64]bool{0: false, 5: true} {
		d := deepAtStart(t, newPosition(m, 0, 3), foresight{gather: gather, work: 1}, time.Hour)
		d.view.Left = 5
		d.move()
		if end := d.best[len(d.best)-1].To; (end == 0 || end == 2) != joins {
			t.Errorf("with --gather %v its path is %v", gather, d.best)
		}
	}
}
