package sandbox_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// The memory tests' limit, and the most that their bots try to take, in MiB.
const (
	memoryLimit = 160
	greed       = 200
)

// hog takes memory in the way that args[0] names, and then follows the
// script in the rest.
func hog(args []string) error {
	take := func(mib, flags int) error {
		memory, err := unix.Mmap(-1, 0, mib<<20, unix.PROT_READ|unix.PROT_WRITE, flags|unix.MAP_ANONYMOUS)
		for i := 0; i < len(memory); i += 4096 {
			memory[i] = 1
		}
		return err
	}
	var err error
	switch args[0] {
	case "heap":
		err = take(greed, unix.MAP_PRIVATE)
	case "shared":
		err = take(greed, unix.MAP_SHARED)
	case "share":
		err = take(greed/4, unix.MAP_PRIVATE)
	case "children":
		for range 4 {
			check(exec.Command(self(), "hog", "share", "start:hang").Start())
		}
	case "scratch":
		f := must(os.Create(os.TempDir() + "/hog"))
		check(unix.Fallocate(int(f.Fd()), 0, 0, 60<<20))
		err = take(memoryLimit-50, unix.MAP_PRIVATE)
	case "memfd":
		var fd int
		if fd, err = unix.MemfdCreate("hog", 0); err == nil {
			err = unix.Fallocate(fd, 0, 0, greed<<20)
		}
	case "addresses":
		_, err = unix.Mmap(-1, 0, 8*memoryLimit<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	}
	if err != nil {
		return err
	}
	return testbot.Play(args[1:])
}

func TestMemoryPastTheLimitIsAFault(t *testing.T) {
	t.Run("outside", func(t *testing.T) {
		wantNoFault(t, play(t, replay.Limits{TurnMS: ample, SetupMS: ample}, role("hog", "heap")))
	})
	eachWay(t, func(t *testing.T) {
		besideAnHonestGame(t)
		limits := confined()
		limits.Memory = memoryLimit << 20
		_, _, counted := sandbox.Granted()
		for _, way := range []string{"heap", "children", "scratch", "shared", "memfd"} {
			e := play(t, limits, role("hog", way, "start:hang"))[0]
			if !counted && (way == "shared" || way == "memfd") {
				// What the warden cannot count is denied.
				if denial := map[string]error{"shared": unix.EPERM, "memfd": unix.ENOSYS}[way]; e.Fault != replay.Crash || !strings.Contains(e.Log, denial.Error()) {
					t.Errorf("%s: %+v", way, e)
				}
			} else if e.Fault != replay.Memory || e.Detail != "it went past the memory limit of 160 MiB" {
				t.Errorf("%s: %+v", way, e)
			}
		}
		for _, way := range []string{"share", "addresses"} {
			wantNoFault(t, play(t, limits, role("hog", way, "setup:sleep=120")))
		}
	})
}

func TestProcessesAreLimited(t *testing.T) {
	// It starts a fixed number, which start none themselves.
	const wanted = sandbox.MaxTasks + 32
	script := fmt.Sprintf(`trap 'echo "started $n."' EXIT; n=0; while [ $n -lt %d ]; do sleep 60 & n=$((n+1)); done 2>/dev/null`, wanted)
	started := func(t *testing.T, confine bool) (n int) {
		output := start(t, command(confine, "/bin/sh", "-c", script)).await(".\n")
		must(fmt.Sscanf(output[strings.Index(output, "started"):], "started %d.", &n))
		return n
	}
	if n := started(t, false); n != wanted {
		t.Errorf("outside, it started %d of %d", n, wanted)
	}
	eachWay(t, func(t *testing.T) {
		besideAnHonestGame(t)
		// For an ordinary user, the warden's few threads count too.
		if n := started(t, true); n >= sandbox.MaxTasks || n < sandbox.MaxTasks-12 {
			t.Errorf("it started %d processes", n)
		}
	})
}

func coreOf(t *testing.T, r *run) int {
	t.Helper()
	var cores unix.CPUSet
	if check(unix.SchedGetaffinity(r.PID(), &cores)); cores.Count() != 1 {
		t.Fatalf("it may use %d cores", cores.Count())
	}
	for cpu := 0; ; cpu++ {
		if cores.IsSet(cpu) {
			return cpu
		}
	}
}

func TestEachGameGetsACoreThatNoOtherHas(t *testing.T) {
	needSandbox(t)
	var allowed unix.CPUSet
	check(unix.SchedGetaffinity(0, &allowed))
	cat := command(true, "/bin/cat")
	var runs []*run
	var cores []int
	for range min(allowed.Count(), 4) {
		pool := new(process.Pool)
		t.Cleanup(pool.Close)
		first, second := startIn(t, pool, cat), startIn(t, pool, cat)
		if core := coreOf(t, first); slices.Contains(cores, core) || coreOf(t, second) != core {
			t.Errorf("a game got cores %d and %d, with %v taken", core, coreOf(t, second), cores)
		}
		cores, runs = append(cores, coreOf(t, first)), []*run{first, second}
	}
	runs[0].kill()
	runs[1].kill()
	if core := coreOf(t, start(t, cat)); core != cores[len(cores)-1] {
		t.Errorf("the next game got core %d, and not the last of %v, which is free", core, cores)
	}
}

func TestPonderingBotsGetACoreEach(t *testing.T) {
	needSandbox(t)
	var allowed unix.CPUSet
	check(unix.SchedGetaffinity(0, &allowed))
	cat, pool := command(true, "/bin/cat"), new(process.Pool)
	cat.Sandbox.OwnCore = true
	t.Cleanup(pool.Close)
	first, second := startIn(t, pool, cat), startIn(t, pool, cat)
	if shared := coreOf(t, first) == coreOf(t, second); shared != (allowed.Count() == 1) {
		t.Errorf("with %d cores, sharing one is %v", allowed.Count(), shared)
	}
}

func TestAskingForMoreCoresSucceedsAndDoesNothing(t *testing.T) {
	needSandbox(t)
	r := start(t, command(true, testenv.Program(t, "taskset"), "ffffffff", "/bin/sh", "-c", "echo widened; exec cat"))
	r.await("widened")
	coreOf(t, r)
}

func TestAProgramOnNoClockMayUseAnyCore(t *testing.T) {
	needSandbox(t)
	cat := command(true, "/bin/cat")
	cat.Sandbox.AnyCore = true
	var ours, its unix.CPUSet
	check(unix.SchedGetaffinity(0, &ours))
	if check(unix.SchedGetaffinity(start(t, cat).PID(), &its)); its != ours {
		t.Errorf("it may use %d cores of %d", its.Count(), ours.Count())
	}
}

func TestCgroupsGoWithTheirBots(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		dirs, _, _ := sandbox.Granted()
		r := start(t, command(true, "/bin/cat"))
		made := cgroupsOf(os.Getpid())
		for _, dir := range made {
			if members := strings.TrimSpace(string(must(os.ReadFile(dir + "/cgroup.procs")))); members != strconv.Itoa(r.PID()) {
				t.Errorf("%s holds %q, and the bot is %d", dir, members, r.PID())
			}
		}
		r.Pause()
		if r.kill(); len(made) != len(dirs) || len(cgroupsOf(os.Getpid())) > 0 {
			t.Errorf("under %v it made %v and left %v", dirs, made, cgroupsOf(os.Getpid()))
		}
	})
}
