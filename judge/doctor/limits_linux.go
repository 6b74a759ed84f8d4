package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

const (
	// trialMemory is the limit in the trial of memory. The probe takes twice that.
	trialMemory = 96 << 20
	// trialTasks is the limit of the pids controller in the trial of processes.
	trialTasks = sandbox.MaxTasks / 2
)

const getCgroups = `start gavel as "systemd-run --user --scope -p Delegate=yes gavel …", without --user as root. ` +
	`docs/sandbox.md has other ways`

func confinedRole(name string) func() int {
	return map[string]func() int{"memory": fillMemory, "processes": forkUntilRefused, "pause": func() int { return 0 }}[name]
}

// tryLimits has a confined probe go past each limit that a cgroup can enforce.
func tryLimits(ctx context.Context, pool *process.Pool) (limits []Limit) {
	for _, trial := range []struct {
		name   string
		memory int64
		run    func(context.Context, *probe) (Limit, error)
	}{
		{"memory", trialMemory, tryMemory},
		{"processes", sandbox.DefaultMemory, tryProcesses},
		{"pause", sandbox.DefaultMemory, tryPause},
	} {
		var limit Limit
		p, err := startProbe(ctx, pool, trial.name, &sandbox.Spec{Memory: trial.memory})
		if err == nil {
			limit, err = trial.run(ctx, p)
			p.Kill(process.Discard)
		}
		switch limit.Name = trial.name; {
		case err != nil:
			limit.Detail, limit.Advice = "could not be tried", err.Error()
		case !limit.OK:
			limit.Advice = "do not run strangers' bots here until it is. Try GAVEL_CGROUPS=off, or another kernel"
		case limit.Cgroup == "" && os.Getenv("GAVEL_CGROUPS") != "":
			limit.Advice = "to let gavel use every cgroup that it can, unset GAVEL_CGROUPS"
		case limit.Cgroup == "":
			limit.Advice = "to have a cgroup do it, " + getCgroups
		}
		limits = append(limits, limit)
	}
	return limits
}

// enforced is a limit that held, through a cgroup of that version or else in another way.
func enforced(cgroup, otherWay, evidence string) Limit {
	by := otherWay
	if cgroup != "" {
		by = "cgroup " + cgroup
	}
	return Limit{Finding{OK: true, Detail: "enforced by " + by + ": " + evidence}, cgroup}
}

func notEnforced(evidence string) Limit {
	return Limit{Finding: Finding{Detail: "not enforced: " + evidence}}
}

func fillMemory() int {
	debug.SetMemoryLimit(1 << 40) // The sandbox sets one, at which Go would only collect garbage.
	block := make([]byte, 2*trialMemory)
	for i := 0; i < len(block); i += os.Getpagesize() {
		block[i] = 1
	}
	// Without a cgroup, memory is only looked at now and then.
	time.Sleep(3 * time.Second)
	runtime.KeepAlive(block)
	return 0
}

func tryMemory(ctx context.Context, p *probe) (Limit, error) {
	_, _, err := p.ask(ctx)
	switch {
	case err == nil:
		return notEnforced(fmt.Sprintf("a bot kept %s under a limit of %s", sandbox.Size(2*trialMemory), sandbox.Size(trialMemory))), nil
	case errors.Is(err, errProbeEnded) && p.OverMemory():
		// Where there is a memory controller, OverMemory reads its count of kills.
		return enforced(p.Cell().Controllers().Memory, "checking every 5 to 100 ms", "a bot that went past its limit was killed"), nil
	}
	return Limit{}, err
}

// forkUntilRefused returns how many children it could start. They exit at once,
// and count against the limits until they are reaped.
func forkUntilRefused() (children int) {
	for ; children < 2*sandbox.MaxTasks; children++ {
		pid, _, errno := unix.RawSyscall(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0)
		if errno != 0 {
			break
		} else if pid == 0 {
			_, _, _ = unix.RawSyscall(unix.SYS_EXIT_GROUP, 0, 0, 0)
		}
	}
	// Go crashes if it cannot start a thread, which a raw call does not make it want.
	for range children {
		_, _, _ = unix.RawSyscall6(unix.SYS_WAIT4, ^uintptr(0), 0, unix.WNOHANG, 0, 0, 0)
	}
	return children
}

func tryProcesses(ctx context.Context, p *probe) (Limit, error) {
	if err := p.Cell().LimitTasks(trialTasks); err != nil {
		return Limit{}, err
	}
	children, _, err := p.ask(ctx)
	if children > sandbox.MaxTasks {
		return notEnforced(fmt.Sprintf("a bot started %d processes under a limit of %d", children, sandbox.MaxTasks)), err
	}
	cgroup := ""
	if children < trialTasks {
		cgroup = p.Cell().Controllers().Tasks
	}
	return enforced(cgroup, "RLIMIT_NPROC", "a bot that started too many was refused"), err
}

func tryPause(ctx context.Context, p *probe) (Limit, error) {
	p.stdout = nil
	p.Pause()
	cgroup := p.Cell().Controllers().Freezer
	if !p.Cell().Frozen() {
		cgroup = ""
	}
	p.Send([]byte("\n"))
	time.Sleep(100 * time.Millisecond)
	if p.Drain(p); p.answered() {
		return notEnforced("a paused bot answered a request"), nil
	}
	// Its silence counts only if it answers once it is resumed.
	_, _, err := p.exchange(ctx, nil)
	return enforced(cgroup, "SIGSTOP", "a paused bot did not run until it was resumed"), err
}
