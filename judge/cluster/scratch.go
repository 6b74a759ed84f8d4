package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/internal/filelock"
	"github.com/gavel-judge/gavel/internal/paths"
)

// userDir returns a folder for gavel in the user's cache, or failing that among
// the temporary files.
func userDir(name string) (string, error) {
	if cache, err := os.UserCacheDir(); err == nil {
		if dir := filepath.Join(cache, "gavel", name); os.MkdirAll(dir, 0o700) == nil {
			return dir, nil
		}
	}
	dir := filepath.Join(os.TempDir(), "gavel-"+strconv.Itoa(os.Getuid())+"-"+name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// Anyone could have made it first.
	if paths.CheckPrivate(dir) != nil {
		return "", fmt.Errorf("%s belongs to another user: set %s to a folder of your own", dir, paths.CacheVariable)
	}
	return dir, nil
}

// A scratch folder is locked while it is in use, so that the next process can
// tell one that a killed process left behind, and remove it.
type scratch struct {
	dir    string
	unlock func()
}

func newScratch() (*scratch, error) {
	parent, err := userDir("scratch")
	if err != nil {
		return nil, err
	}
	others, _ := os.ReadDir(parent) // A failure only leaves old folders behind.
	for _, other := range others {
		// A new one is not locked yet.
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			if s, err := lockScratch(filepath.Join(parent, other.Name())); err == nil {
				s.remove()
			}
		}
	}
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	return lockScratch(dir)
}

func lockScratch(dir string) (*scratch, error) {
	unlock, err := filelock.Take(dir, 0)
	if err != nil {
		return nil, err
	}
	return &scratch{dir, unlock}, nil
}

func (s *scratch) remove() {
	s.unlock() // Windows removes nothing that is locked.
	os.RemoveAll(s.dir)
}
