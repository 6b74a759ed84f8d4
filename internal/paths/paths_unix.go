//go:build unix

package paths

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// NoFollow is the flag that keeps os.OpenFile from following a link.
const NoFollow = syscall.O_NOFOLLOW

// CacheVariable is the one in the environment that says where a user's caches are.
const CacheVariable = "XDG_CACHE_HOME"

// HasRunBit reports whether a file's owner may run it.
func HasRunBit(_ string, info fs.FileInfo) bool { return info.Mode()&0o100 != 0 }

// MayRun reports whether a file's permissions let this user run it.
func MayRun(path string) bool { return unix.Access(path, unix.X_OK) == nil }

// CheckName reports why this system cannot give a file that name.
func CheckName(string) error { return nil }

// CheckPrivate reports an error unless this user, and no other, can change a folder.
func CheckPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode()&0o022 != 0 {
		return fmt.Errorf("others can write to %s", dir)
	}
	return unix.Access(dir, unix.W_OK)
}
