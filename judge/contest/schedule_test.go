package contest

import (
	"context"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// lasting returns games that each take as long as length says, on synctest's clock.
func lasting(length func(Fixture) time.Duration) func(context.Context, Fixture) ([]int64, error) {
	return func(ctx context.Context, fx Fixture) ([]int64, error) {
		select {
		case <-time.After(length(fx)):
			return byPosition(ctx, fx)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func TestTimeEndsOnTime(t *testing.T) {
	const limit = time.Minute
	each := func(d time.Duration) func(Fixture) time.Duration { return func(Fixture) time.Duration { return d } }
	for name, c := range map[string]struct {
		seats   int
		length  func(Fixture) time.Duration
		leaveAt time.Duration
		dropped []int
	}{
		"many seats":           {seats: 16, length: each(25 * time.Second)},
		"the last worker left": {seats: 2, length: each(time.Second), leaveAt: 4500 * time.Millisecond},
		"a worker hangs": {seats: 2, dropped: []int{3}, length: func(fx Fixture) time.Duration {
			if fx.Index == 3 {
				return time.Hour
			}
			return time.Second
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			spec := Spec{Entrants: field(max(3, c.seats)), Players: c.seats, Games: 1600, Settings: small("random:n=40,p=0.2")}
			f, began, queue := create(t, spec), time.Now(), &fakeQueue{room: 2, play: lasting(c.length)}
			if c.leaveAt > 0 {
				time.AfterFunc(c.leaveAt, func() { queue.setRoom(0) })
			}
			check(t, f.Run(t.Context(), Options{Remote: queue, Time: limit}))
			var stored record
			check(t, readJSON(f.path(standingsFile), &stored))
			if took := time.Since(began); took > limit+limit/20 || stored.Stopped != "time" || stored.Games != len(files(f)) || !slices.Equal(stored.Dropped, c.dropped) {
				t.Errorf("%s: it took %v, and counts %d of %d files without %v", name, took, stored.Games, len(files(f)), stored.Dropped)
			}
		})
	}
}

func TestAuditNamesTheGamesThatTimeDropped(t *testing.T) {
	f := played(t, Spec{Entrants: field(2), Games: 6})
	check(t, os.Remove(f.ReplayPath(1)))
	counted := must(f.tally(nil))
	check(t, writeJSON(f.path(standingsFile), &record{Format: Format, Stopped: "time", Dropped: counted.gaps(), Standings: *counted.standings()}))
	if a := wantAuditOK(t, f); !slices.Equal(a.Dropped, []int{1}) {
		t.Errorf("%+v", a)
	}
	check(t, os.Remove(f.ReplayPath(2)))
	if a := must(f.Audit(t.Context())); !slices.Equal(a.Missing, [][2]int{{2, 2}}) {
		t.Errorf("%+v", a)
	}
}
