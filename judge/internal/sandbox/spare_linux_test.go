package sandbox_test

import (
	"crypto/rand"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// repeated is a command that shows a file and its cores, and then waits. It,
// its warden and its bubblewrap all have mark in their arguments.
func repeated(file, version, mark string) process.Command {
	c := command(true, "/bin/sh", "-c", "cat "+file+"; grep Cpus_allowed_list /proc/self/status; echo ready; read x", mark)
	c.Sandbox.Files, c.Sandbox.Again = []string{file}, version
	return c
}

// spareOf waits for the three processes of a sandbox whose program has not run.
func spareOf(t *testing.T, mark string) (pids []int) {
	t.Helper()
	testenv.Eventually(t, "a spare sandbox", func() bool {
		pids = marked(mark)
		return len(pids) == 3
	})
	return pids
}

func coresOf(pid int) (cores unix.CPUSet) {
	check(unix.SchedGetaffinity(pid, &cores))
	return cores
}

func TestTheNextSandboxIsMadeAheadButRunsNothing(t *testing.T) {
	if runtime.NumCPU() < 2 {
		testenv.Lack(t, "a spare sandbox needs a second core")
	}
	eachWay(t, func(t *testing.T) {
		pool, mark, file := new(process.Pool), rand.Text(), write(t.TempDir()+"/bot", "first\n", 0o644)
		play := func(version string) (pid int, cores unix.CPUSet, output string) {
			r := startIn(t, pool, repeated(file, version, mark))
			defer r.kill()
			return r.PID(), coresOf(r.PID()), r.await("ready")
		}
		_, botCores, first := play("1")
		spare := spareOf(t, mark)
		for _, pid := range spare {
			line, cores := string(must(os.ReadFile("/proc/"+strconv.Itoa(pid)+"/cmdline"))), coresOf(pid)
			if strings.HasPrefix(line, "/bin/sh") || cores[0]&botCores[0] != 0 {
				t.Errorf("before its game %q runs on the cores %b, and the last bot's are %b", line, cores[0], botCores[0])
			}
		}
		if pid, _, second := play("1"); second != first || !slices.Contains(spare, pid) {
			t.Errorf("process %d says %q; want one of %v to say %q", pid, second, spare, first)
		}

		for _, pid := range spareOf(t, mark) {
			_ = unix.Kill(pid, unix.SIGKILL) // Killing one ends the others.
		}
		testenv.Eventually(t, "the spare to die", func() bool { return len(marked(mark)) == 0 })
		if _, _, third := play("1"); third != first {
			t.Errorf("after its spare was killed, it says %q", third)
		}

		spareOf(t, mark)
		check(os.Rename(write(file+".new", "other\n", 0o644), file))
		if _, _, changed := play("2"); !strings.HasPrefix(changed, "other") {
			t.Errorf("a changed bot says %q", changed)
		}
		pool.Close()
		if left, cgroups := marked(mark), cgroupsOf(os.Getpid()); len(left)+len(cgroups) > 0 {
			t.Errorf("the processes %v and the cgroups %v are left", left, cgroups)
		}
	})
}

func TestNoSandboxIsMadeAheadOnACoreThatABotHas(t *testing.T) {
	needSandbox(t)
	for range runtime.NumCPU() {
		defer must(sandbox.ClaimCore()).Release()
	}
	pool, mark := new(process.Pool), rand.Text()
	defer pool.Close()
	r := startIn(t, pool, repeated(write(t.TempDir()+"/bot", "", 0o644), "1", mark))
	r.await("ready")
	r.kill()
	if _, unclaimed := sandbox.Unclaimed(); unclaimed != nil || len(marked(mark)) > 0 {
		t.Errorf("the cores %v are unclaimed and the processes %v are left", unclaimed, marked(mark))
	}
}
