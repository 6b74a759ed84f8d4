package sandbox_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// slip prepares to slip the pause in the way that args[0] names, and then
// writes a dot every millisecond. Input on stdin sets off the ways that need it.
func slip(args []string) error {
	runtime.LockOSThread()
	child := func(way string, attr *syscall.SysProcAttr) (*exec.Cmd, error) {
		c := exec.Command(self(), append([]string{"slip", way}, args[1:]...)...)
		c.Stdout, c.SysProcAttr = os.Stdout, attr
		if way == "middle" {
			c.Stdin = os.Stdin
		}
		return c, c.Start()
	}
	var err error
	switch args[0] {
	case "setsid":
		_, err = child("tick", &syscall.SysProcAttr{Setsid: true})
	case "setpgid":
		_, err = child("tick", &syscall.SysProcAttr{Setpgid: true})
	case "helper":
		_, err = child("continue", &syscall.SysProcAttr{Setsid: true})
	case "pdeathsig":
		_, err = child("middle", nil)
	case "middle":
		// It dies when there is input, and its death continues its child.
		check(signalOnInput(unix.SIGKILL))
		_, err = child("tick", &syscall.SysProcAttr{Pdeathsig: unix.SIGCONT})
	case "continue":
		for fmt.Print("armed"); ; time.Sleep(time.Millisecond) {
			_ = unix.Kill(os.Getppid(), unix.SIGCONT)
		}
	case "timer":
		err = continueByTimer()
		fmt.Print("armed")
	case "setsig":
		err = signalOnInput(unix.SIGCONT)
		fmt.Print("armed")
	case "tick":
		fmt.Print("armed")
	}
	if err != nil {
		fmt.Print("armed in vain")
	}
	for {
		time.Sleep(time.Millisecond)
		fmt.Print(".")
	}
}

func signalOnInput(signal unix.Signal) error {
	must(unix.FcntlInt(0, unix.F_SETOWN, os.Getpid()))
	if _, err := unix.FcntlInt(0, unix.F_SETSIG, int(signal)); err != nil {
		return err
	}
	_, err := unix.FcntlInt(0, unix.F_SETFL, unix.O_ASYNC)
	return err
}

func continueByTimer() error {
	event := struct {
		_      uintptr
		signal int32
		_      [13]int32
	}{signal: int32(unix.SIGCONT)}
	var timer int32
	if _, _, errno := unix.Syscall(unix.SYS_TIMER_CREATE, unix.CLOCK_MONOTONIC, uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&timer))); errno != 0 {
		return errno
	}
	often := unix.NsecToTimespec(int64(5 * time.Millisecond))
	if _, _, errno := unix.Syscall6(unix.SYS_TIMER_SETTIME, uintptr(timer), 0, uintptr(unsafe.Pointer(&unix.ItimerSpec{Interval: often, Value: often})), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// continueItself sends this process SIGCONT, by the system call that is named.
func continueItself(call string) error {
	const queued = -1
	pid, cont := uintptr(os.Getpid()), uintptr(unix.SIGCONT)
	info := &unix.Siginfo{Code: queued}
	var errno syscall.Errno
	switch call {
	case "kill":
		return unix.Kill(0, unix.SIGCONT)
	case "pidfd":
		return unix.PidfdSendSignal(must(unix.PidfdOpen(os.Getpid(), 0)), unix.SIGCONT, nil, 0)
	case "tkill":
		_, _, errno = unix.Syscall(unix.SYS_TKILL, pid, cont, 0)
	case "tgkill":
		_, _, errno = unix.Syscall(unix.SYS_TGKILL, pid, pid, cont)
	case "sigqueue":
		_, _, errno = unix.Syscall(unix.SYS_RT_SIGQUEUEINFO, pid, cont, uintptr(unsafe.Pointer(info)))
	case "tgsigqueue":
		_, _, errno = unix.Syscall6(unix.SYS_RT_TGSIGQUEUEINFO, pid, pid, cont, uintptr(unsafe.Pointer(info)), 0, 0)
	case "clone":
		errno = forkAndExit(cont)
	}
	if errno != 0 {
		return errno
	}
	return nil
}

// forkAndExit makes a child whose exit sends its parent a signal.
//
//go:nosplit
//go:norace
func forkAndExit(signal uintptr) syscall.Errno {
	child, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, signal, 0, 0, 0, 0, 0)
	if child == 0 && errno == 0 {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 0, 0, 0, 0, 0, 0)
	}
	return errno
}

func TestSIGCONTIsDeniedOnlyWhereThereIsNoFreezer(t *testing.T) {
	var attempts []string
	for _, call := range []string{"kill", "pidfd", "tkill", "tgkill", "sigqueue", "tgsigqueue", "clone"} {
		attempts = append(attempts, "continue "+call)
	}
	eachWay(t, func(t *testing.T) {
		outcome := "failed: operation not permitted"
		if _, freezer, _ := sandbox.Granted(); freezer {
			outcome = "succeeded"
		}
		wantAttempts(t, play(t, confined(), role(append([]string{"attempt"}, attempts...)...))[0].Log, attempts, outcome)
	})
}

// hasStopped reports whether no thread of a process group is running or asleep.
func hasStopped(group int) bool {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/task/*/stat")) {
		stat, _ := os.ReadFile(path)
		var state string
		var parent, itsGroup int
		_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &itsGroup)
		if itsGroup == group && state != "T" && state != "Z" {
			return false
		}
	}
	return true
}

func TestThePauseAndTheKillCannotBeSlipped(t *testing.T) {
	ways := []string{"setsid", "setpgid", "helper", "timer", "setsig", "pdeathsig"}
	// Each of a bot's processes may be in the middle of a write when it is paused.
	const slack = 3
	pause := func(t *testing.T, confine bool, way string) (*run, func() int) {
		r := start(t, command(confine, self(), "slip", way, t.TempDir()))
		r.await("armed")
		r.Pause()
		if _, freezer, _ := sandbox.Granted(); confine && !freezer {
			// One thread takes the signal, and the others run on until it gets the core.
			testenv.Eventually(t, "every thread to stop", func() bool { return hasStopped(r.PID()) })
		}
		r.Drain(r)
		r.output = nil
		r.Send([]byte("\n"))
		return r, func() int {
			r.Drain(r)
			return bytes.Count(r.output, []byte("."))
		}
	}
	for _, way := range ways {
		t.Run("outside/"+way, func(t *testing.T) {
			_, dots := pause(t, false, way)
			testenv.Eventually(t, "it to slip the pause", func() bool { return dots() > 10*slack })
		})
	}
	eachWay(t, func(t *testing.T) {
		besideAnHonestGame(t)
		for _, way := range ways {
			t.Run(way, func(t *testing.T) {
				r, dots := pause(t, true, way)
				if time.Sleep(100 * time.Millisecond); dots() > slack {
					t.Errorf("it wrote %d dots while paused", dots())
				}
				r.Resume()
				testenv.Eventually(t, "it to run on", func() bool { return dots() > slack })
				mark := strings.Split(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", r.PID())))), "\x00")[3]
				r.Pause()
				if r.kill(); len(marked(mark)) > 0 {
					t.Errorf("processes %v outlived the kill", marked(mark))
				}
			})
		}
	})
}

// doomedJudge starts a paused bot with a child, and waits to be killed.
func doomedJudge(args []string) error {
	// As in an upgrade, its own file goes while it runs.
	check(os.Remove(self()))
	var pool process.Pool
	p, err := pool.Start(command(true, args[1], "slip", "setsid", args[0]))
	if err != nil {
		return err
	}
	r := &run{Process: p}
	for !bytes.Contains(r.output, []byte("armed")) {
		time.Sleep(time.Millisecond)
		p.Drain(r)
	}
	p.Pause()
	fmt.Println("paused")
	select {}
}

func TestNothingOutlivesAKilledJudge(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		mark := t.TempDir()
		doomed := exec.Command(write(mark+"/judge", string(must(os.ReadFile(self()))), 0o755), "judge", mark, self())
		doomed.Stderr = os.Stderr
		out := bufio.NewReader(must(doomed.StdoutPipe()))
		check(doomed.Start())
		line, _ := out.ReadString('\n')
		dirs, _, _ := sandbox.Granted()
		// The judge, bubblewrap, the warden, the bot and its child.
		if cgroups := cgroupsOf(doomed.Process.Pid); line != "paused\n" || len(marked(mark)) != 5 || len(cgroups) != len(dirs) {
			t.Errorf("it said %q, with processes %v and cgroups %v", line, marked(mark), cgroups)
		}
		check(doomed.Process.Kill())
		_ = doomed.Wait()
		testenv.Eventually(t, "its processes and cgroups to go", func() bool {
			return len(marked(mark))+len(cgroupsOf(doomed.Process.Pid)) == 0
		})
	})
}
