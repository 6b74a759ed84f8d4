package filelock

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestALockIsHeldUntilItIsReleased(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, filepath.Join(dir, "new")} {
		unlock, err := Take(path, 0)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Take(path, 0); !errors.Is(err, ErrHeld) {
			t.Errorf("%s was locked twice: %v", path, err)
		}
		time.AfterFunc(20*time.Millisecond, unlock)
		if unlock, err = Take(path, Forever); err != nil {
			t.Fatal(err)
		}
		unlock()
	}
}

func TestALinkDoesNotMakeAFileElsewhere(t *testing.T) {
	link, target := filepath.Join(t.TempDir(), "lock"), filepath.Join(t.TempDir(), "target")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if _, err := Take(link, 0); err == nil {
		t.Error("a link was followed")
	}
}
