package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

var loadFile = sync.OnceValue(func() int {
	fd, _ := unix.Open("/proc/loadavg", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	return fd
})

// machineTasks returns how many of the machine's threads are running, how many
// it has, and the id of the newest. All are 0 if it does not say.
func machineTasks() (running, all, newest int) {
	var line [128]byte
	var fs unix.Statfs_t
	// Some containers put a file of their own there, with figures of a while ago.
	if unix.Fstatfs(loadFile(), &fs) != nil || fs.Type != unix.PROC_SUPER_MAGIC {
		return 0, 0, 0
	}
	n, _ := unix.Pread(loadFile(), line[:], 0)
	if fields := bytes.Fields(line[:max(n, 0)]); len(fields) == 5 {
		r, a, _ := strings.Cut(string(fields[3]), "/")
		running, _ = strconv.Atoi(r)
		all, _ = strconv.Atoi(a)
		newest, _ = strconv.Atoi(string(fields[4]))
	}
	return running, all, newest
}

// spareTasks returns how many more threads and processes may be started, and
// the limit that says so. It does not count beyond enough.
func spareTasks(enough int) (spare int, limit string) {
	spare = enough
	if room, file := sandbox.SpareTasks(); file != "" && room < spare {
		spare, limit = room, "the limit in "+file
	}
	var most unix.Rlimit
	// The limit does not bind root.
	if os.Getuid() == 0 || unix.Getrlimit(unix.RLIMIT_NPROC, &most) != nil {
		return spare, limit
	}
	if _, all, _ := machineTasks(); most.Cur == unix.RLIM_INFINITY || all > 0 && most.Cur >= uint64(all+enough) {
		return spare, limit
	}
	if room := int(most.Cur) - tasksOf(os.Getuid()); room < spare {
		spare, limit = room, fmt.Sprintf("ulimit -u %d", most.Cur)
	}
	return spare, limit
}

// tasksOf counts a user's threads.
func tasksOf(uid int) (tasks int) {
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		if _, err := strconv.Atoi(e.Name()); err != nil {
			continue
		}
		status, _ := os.ReadFile("/proc/" + e.Name() + "/status") // A process that has gone has none.
		if bytes.Contains(status, fmt.Appendf(nil, "\nUid:\t%d\t", uid)) {
			var threads int
			_, rest, _ := bytes.Cut(status, []byte("\nThreads:"))
			_, _ = fmt.Sscan(string(rest), &threads)
			tasks += threads
		}
	}
	return tasks
}
