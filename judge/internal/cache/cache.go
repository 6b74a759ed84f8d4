// Package cache keeps what can be made again: built programs, unpacked archives
// and working copies.
package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/paths"
)

// keptFor is how long an entry stays in the cache without being used.
const keptFor = 30 * 24 * time.Hour

// stagePrefix starts the name of a folder that is being filled or removed.
const stagePrefix = "stage-"

// Dir returns the cache's folder of that name, and makes it if need be. It is in
// the user's cache folder or, for a user without one, the temporary folder.
func Dir(name string) (string, error) {
	if base, err := os.UserCacheDir(); err == nil {
		// A home that does not exist is not ours to make.
		if _, err := os.Stat(filepath.Dir(base)); err == nil {
			if dir := filepath.Join(base, "gavel", name); makePrivate(dir) == nil {
				return dir, nil
			}
		}
	}
	dir, err := filepath.Abs(filepath.Join(os.TempDir(), "gavel-"+name+"-"+strconv.Itoa(os.Getuid())))
	if err == nil {
		err = makePrivate(dir)
	}
	if err != nil {
		return "", fmt.Errorf("there is no place for gavel's cache: %w; set %s to a folder of your own", err, paths.CacheVariable)
	}
	return dir, nil
}

// makePrivate makes a folder that only this user can change, since the judge
// runs what it finds there.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return paths.CheckPrivate(dir)
}

// Entry returns the folder key in dir, which fill makes if it is not there. Other
// processes see the whole of it or nothing.
func Entry(dir, key string, fill func(dir string) error) (string, error) {
	entry := filepath.Join(dir, key)
	if Touch(entry) {
		return entry, nil
	}
	prune(dir)
	stage, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return "", err
	}
	defer Remove(stage)
	if err := errors.Join(os.Chmod(stage, 0o755), fill(stage)); err != nil {
		return "", err
	}
	// Another process may have been quicker.
	if err := atomicfile.Rename(stage, entry); err != nil && !Touch(entry) {
		return "", err
	}
	return entry, nil
}

// Touch reports whether an entry is there, and keeps it for another month.
func Touch(entry string) bool {
	return !errors.Is(os.Chtimes(entry, time.Time{}, time.Now()), fs.ErrNotExist)
}

// Remove removes a folder, even one in which a program has left read-only folders.
func Remove(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // What is left is tried again by a later prune.
}

// pruned holds when each folder was last pruned, so that a thousand new entries
// do not list it a thousand times.
var pruned sync.Map

// prune removes the entries that have not been used for a month.
func prune(dir string) {
	if last, ok := pruned.Load(dir); ok && time.Since(last.(time.Time)) < time.Hour {
		return
	}
	pruned.Store(dir, time.Now())
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
