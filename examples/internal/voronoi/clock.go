package voronoi

import "time"

// stride is the work done between looks at the time: about 0.1 ms.
const stride = 1 << 16

// A clock tells a computation when to stop. Work is counted in steps of an
// inner loop, so that reading the time costs next to nothing. The zero clock
// never runs out.
type clock struct {
	deadline time.Time
	work     int
	out      bool
}

// allow starts a clock for a request that may take ms, less a share of that
// which is kept back for the pipe and the scheduler.
func allow(received time.Time, ms int, margin float64) clock {
	const least = 2 * time.Millisecond
	whole := time.Duration(ms) * time.Millisecond
	return clock{deadline: received.Add(whole - max(least, time.Duration(margin*float64(whole))))}
}

// spend counts work, and reports whether the time has run out.
func (c *clock) spend(work int) bool {
	if c.work += work; c.work >= stride {
		c.look()
	}
	return c.out
}

func (c *clock) look() {
	c.work = 0
	c.out = c.out || !c.deadline.IsZero() && time.Until(c.deadline) <= 0
}
