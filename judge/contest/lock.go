package contest

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

// lockPatience covers a child of a killed judge, which shares the lock from
// its fork until its exec.
const lockPatience = 500 * time.Millisecond

// lock keeps other runs out of the folder. The kernel lets go if we die.
func (f *Folder) lock() (unlock func(), err error) {
	file, err := os.OpenFile(f.path(lockFile), os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, 0o644)
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", f.Dir, text.Cause(err))
	}
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if !errors.Is(err, unix.EWOULDBLOCK) || time.Since(start) > lockPatience {
			break
		}
	}
	if err == nil {
		return func() {
			_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
			file.Close()
		}, nil
	}
	file.Close()
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, badinput.Errorf("another gavel is playing in %s: wait for it, or stop it first", f.Dir)
	}
	return nil, fmt.Errorf("cannot lock %s: %w", file.Name(), err)
}
