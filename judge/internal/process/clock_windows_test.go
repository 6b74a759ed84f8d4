package process

import (
	"testing"
	"time"
)

func TestOfALongAbsenceOnlyProcessorTimeCounts(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		limit, away, used time.Duration
		want              Timing
		spent             bool
	}{
		"a busy machine":     {1000 * ms, 200 * ms, 0, Timing{200 * ms, 0}, false},
		"the machine sleeps": {1000 * ms, 5000 * ms, 30 * ms, Timing{30 * ms, 4970 * ms}, false},
		"many threads":       {1000 * ms, 400 * ms, 1600 * ms, Timing{400 * ms, 0}, false},
		"it computes on":     {1000 * ms, 5000 * ms, 3000 * ms, Timing{1000 * ms, 2000 * ms}, true},
		"no limit":           {NoLimit, 5000 * ms, 0, Timing{5000 * ms, 0}, false},
	} {
		k := clock{limit: c.limit, looked: time.Hour}
		if spent := k.lookAfter(time.Hour+c.away, c.used); spent != c.spent || k.Timing != c.want {
			t.Errorf("%s: the clock says %+v; spent: %v", name, k.Timing, spent)
		}
	}
}
