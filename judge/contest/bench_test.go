//go:build unix

package contest

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge"
)

// BenchmarkGames plays default Voronoi games between bots that answer at once.
func BenchmarkGames(b *testing.B) {
	settings, _, err := judge.Options{}.Settings(nil)
	check(b, err)
	for _, c := range []struct{ entrants, games, jobs int }{{2, 2000, 1}, {2, 2000, 2}, {8, 72, 1}, {46, 2, 1}} {
		b.Run(fmt.Sprintf("entrants=%d/jobs=%d", c.entrants, c.jobs), func(b *testing.B) {
			games := 0
			for b.Loop() {
				f := create(b, Spec{Entrants: field(c.entrants), Games: c.games, Settings: settings})
				check(b, f.Run(b.Context(), Options{Jobs: c.jobs}))
				games += f.Planned()
			}
			b.ReportMetric(float64(games)/b.Elapsed().Seconds(), "games/s")
		})
	}
}

// BenchmarkScale gives each cost per game of a contest of 100,000 short games
// as a ratio to that of one of 10,000.
func BenchmarkScale(b *testing.B) {
	for b.Loop() {
		small, large := measure(b, 10_000), measure(b, 100_000)
		for i, name := range []string{"play", "standings", "resume"} {
			b.ReportMetric(large[i].Seconds(), name+"-s")
			b.ReportMetric(large[i].Seconds()/small[i].Seconds()/10, name+"-ratio")
		}
	}
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MiB")
}

func measure(b *testing.B, games int) (times [3]time.Duration) {
	dir := create(b, Spec{Entrants: field(5), Games: games / 10}).Dir
	watch := func(p Progress) {
		if p.Last != nil && (p.Done == 1000 || p.Done == games-1) {
			descriptors, _ := os.ReadDir("/dev/fd")
			b.Logf("after %d of %d games: %d descriptors, %d goroutines", p.Done, games, len(descriptors), runtime.NumGoroutine())
		}
	}
	run := func(f *Folder) { check(b, f.Run(b.Context(), Options{Jobs: 1, Progress: watch})) }
	for i, step := range []func(*Folder){run, func(f *Folder) { must(f.Standings()) }, run} {
		began := time.Now()
		step(must(Open(dir)))
		times[i] = time.Since(began)
	}
	return times
}

// BenchmarkTwoHundredEntrants plans, tallies and rates 398,000 made-up results.
func BenchmarkTwoHundredEntrants(b *testing.B) {
	f := must(newFolder("", Spec{Entrants: field(200), Settings: small()}))
	for b.Loop() {
		t := newTally(&f.Spec, f.plan)
		for index := range f.Planned() {
			fx := f.Fixture(index)
			t.add(Outcome{fx, resultOf(fx, must(byPosition(b.Context(), fx))...)})
		}
		if best := t.standings().Rows[0]; best.Name != "e199" || best.Elo == nil {
			b.Fatalf("the first row is %+v", best)
		}
	}
}
