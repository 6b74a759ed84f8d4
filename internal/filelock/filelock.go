// Package filelock keeps other processes away from a file or a folder. The
// kernel lets go of a lock when the process that holds it dies.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// ErrHeld says that another process has the lock.
var ErrHeld = errors.New("another process has the lock")

// Forever is the patience of a caller that waits for as long as it takes.
const Forever = time.Duration(1<<63 - 1)

const (
	retry     = 10 * time.Millisecond
	fileFlags = os.O_RDWR | os.O_CREATE | paths.NoFollow
)

// Take locks a folder, or a file that it creates if need be. If another process
// holds the lock for longer than patience, the error wraps ErrHeld.
func Take(path string, patience time.Duration) (unlock func(), err error) {
	file, flags := path, fileFlags
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		file, flags = forFolder(path)
	}
	lock := flock.New(file, flock.SetFlag(flags), flock.SetPermissions(0o644))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if _, err = lock.TryLockContext(ctx, retry); errors.Is(err, context.DeadlineExceeded) {
			err = ErrHeld
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, text.Cause(err))
	}
	return func() { _ = lock.Unlock() }, nil // If that fails, the lock goes with the process.
}
