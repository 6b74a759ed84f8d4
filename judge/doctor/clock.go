package doctor

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

const (
	// The trial of the clock has mostTurns, unless they take longer than clockTrial.
	mostTurns  = 300
	clockTrial = 1500 * time.Millisecond
	// A time limit is fair if it is this many times the noise.
	limitOverNoise = 100
)

// A Clock says how much the time charged for the same work varies. Its figures
// are milliseconds more than the quickest turn took. It is OK if P99MS is within
// a hundredth of the default time limit.
type Clock struct {
	Finding
	Turns    int     `json:"turns"`
	MedianMS float64 `json:"median_ms"`
	P99MS    float64 `json:"p99_ms"`
	WorstMS  float64 `json:"worst_ms"`
}

// compute is a fixed amount of work, of about two milliseconds.
func compute() int {
	x := uint64(1)
	for range 1_000_000 {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return int(x & 1)
}

func tryClock(ctx context.Context, pool *process.Pool) (Clock, error) {
	p, err := startProbe(ctx, pool, "compute", nil)
	if err != nil {
		return Clock{}, err
	}
	defer p.Kill(process.Discard)
	var turns []time.Duration
	for began := time.Now(); len(turns) < mostTurns && (len(turns) < 10 || time.Since(began) < clockTrial); {
		p.Pause()
		_, elapsed, err := p.ask(ctx)
		if err != nil {
			return Clock{}, err
		}
		turns = append(turns, elapsed)
	}
	return judgeClock(turns), nil
}

func judgeClock(turns []time.Duration) Clock {
	slices.Sort(turns)
	excess := func(percentile int) float64 {
		return float64((turns[(len(turns)*percentile+99)/100-1] - turns[0]).Microseconds()) / 1000
	}
	c := Clock{Turns: len(turns), MedianMS: excess(50), P99MS: excess(99), WorstMS: excess(100)}
	fairLimit := max(1, int(math.Ceil(c.P99MS*limitOverNoise)))
	c.Name, c.OK = "clock", fairLimit <= judge.DefaultTurnMS
	c.Detail = fmt.Sprintf("the same work was timed %d times; half were within %s of the quickest, 99%% within %s, and all within %s",
		c.Turns, text.Millis(c.MedianMS), text.Millis(c.P99MS), text.Millis(c.WorstMS))
	if !c.OK {
		c.Advice = fmt.Sprintf("a bot that uses nearly all of its time may lose turns here. Close other programs, turn power saving off, "+
			"or use a machine that is not shared. With --turn-ms %d, this noise would be 1%% of a turn", fairLimit)
	}
	return c
}
