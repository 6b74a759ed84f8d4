package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// cgroupsSetting names the variable that narrows the use of cgroups, to "v1",
// "v2" or "off".
const cgroupsSetting = "GAVEL_CGROUPS"

// A hierarchy is a cgroup of the judge's own, beneath which it may make others.
type hierarchy struct {
	dir string
	v2  bool
	// What it is used for.
	memory, pids, freezer bool
}

// ownCgroups is read once, since the judge may move itself.
var ownCgroups = sync.OnceValue(func() map[string]string {
	membership, _ := os.ReadFile("/proc/self/cgroup") // Without these there are none.
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	return findCgroups(string(membership), string(mounts))
})

// grants holds a func() []hierarchy for each value of cgroupsSetting.
var grants sync.Map

func granted() ([]hierarchy, error) {
	setting := os.Getenv(cgroupsSetting)
	if !slices.Contains([]string{"", "v1", "v2", "off"}, setting) {
		return nil, fmt.Errorf("%s must be v1, v2 or off, not %q", cgroupsSetting, setting)
	}
	once, _ := grants.LoadOrStore(setting, sync.OnceValue(func() []hierarchy {
		all := chooseHierarchies(ownCgroups(), setting)
		for _, h := range all {
			sweep(h.dir)
		}
		return all
	}))
	return once.(func() []hierarchy)(), nil
}

// findCgroups returns the folder of this process's cgroup for each v1
// controller, and under "" for v2.
func findCgroups(membership, mountinfo string) map[string]string {
	dirs := map[string]string{}
	for line := range strings.Lines(membership) {
		own := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3)
		if len(own) < 3 || slices.Contains(strings.Split(own[2], "/"), "..") {
			continue
		}
		for mount := range strings.Lines(mountinfo) {
			before, after, _ := strings.Cut(mount, " - ")
			where, what := strings.Fields(before), strings.Fields(after)
			if len(where) < 5 || len(what) < 3 || !within(own[2], where[3]) {
				continue
			}
			for controller := range strings.SplitSeq(own[1], ",") {
				if controller == "" && what[0] == "cgroup2" || what[0] == "cgroup" && slices.Contains(strings.Split(what[2], ","), controller) {
					dirs[controller] = filepath.Join(where[4], strings.TrimPrefix(own[2], where[3]))
				}
			}
		}
	}
	return dirs
}

// chooseHierarchies prefers v2, whose frozen processes can be killed.
func chooseHierarchies(own map[string]string, setting string) (all []hierarchy) {
	writable := func(dir string) bool {
		return dir != "" && unix.Access(dir, unix.W_OK) == nil && unix.Access(dir+"/cgroup.procs", unix.W_OK) == nil
	}
	var v2 hierarchy
	if dir := own[""]; (setting == "" || setting == "v2") && writable(dir) {
		enabled := enableControllers(dir)
		v2 = hierarchy{dir: dir, v2: true, freezer: true, memory: slices.Contains(enabled, "memory"), pids: slices.Contains(enabled, "pids")}
		all = append(all, v2)
	}
	for _, controller := range []string{"memory", "pids", "freezer"} {
		dir := own[controller]
		if setting != "" && setting != "v1" || !writable(dir) || controller == "freezer" && v2.freezer {
			continue
		}
		// Controllers may be mounted together.
		at := slices.IndexFunc(all, func(h hierarchy) bool { return h.dir == dir })
		if at < 0 {
			at, all = len(all), append(all, hierarchy{dir: dir})
		}
		h := &all[at]
		h.memory, h.pids, h.freezer = h.memory || controller == "memory", h.pids || controller == "pids", h.freezer || controller == "freezer"
	}
	return all
}

// enableControllers returns the controllers that new cgroups beneath a v2
// cgroup get. Only a cgroup without processes can hand them down, so a judge
// that has its cgroup to itself moves into a new one beneath it, along with
// the keepers and all else that it has started so far.
func enableControllers(dir string) []string {
	wanted := slices.DeleteFunc(words(dir, "cgroup.controllers"), func(name string) bool { return name != "memory" && name != "pids" })
	if members := words(dir, "cgroup.procs"); len(wanted) > 0 && !slices.ContainsFunc(members, isStranger) {
		leaf := filepath.Join(dir, "gavel-judge")
		_ = os.Mkdir(leaf, 0o755) // An earlier judge may have made it.
		if moveAll(dir, leaf); set(dir, "cgroup.subtree_control", "+"+strings.Join(wanted, " +")) != nil {
			moveAll(leaf, dir)
			_ = unix.Rmdir(leaf)
		}
	}
	return words(dir, "cgroup.subtree_control")
}

// moveAll moves this process and its descendants from one v2 cgroup to another.
// It looks more than once, since one may fork before it has been moved.
func moveAll(from, to string) {
	const looks = 5
	for range looks {
		for _, pid := range slices.DeleteFunc(words(from, "cgroup.procs"), isStranger) {
			_ = set(to, "cgroup.procs", pid) // It may have exited.
		}
	}
}

// isStranger reports whether a live process is neither this one nor its descendant.
func isStranger(pid string) bool {
	// The parent of process 1 is 0, and so is a process in another namespace.
	for self := strconv.Itoa(os.Getpid()); pid != self; {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		// The state and the parent follow the name, which may hold anything.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 2 {
			id, _ := strconv.Atoi(pid)
			return id == 0 || !errors.Is(unix.Kill(id, 0), unix.ESRCH)
		}
		pid = fields[1]
	}
	return false
}

func words(dir, file string) []string {
	data, _ := os.ReadFile(filepath.Join(dir, file)) // What cannot be read is not granted.
	return strings.Fields(string(data))
}

// create makes the cgroup dir in h, with its limits.
func (h hierarchy) create(dir string, memory int64) error {
	err := os.Mkdir(dir, 0o755)
	if bytes := strconv.FormatInt(memory, 10); err == nil && h.memory {
		// A kernel that does not count swap lacks some of these files.
		if h.v2 {
			err = set(dir, "memory.max", bytes)
			_ = set(dir, "memory.swap.max", "0")
			_ = set(dir, "memory.oom.group", "1")
		} else {
			err = set(dir, "memory.limit_in_bytes", bytes)
			_ = set(dir, "memory.memsw.limit_in_bytes", bytes)
			_ = set(dir, "memory.swappiness", "0")
			// A parent that waits for memory in place of killing passes that on.
			_ = set(dir, "memory.oom_control", "0")
		}
	}
	if err == nil && h.pids {
		err = set(dir, "pids.max", strconv.Itoa(maxTasks))
	}
	return err
}

func set(dir, file, value string) error {
	f, err := os.OpenFile(filepath.Join(dir, file), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteString(value)
	return errors.Join(err, f.Close())
}

// Thaw lets the processes in a Cell's Cgroups die: those that cgroup v1 has
// frozen cannot.
func Thaw(cgroups []string) {
	for _, dir := range cgroups {
		_ = set(dir, "freezer.state", "THAWED")
	}
}

// RemoveCgroups removes a Cell's Cgroups, whose processes have been killed.
func RemoveCgroups(cgroups []string) {
	for _, dir := range cgroups {
		for pause := time.Millisecond; errors.Is(unix.Rmdir(dir), unix.EBUSY) && pause < 4*time.Second; pause *= 2 {
			time.Sleep(pause)
		}
	}
}

// sweep removes the cgroups of judges that were killed along with their
// keepers. The kernel refuses to remove one that is in use.
func sweep(parent string) {
	for _, dir := range glob(parent, "gavel-[0-9]*-*") {
		var judge int
		_, _ = fmt.Sscanf(filepath.Base(dir), "gavel-%d-", &judge)
		// A judge in another pid namespace may just have made it.
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > time.Minute && errors.Is(unix.Kill(judge, 0), unix.ESRCH) {
			_ = unix.Rmdir(dir)
		}
	}
}
