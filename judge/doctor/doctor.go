// Package doctor finds out what this machine can do for gavel, by trying it.
//
// Its trials run a probe, which is a copy of this executable that is started and
// timed as a bot is. Importing the package is enough for a program to serve as
// its own probe.
package doctor

import (
	"context"
	"runtime"
	"time"

	"github.com/gavel-judge/gavel/internal/version"
	"github.com/gavel-judge/gavel/judge/internal/build"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

// patience is how long a compiler or a probe may take to answer.
const patience = 30 * time.Second

// A Report is what this machine can do.
type Report struct {
	Version string `json:"version"`
	// Platform is as in "linux/amd64".
	Platform string `json:"platform"`
	// Cores is how many gavel may use.
	Cores      int       `json:"cores"`
	Toolchains []Finding `json:"toolchains"`
	Sandbox    Finding   `json:"sandbox"`
	// Limits is empty if there is no sandbox.
	Limits []Limit `json:"limits"`
	Clock  Clock   `json:"clock"`
}

// A Finding is the result of one trial.
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Advice says how to mend or improve it, or is "".
	Advice string `json:"advice"`
}

// A Limit is one of the sandbox's. It is OK if it stopped a probe that went past it.
type Limit struct {
	Finding
	// Cgroup is "v1" or "v2" if a cgroup stopped the probe, and otherwise "".
	Cgroup string `json:"cgroup"`
}

// Examine tries the machine. What the machine lacks is in the report: an error
// means that no bot could be played here at all, or that ctx ended.
func Examine(ctx context.Context) (*Report, error) {
	r := &Report{Version: version.Find(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Cores: runtime.GOMAXPROCS(0), Limits: []Limit{}}
	var pool process.Pool
	defer pool.Close()
	// The clock is first, so that no other trial disturbs it.
	var err error
	if r.Clock, err = tryClock(ctx, &pool); err != nil {
		return nil, err
	}
	r.Sandbox = Finding{Name: "sandbox", OK: true, Detail: "works"}
	if err := process.CheckSandbox(); err != nil {
		r.Sandbox = Finding{Name: "sandbox", Detail: "not available, so --sandbox and gavel serve do not work here", Advice: err.Error()}
	} else {
		r.Limits = tryLimits(ctx, &pool)
	}
	r.Toolchains = findToolchains(ctx)
	return r, ctx.Err()
}

func findToolchains(ctx context.Context) (found []Finding) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, tool := range build.Tools(ctx) {
		if tool.Lack != nil {
			found = append(found, Finding{Name: tool.Name, Detail: "not available", Advice: tool.Lack.Error()})
		} else {
			found = append(found, Finding{Name: tool.Name, OK: true, Detail: tool.Number + " at " + tool.Program})
		}
	}
	return found
}
