package judge

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// DefaultMemory is how many bytes a bot may use in the sandbox, unless the
// limits say otherwise.
const DefaultMemory = 1 << 30

// The range of the limit on memory. Little starts in less than the least.
const (
	minMemory = 16 << 20
	maxMemory = 1 << 40
)

var sandboxWorks atomic.Bool

// CheckSandbox reports whether bots can be confined on this machine, by making
// a sandbox. Its error says what to install or allow. A success is remembered.
func CheckSandbox() error {
	if sandboxWorks.Load() {
		return nil
	}
	var j Judge
	defer j.Close()
	// That the program is found missing shows that all before it has worked.
	const missing = "/.gavel/nothing"
	trial := j.programFor(bot.Invocation{Path: missing, Args: []string{missing}}, replay.Limits{Sandbox: true}, missing)
	proc, err := j.pool.Start(trial.Command)
	if err == nil {
		proc.Kill(process.Discard)
	} else if !errors.As(err, new(*process.StartError)) {
		return err
	}
	sandboxWorks.Store(true)
	return nil
}

// CheckHidden reports an error if confined bots would see the folder dir,
// which need not exist yet, because it is among the system's runtimes.
func CheckHidden(dir string) error {
	path, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil && path != "/" {
			path = filepath.Dir(path)
		} else if shown := sandbox.ShownToAll(resolved); shown != "" {
			return fmt.Errorf("%s is in %s, which every bot can read even in the sandbox: choose a place outside it", dir, shown)
		} else {
			return nil
		}
	}
}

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
	if err := checkMemory(float64(limits.Memory), sandbox.Size(limits.Memory)); err != nil {
		return limits, err
	}
	return limits, CheckSandbox()
}

// ParseMemory reads a limit on memory, such as 512M, 1.5G or 2GiB. K, M, G
// and T are powers of 1024, whether B, iB or nothing follows.
func ParseMemory(size string) (int64, error) {
	unit := strings.TrimLeft(strings.TrimSpace(size), "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(size), unit), 64)
	unit = strings.ToUpper(strings.TrimSpace(unit))
	for power, letter := range []string{"", "K", "M", "G", "T"} {
		if err == nil && (unit == letter || unit == letter+"B" || power > 0 && unit == letter+"IB") {
			bytes := math.Ldexp(number, 10*power)
			if err := checkMemory(bytes, size); err != nil {
				return 0, err
			}
			return int64(bytes), nil
		}
	}
	return 0, fmt.Errorf("--memory must be a size such as 512M or 2GiB, not %q", size)
}

func checkMemory(bytes float64, given string) error {
	if bytes < minMemory || bytes > maxMemory {
		return fmt.Errorf("--memory must be from %s to %s, with a unit as in 512M, not %q", sandbox.Size(minMemory), sandbox.Size(maxMemory), given)
	}
	return nil
}
