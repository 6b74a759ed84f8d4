package doctor

import (
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

func TestTheClockIsJudgedByItsNinetyNinthPercentile(t *testing.T) {
	turns := func(late int) (all []time.Duration) {
		for i := range 200 {
			all = append(all, 2*time.Millisecond+time.Duration(i)*time.Microsecond)
		}
		for i := range late {
			all[10+i] = 22 * time.Millisecond
		}
		return all
	}
	if c := judgeClock(turns(2)); !c.OK || c.MedianMS != 0.101 || c.P99MS != 0.199 || c.WorstMS != 20 || c.Advice != "" {
		t.Errorf("two late turns in 200: %+v", c)
	}
	if c := judgeClock(turns(3)); c.OK || c.P99MS != 20 || !strings.Contains(c.Advice, "--turn-ms 2000,") {
		t.Errorf("three late turns in 200: %+v", c)
	}
}

func TestTheClockTimesARealProcess(t *testing.T) {
	t.Parallel()
	var pool process.Pool
	defer pool.Close()
	c, err := tryClock(t.Context(), &pool)
	if err != nil || c.Turns < 10 || c.WorstMS <= 0 {
		t.Errorf("%+v, %v", c, err)
	}
}
