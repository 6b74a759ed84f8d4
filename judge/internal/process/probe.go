package process

import (
	"errors"
	"sync/atomic"

	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// A SandboxError says that a sandbox could not be made, and how to mend that.
type SandboxError struct{ Cause error }

func (e *SandboxError) Error() string { return "cannot run the sandbox: " + e.Cause.Error() }
func (e *SandboxError) Unwrap() error { return e.Cause }

var sandboxWorks atomic.Bool

// CheckSandbox reports whether bots can be confined on this machine, by making
// a sandbox. Its error says what to install or allow. A success is remembered.
func CheckSandbox() error {
	if sandboxWorks.Load() {
		return nil
	}
	var pool Pool
	defer pool.Close()
	// That the program is found missing shows that all before it has worked.
	const missing = "/.gavel/nothing"
	p, err := pool.Start(Command{Path: missing, Args: []string{missing}, Sandbox: &sandbox.Spec{Memory: sandbox.DefaultMemory}})
	if err == nil {
		p.Kill(Discard)
	} else if !errors.As(err, new(*StartError)) {
		return err
	}
	sandboxWorks.Store(true)
	return nil
}
