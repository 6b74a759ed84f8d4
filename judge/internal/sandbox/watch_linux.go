package sandbox

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The warden looks at the bot's memory more often the nearer it is to the
// limit, as if it took bytesPerMS more all the time.
const (
	bytesPerMS   = 4 << 20
	shortestLook = 5 * time.Millisecond
	longestLook  = 100 * time.Millisecond
)

// About what the kernel may hold for each file in scratch, and for each socket.
const (
	inodeBytes  = 1 << 10
	socketBytes = 256 << 10
)

// watchMemory ends the sandbox once the bot uses more than limit. It must see
// that twice running, since a process that is starting another counts double.
func watchMemory(limit int64, folders folderSizes) {
	for used, over := int64(0), 0; over < 2; {
		time.Sleep(min(max(time.Duration((limit-used)/bytesPerMS)*time.Millisecond, shortestLook), longestLook))
		held := folders.growth() + bytesInSockets()
		// The quick count has pages that a fork shares once for each process.
		if used = held + bytesInProcesses(false); used > limit {
			used = held + bytesInProcesses(true)
		}
		if over++; used <= limit {
			over = 0
		}
	}
	report(reportMemory, 0)
	report(reportEnded, uint32(unix.SIGKILL))
	_ = unix.Kill(-1, unix.SIGKILL)
	unix.Exit(0)
}

// folderSizes holds the bytes that each tmpfs, by descriptor, had at the start.
// Its path would not do, since a bot can rename the folders that lead to it.
type folderSizes map[int]int64

func measureFolders(dirs []string) (folderSizes, error) {
	sizes := folderSizes{}
	for _, dir := range dirs {
		fd, err := open(dir, unix.O_PATH)
		if err != nil {
			return nil, err
		}
		sizes[fd] = bytesInFiles(fd)
	}
	return sizes, nil
}

func (s folderSizes) growth() (total int64) {
	for fd, before := range s {
		total += max(bytesInFiles(fd)-before, 0)
	}
	return total
}

func bytesInFiles(dir int) int64 {
	var fs unix.Statfs_t
	if unix.Fstatfs(dir, &fs) != nil {
		return 0
	}
	return int64(fs.Blocks-fs.Bfree)*int64(fs.Bsize) + int64(fs.Files-fs.Ffree)*inodeBytes //nolint:unconvert // Its type varies.
}

func bytesInSockets() int64 {
	var sockets int64
	counts, _ := os.ReadFile("/proc/net/sockstat") // Without it, they go uncounted.
	_, _ = fmt.Sscanf(string(counts), "sockets: used %d", &sockets)
	return sockets * socketBytes
}

// bytesInProcesses counts the memory that no file on a disk backs.
func bytesInProcesses(exact bool) (total int64) {
	for _, process := range numbered("/proc/") {
		if process == "/proc/1" {
			continue
		}
		bytes, ok := bytesInTask(process, exact)
		if !ok {
			// The first thread may have exited and left the others running.
			for _, thread := range numbered(process + "/task/") {
				if bytes, ok = bytesInTask(thread, exact); ok {
					break
				}
			}
		}
		total += bytes
	}
	return total
}

func bytesInTask(dir string, exact bool) (int64, bool) {
	status, _ := os.ReadFile(dir + "/status") // A task that has gone uses nothing.
	tables, alive := sumFields(string(status), "VmPTE", "HugetlbPages")
	if exact {
		rollup, _ := os.ReadFile(dir + "/smaps_rollup") // A bot can make this unreadable.
		if shares, ok := sumFields(string(rollup), "Pss_Anon", "Pss_Shmem", "SwapPss"); ok {
			return tables + shares, true
		}
	}
	resident, _ := sumFields(string(status), "RssAnon", "RssShmem", "VmSwap")
	return tables + resident, alive
}

// sumFields adds up the lines such as "RssAnon:  12 kB" that have these names.
func sumFields(text string, names ...string) (bytes int64, found bool) {
	for line := range strings.Lines(text) {
		if name, value, _ := strings.Cut(line, ":"); slices.Contains(names, name) {
			kB, _ := strconv.ParseInt(strings.Trim(value, " \tkB\n"), 10, 64)
			bytes, found = bytes+kB<<10, true
		}
	}
	return bytes, found
}

// numbered returns the paths in dir whose names are numbers.
func numbered(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if first := e.Name()[0]; '0' <= first && first <= '9' {
			paths = append(paths, dir+e.Name())
		}
	}
	return paths
}
