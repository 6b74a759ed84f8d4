package cluster

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/gavel-judge/gavel/internal/version"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

// A build is what must be equal on both sides. A bundled bot is the gavel
// binary, and a compiled bot runs on one platform.
type build struct {
	Format   int    `json:"format"`
	Version  string `json:"version"`
	Platform string `json:"platform"`
}

var thisBuild = sync.OnceValue(func() build {
	name, exact := version.Recorded()
	b := build{format, name, runtime.GOOS + "/" + runtime.GOARCH}
	// Other source could have this version, so only the binary says what it holds.
	if !exact {
		path, _ := process.Self() // Then the hash fails too.
		if sum, err := (&bot.Bot{Kind: bot.File, Path: path}).Hash(); err == nil {
			b.Version += " (binary " + sum[:12] + ")"
		}
	}
	return b
})

// admits says why a worker of another build may not play for a coordinator.
func (b build) admits(worker build) error {
	switch {
	case b.Platform != worker.Platform:
		return fmt.Errorf("the worker is %s and the coordinator is %s: use a machine of the coordinator's kind", worker.Platform, b.Platform)
	case b.Version != worker.Version:
		return fmt.Errorf("the worker is gavel %s and the coordinator is gavel %s: copy the coordinator's binary to the worker", worker.Version, b.Version)
	case b.Format != worker.Format:
		return fmt.Errorf("the worker's messages have format %d and the coordinator's have format %d: copy the coordinator's binary to the worker", worker.Format, b.Format)
	}
	return nil
}
