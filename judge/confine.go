package judge

import (
	"cmp"
	"errors"

	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// DefaultMemory is how many bytes a bot may use in the sandbox, unless the
// limits say otherwise.
const DefaultMemory = sandbox.DefaultMemory

// CheckSandbox reports whether bots can be confined on this machine, by making
// a sandbox. Its error says what to install or allow. A success is remembered.
func CheckSandbox() error { return process.CheckSandbox() }

// CheckHidden reports an error if confined bots would see the folder dir,
// which need not exist yet, because it is among the system's runtimes.
func CheckHidden(dir string) error { return sandbox.CheckHidden(dir) }

// confinementFor fills in the default memory, and refuses limits that cannot
// be enforced here.
func confinementFor(limits replay.Limits) (replay.Limits, error) {
	if !limits.Sandbox {
		if limits.Memory != 0 {
			return limits, errors.New("--memory is enforced only in the sandbox: add --sandbox")
		}
		return limits, nil
	}
	limits.Memory = cmp.Or(limits.Memory, DefaultMemory)
	if err := sandbox.CheckMemory(limits.Memory); err != nil {
		return limits, err
	}
	return limits, CheckSandbox()
}

// ParseMemory reads a limit on memory, such as 512M, 1.5G or 2GiB. K, M, G
// and T are powers of 1024, whether B, iB or nothing follows.
func ParseMemory(size string) (int64, error) { return sandbox.ParseMemory(size) }
