//go:build unix

package process

import "time"

// walkShare is how long a bot runs, for each of its threads, between two
// searches for its processes. It holds them to about 0.3% of its time.
const walkShare = 5 * time.Millisecond

// A meter can say how much processor time a bot has used since the judge last
// looked at it. Reading that at every look would slow quick turns down, so it
// keeps an older reading, and knows how long the bot has run since.
type meter struct {
	// ran is how long the bot had run when it was last paused.
	ran time.Duration
	// resumed is when it was started or resumed, or 0 while it is paused.
	resumed time.Duration

	pids    []int
	used    reading       // by them all
	reaped  time.Duration // the part that their finished children used
	threads int
	// sampled and walked are the running times of the last readings, and of the
	// last search for processes.
	sampled, walked time.Duration
}

// A reading is the processor time of some processes, by two counts. The exact one
// takes in the time for which a virtual machine was frozen under a running
// thread. The one by the kernel's ticks does not, but is coarse.
type reading struct{ exact, ticks time.Duration }

func (m *meter) running(at time.Duration) time.Duration {
	if m.resumed == 0 {
		return m.ran
	}
	return m.ran + at - m.resumed
}

func (m *meter) pause(at time.Duration) { m.ran, m.resumed = m.running(at), 0 }

// refresh takes new readings if the bot has run for longer than age since the last.
func (m *meter) refresh(root int, at, age time.Duration) {
	if m.running(at)-m.sampled > age {
		m.sample(root, at)
	}
}

func (m *meter) sample(root int, at time.Duration) {
	if m.sampled = m.running(at); m.pids == nil || m.sampled-m.walked >= time.Duration(m.threads)*walkShare {
		m.pids, m.threads = family(root)
		m.walked, m.reaped = m.sampled, reapedBy(m.pids)
	}
	m.used = readingOf(m.pids, m.reaped)
}

// exact returns the processor time of the processes that were last found.
func (m *meter) exact(root int) (used time.Duration) {
	if m.pids == nil {
		return processorTime(root)
	}
	for _, pid := range m.pids {
		used += processorTime(pid)
	}
	return used
}

// usedSince returns the processor time that the bot has used since a time,
// if it kept one core busy until then.
func (m *meter) usedSince(root int, since time.Duration) time.Duration {
	pids, _ := family(root)
	after := readingOf(pids, reapedBy(pids))
	used := min(after.exact-m.used.exact, after.ticks-m.used.ticks)
	return max(0, used-max(0, m.running(since)-m.sampled))
}
