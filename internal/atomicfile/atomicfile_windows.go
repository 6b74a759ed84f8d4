package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sys/windows"
)

// Sync waits until a file is on the disk. For a folder it does nothing: Windows
// has no documented way to flush one, and NTFS keeps a journal of its names.
func Sync(path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0) // FlushFileBuffers needs the right to write.
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// Rename is os.Rename, tried for two seconds. Windows refuses while either file
// is open, as it is for a moment in a virus scanner or in a gavel that reads it.
func Rename(from, to string) error {
	if _, err := os.Lstat(from); err != nil {
		return err // Waiting would not bring it.
	}
	return robustio.Rename(from, to)
}

// Remove removes a file, if there is one. It waits as Rename does.
func Remove(path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		return os.Remove(path)
	}
	return robustio.RemoveAll(path)
}

// Unnamed creates a file in dir, or among the temporary files if dir is "", that
// is gone once it is closed or the process dies.
func Unnamed(dir string) (*os.File, error) {
	path := filepath.Join(cmp.Or(dir, os.TempDir()), "gavel-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
