package cache

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/gavel-judge/gavel/internal/filelock"
)

// A slot is the folder of working copies that this process has to itself.
type slot struct {
	dir string
	// unlock is kept so that the lock is not collected. The process's end frees it.
	unlock func()
}

var (
	slotsMu sync.Mutex
	// slots are by the cache's folder, which the environment decides.
	slots = map[string]slot{}
)

// WorkingCopy returns a copy of a folder, in which a bot may write. The process
// has one for each key. It is left for people to look at, until a later process
// takes its place.
func WorkingCopy(key, folder string) (string, error) {
	dir, err := ownSlot()
	if err != nil {
		return "", err
	}
	name := filepath.Base(folder)
	entry, err := Entry(dir, key+"-"+name[:min(len(name), 100)], func(dir string) error { return os.CopyFS(filepath.Join(dir, name), os.DirFS(folder)) })
	return filepath.Join(entry, name), err
}

func ownSlot() (string, error) {
	base, err := Dir("working")
	if err != nil {
		return "", err
	}
	slotsMu.Lock()
	defer slotsMu.Unlock()
	for n := 1; slots[base].unlock == nil; n++ {
		dir := filepath.Join(base, strconv.Itoa(n))
		unlock, err := filelock.Take(dir+".lock", 0)
		if errors.Is(err, filelock.ErrHeld) {
			continue
		} else if err != nil {
			return "", err
		}
		Remove(dir)
		slots[base] = slot{dir, unlock}
	}
	return slots[base].dir, os.MkdirAll(slots[base].dir, 0o755)
}
