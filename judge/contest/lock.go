package contest

import (
	"errors"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/filelock"
)

// lockPatience covers a child of a killed judge, which shares the lock from
// its fork until its exec.
const lockPatience = 500 * time.Millisecond

// ErrPlaying says that another process is running the folder.
var ErrPlaying = errors.New("another gavel is playing")

// lock keeps other runs out of the folder. The kernel lets go if we die.
func (f *Folder) lock() (unlock func(), err error) {
	unlock, err = filelock.Take(f.path(lockFile), lockPatience)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, badinput.Errorf("%w in %s: wait for it, or stop it first", ErrPlaying, f.Dir)
	}
	return unlock, err
}
