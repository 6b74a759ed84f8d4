package main

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// evict drops a folder's files from the kernel's cache.
func evict(dir string) error {
	unix.Sync()
	entries, err := os.ReadDir(dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		var file *os.File
		if file, err = os.Open(filepath.Join(dir, entries[i].Name())); err == nil {
			err = errors.Join(unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED), file.Close())
		}
	}
	return err
}
