//go:build unix

package process

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// launchConfined has p's keeper start a sandbox, in which the command waits for
// startInCell. After a failure, nothing of the sandbox is left.
func (p *Process) launchConfined(command Command, standard []int) error {
	p.memoryLimit = command.Sandbox.Memory
	if err := p.openCell(command, standard); err != nil {
		p.closeCell()
		return &SandboxError{err}
	}
	p.cell.Launched()
	return nil
}

func (p *Process) openCell(command Command, standard []int) (err error) {
	if p.cell, err = sandbox.New(command.Sandbox, sandbox.Program{Path: command.Path, Args: command.Args, Dir: command.Dir}); err != nil {
		return err
	}
	// The keeper hears of the cgroups before they exist, so that there is no
	// moment at which killing the judge would leave one behind.
	if cgroups := p.cell.Cgroups(); len(cgroups) > 0 {
		p.keeper.order(orderMind, []byte(strings.Join(cgroups, "\x00")), nil)
	}
	launch, err := p.cell.Open(standard)
	if err != nil {
		return err
	}
	kind := uint32(orderStart)
	if launch.MapIDs {
		kind = orderStartMapped
	}
	if _, err := p.keeper.start(kind, Command{Path: launch.Args[0], Args: launch.Args, Dir: "/", Env: []string{"GOMAXPROCS=1"}}, launch.Files); err != nil {
		// It is not wrapped: that bubblewrap cannot start is not the bot's fault.
		why := err.Error()
		if launch.MapIDs && !p.keeper.lost {
			why += ": perhaps " + sandbox.ErrNoNamespaces.Error()
		}
		return fmt.Errorf("%s did not start: %s", launch.Args[0], why)
	}
	return nil
}

// startInCell lets the program in a launched sandbox run. After a failure, nothing of p is left.
func (p *Process) startInCell(spec *sandbox.Spec) error {
	cpu, err := p.takeCore(spec)
	if err == nil {
		p.pid, err = p.cell.Start(cpu)
	}
	if err == nil {
		return nil
	}
	p.abandon()
	var refused *sandbox.ExecError
	if errors.As(err, &refused) {
		return startFailure(refused.Errno)
	}
	return &SandboxError{err}
}

// abandon ends a sandbox whose program has not run.
func (p *Process) abandon() {
	p.keeper.order(orderKill, nil, nil)
	p.keeper.awaitReport()
	p.release()
}

func (p *Process) closeCell() {
	if p.cell != nil {
		p.cell.Close()
		p.cell = nil
	}
}

// takeCore returns the processor that p is to run on. A pool's bots take
// turns, so they share one, which the pool holds while it has any.
func (p *Process) takeCore(spec *sandbox.Spec) (cpu int, err error) {
	if spec.AnyCore {
		return sandbox.AnyCPU, nil
	}
	if spec.OwnCore {
		core, err := sandbox.ClaimCore()
		if err != nil {
			return 0, err
		}
		p.releaseCore = core.Release
		return core.CPU, nil
	}
	pool := p.pool
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if pool.onCore == 0 {
		if pool.core, err = sandbox.ClaimCore(); err != nil {
			return 0, err
		}
	}
	pool.onCore++
	p.releaseCore = func() {
		pool.mu.Lock()
		defer pool.mu.Unlock()
		if pool.onCore--; pool.onCore == 0 {
			pool.core.Release()
		}
	}
	return pool.core.CPU, nil
}

func (p *Process) leaveCore() {
	if p.releaseCore != nil {
		p.releaseCore()
		p.releaseCore = nil
	}
}

// MemoryLimit returns the bytes that the bot may use, or 0 outside the sandbox.
func (p *Process) MemoryLimit() int64 { return p.memoryLimit }

// OverMemory reports whether the sandbox has killed any of the bot for going
// past its limit on memory.
func (p *Process) OverMemory() bool { return p.cell != nil && p.cell.OverMemory() }
