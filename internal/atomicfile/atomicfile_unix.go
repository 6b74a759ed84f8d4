//go:build unix

package atomicfile

import (
	"errors"
	"os"
)

// Sync waits until a file, or a folder's list of names, is on the disk.
func Sync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// Rename is os.Rename.
func Rename(from, to string) error { return os.Rename(from, to) }

// Remove removes a file, if there is one.
func Remove(path string) error {
	if err := os.Remove(path); !os.IsNotExist(err) {
		return err
	}
	return nil
}

// Unnamed creates a file in dir, or among the temporary files if dir is "", that
// is gone once it is closed or the process dies.
func Unnamed(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "gavel-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
