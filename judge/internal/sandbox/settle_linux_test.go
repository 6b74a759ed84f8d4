package sandbox_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func init() { roles["churn"] = churn }

// churn keeps threads inside long system calls that a pause does not interrupt.
func churn([]string) error {
	for range 3 {
		go func() {
			for {
				check(unix.Munmap(must(unix.Mmap(-1, 0, 100<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_POPULATE))))
			}
		}()
	}
	time.Sleep(50 * time.Millisecond)
	fmt.Print("churning")
	select {}
}

func processorTime(pid int) time.Duration {
	var used unix.Timespec
	check(unix.ClockGettime(int32(^pid<<3|2), &used))
	return time.Duration(used.Nano())
}

func TestAPausedBotTakesNoMoreOfTheCore(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		r := start(t, command(true, self(), "churn"))
		r.await("churning")
		for range 2 {
			r.Pause()
			before := processorTime(r.PID())
			time.Sleep(150 * time.Millisecond)
			if took := processorTime(r.PID()) - before; took > 5*time.Millisecond {
				t.Errorf("it took %v after its pause", took)
			}
			r.Resume()
			time.Sleep(20 * time.Millisecond)
		}
	})
}

func TestASandboxThatIsKilledFromOutsideIsNoBotsFault(t *testing.T) {
	needSandbox(t)
	for script, excused := range map[string]bool{"echo up; read line": true, "echo up; exit 3": false} {
		r := start(t, command(true, "/bin/sh", "-c", script))
		if r.await("up"); excused {
			var warden int
			_, fields, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", r.PID())))), "\nPPid:")
			must(fmt.Sscan(fields, &warden))
			check(unix.Kill(warden, unix.SIGKILL))
		}
		r.ending()
		p := r.Process
		if r.kill(); (p.Excuse() != nil) != excused {
			t.Errorf("%s: the excuse is %v", script, p.Excuse())
		}
	}
}
