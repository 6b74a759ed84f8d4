//go:build unix

package main

import "path/filepath"

// A rereading is the seconds that a command takes on a finished contest. Left
// to itself, the kernel would keep a short one in memory and not a long one.
type rereading struct{ cold, warm float64 }

func (b *bench) reread(dir string, args ...string) (r rereading, err error) {
	run := func() (float64, error) {
		u, err := b.timed(nil, append([]string{b.program("gavel")}, args...)...)
		return u.wall.Seconds(), err
	}
	if err := evict(filepath.Join(dir, "games")); err != nil {
		return r, err
	}
	if r.cold, err = run(); err != nil {
		return r, err
	}
	warm, err := medians(run)
	if err != nil {
		return r, err
	}
	return rereading{r.cold, warm[0]}, nil
}
