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

// lock keeps other runs out of the folder. The kernel lets go if we die.
func (f *Folder) lock() (unlock func(), err error) {
	unlock, err = filelock.Take(f.path(lockFile), lockPatience)
	if errors.Is(err, filelock.ErrHeld) {
		return nil, badinput.Errorf("another gavel is playing in %s: wait for it, or stop it first", f.Dir)
	}
	return unlock, err
}
