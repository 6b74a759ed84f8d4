// Package build compiles hand-ins: off the clock, within limits, in the sandbox
// if the bot will be, and once for each source and toolchain.
package build

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/gavel-judge/gavel/judge/internal/cache"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/launch"
)

// format is part of every key. It changes when an entry's layout does.
const format = 1

// The cache's folder of built programs, and the bytes that it is trimmed to. An
// arena's entrants could otherwise fill the disk, one upload after another.
const (
	cacheName  = "built"
	cacheLimit = 4 << 30
)

// Spare exempts the built program that runs in dir, if any, from the cache's limit.
func Spare(dir string) error {
	built, err := cache.Dir(cacheName)
	if err != nil {
		return nil //nolint:nilerr // Without a cache, nothing has been built.
	}
	return cache.Spare(built, dir)
}

// A Result is a built program.
type Result struct {
	launch.Program
	// Entry is its folder in the cache.
	Entry string
	// Output is the start of what the build wrote.
	Output string
}

// attempts holds an *attempt for each entry, so that equal hand-ins are built
// once, and a broken one is not tried again. A failure is not stored, since
// installing a library may mend it.
var attempts sync.Map

type attempt struct {
	sync.Mutex
	failure error
}

// once returns the cache's entry for inputs, which are all that a build depends on.
// If there is none yet, it calls fill to make it.
func once(inputs []string, fill func(dir string) error) (string, error) {
	dir, err := cache.Dir(cacheName)
	if err != nil {
		return "", err
	}
	key := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%d %q", format, inputs)))
	found, _ := attempts.LoadOrStore(dir+key, &attempt{})
	a := found.(*attempt)
	a.Lock()
	defer a.Unlock()
	if a.failure != nil {
		return "", a.failure
	}
	entry, err := cache.Entry(dir, key, func(stage string) error {
		cache.Trim(dir, cacheLimit)
		return fill(stage)
	})
	// Remember only real failures: a build that went past a limit may stay within it next time.
	if handin.CauseOf(err) == handin.BuildFailed {
		a.failure = err
	}
	return entry, err
}
