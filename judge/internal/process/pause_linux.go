package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func yield() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// A stopWatcher tells whether a signal has stopped all the threads of a
// confined bot. It keeps their files in /proc open for as long as the machine
// starts no thread or process, since finding them costs more than a turn.
type stopWatcher struct {
	stats  []int
	newest int // the machine's newest task when they were found
}

// check returns the test for one pause.
func (s *stopWatcher) check(pid int) func() bool {
	// A thread that waits in the kernel may be about to get a lock and run on,
	// or may wait for a stopped child for ever.
	const mostBlocked = 12
	blocked := 0
	return func() bool {
		running, _, newest := machineTasks()
		if running == 1 {
			return true // Only this thread is.
		}
		if newest != s.newest || newest == 0 {
			s.find(pid)
			s.newest = newest
		}
		isBlocked := false
		for _, fd := range s.stats {
			var stat [64]byte // The state follows an id and a name of at most 15 bytes.
			n, _ := unix.Pread(fd, stat[:], 0)
			switch state := stat[bytes.LastIndexByte(stat[:max(n, 0)], ')')+2]; state {
			case 'R':
				blocked = 0
				return false
			case 'D':
				isBlocked = true
			}
		}
		blocked++
		return !isBlocked || blocked > mostBlocked
	}
}

// find opens the threads of the bot, and of the orphans that its warden has adopted.
func (s *stopWatcher) find(pid int) {
	s.close()
	fields := statusFields("/proc/" + strconv.Itoa(pid))
	if len(fields) < 2 {
		return
	}
	roots := []int{pid}
	list, _ := os.ReadFile(fmt.Sprintf("/proc/%s/task/%[1]s/children", fields[1])) // The bot itself will do.
	for field := range strings.FieldsSeq(string(list)) {
		if child, _ := strconv.Atoi(field); child != pid {
			roots = append(roots, child)
		}
	}
	walk(roots, func(_ int, threads []string) {
		for _, thread := range threads {
			if fd, err := unix.Open(thread+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0); err == nil {
				s.stats = append(s.stats, fd)
			}
		}
	})
}

func (s *stopWatcher) close() {
	closeAll(s.stats)
	s.stats, s.newest = s.stats[:0], 0
}
