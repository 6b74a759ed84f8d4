package process

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestOnlyABotThatIsBothLateAndBusyIsKilledByThePoll(t *testing.T) {
	cmd := exec.Command("/bin/sh", "-c", "while :; do :; done")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	in, out, err := os.Pipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer out.Close()
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	pid := cmd.Process.Pid
	for _, c := range []struct {
		ready, killed bool
		busy, within  time.Duration
	}{
		{true, false, time.Millisecond, time.Hour}, {false, false, time.Hour, time.Hour},
		{false, false, time.Millisecond, 0}, {false, true, time.Millisecond, time.Hour},
	} {
		before := processorTime(pid)
		testenv.Eventually(t, "it to compute", func() bool { return processorTime(pid) > before+5*time.Millisecond })
		// The pipe always has room, and never anything to read.
		fds := []unix.PollFd{{Fd: int32(in.Fd()), Events: unix.POLLIN}}
		if c.ready {
			fds[0] = unix.PollFd{Fd: int32(out.Fd()), Events: unix.POLLOUT}
		}
		killed, err := pollOrKill(fds, time.Millisecond, pid, c.busy, now()+c.within)
		for err != nil && isTemporary(err) {
			killed, err = pollOrKill(fds, time.Millisecond, pid, c.busy, now()+c.within)
		}
		if killed != c.killed || err != nil {
			t.Fatalf("%+v: killed is %v, and the error %v", c, killed, err)
		}
	}
	testenv.Eventually(t, "it to die", func() bool { return !testenv.Alive(pid) })
}
