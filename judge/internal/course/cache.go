package course

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// keptFor is how long a compiled class stays in the cache without being used.
const keptFor = 30 * 24 * time.Hour

// Cache returns the folder of compiled classes, and makes it if need be. It is
// in the user's cache folder or, for a user without one, the temporary folder.
func Cache() (string, error) {
	if base, err := os.UserCacheDir(); err == nil {
		// A home that does not exist is not ours to make.
		if _, err := os.Stat(filepath.Dir(base)); err == nil {
			if dir := filepath.Join(base, "gavel", "course"); makePrivate(dir) == nil {
				return dir, nil
			}
		}
	}
	dir, err := filepath.Abs(filepath.Join(os.TempDir(), "gavel-course-"+strconv.Itoa(os.Getuid())))
	if err == nil {
		err = makePrivate(dir)
	}
	if err != nil {
		return "", fmt.Errorf("there is no place for compiled classes: %w; set XDG_CACHE_HOME to a folder of your own", err)
	}
	return dir, nil
}

// makePrivate makes a folder that only this user can change, since the judge
// runs what it finds there.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode()&0o022 != 0 {
		return fmt.Errorf("others can write to %s", dir)
	}
	return unix.Access(dir, unix.W_OK)
}

// Reuse reports whether a jar is in the cache, and keeps Prune from it.
func Reuse(jar string) bool {
	if _, err := os.Stat(jar); err != nil {
		return false
	}
	_ = os.Chtimes(filepath.Dir(jar), time.Time{}, time.Now()) // At worst it is compiled again.
	return true
}

// Prune removes from the cache what has not been used for a month.
func Prune(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
