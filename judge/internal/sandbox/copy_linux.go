package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// blockBytes is about the least that a file takes on a disk.
const blockBytes = 4 << 10

// A copier copies the plain files, folders and links of one folder to another.
// It leaves out what it may not read, and what is there already as a mount.
type copier struct {
	from, to *os.Root
	// asNobody gives the copies to that user.
	asNobody bool
	// leaving is set for a copy out of the sandbox, which drops the links that
	// lead out of the folder.
	leaving bool
	// room is how many more bytes may be copied. Past it, the error is EFBIG.
	room int64
}

func (c *copier) copyFolder(name string) error {
	dir, err := c.from.Open(name)
	if err != nil {
		return ignoreUnreadable(err)
	}
	names, err := dir.Readdirnames(0)
	_ = dir.Close()
	for i := 0; i < len(names) && err == nil; i++ {
		err = c.copyEntry(filepath.Join(name, names[i]))
	}
	return cmp.Or(err, c.give(name))
}

func (c *copier) copyEntry(name string) error {
	info, err := c.from.Lstat(name)
	if err != nil {
		return ignoreUnreadable(err)
	}
	if present, err := c.to.Lstat(name); err == nil {
		// Bubblewrap has made the folders that lead to a mount.
		if top, err := c.to.Stat("."); err != nil || !present.IsDir() || deviceOf(present) != deviceOf(top) {
			return err
		}
		return c.copyFolder(name)
	}
	if c.room -= max(info.Size(), blockBytes); c.room < 0 || c.leaving && len(name) > maxPathBytes {
		return unix.EFBIG
	}
	switch info.Mode().Type() {
	case 0:
		return c.copyFile(name, info)
	case fs.ModeDir:
		if err := c.to.Mkdir(name, 0o755); err != nil {
			return err
		}
		return c.copyFolder(name)
	case fs.ModeSymlink:
		target, err := c.from.Readlink(name)
		if _, lost := c.from.Stat(name); err != nil || c.leaving && lost != nil {
			return ignoreUnreadable(err)
		}
		return c.to.Symlink(target, name)
	}
	return nil
}

func (c *copier) copyFile(name string, info fs.FileInfo) error {
	from, err := c.from.Open(name)
	if err != nil {
		return ignoreUnreadable(err)
	}
	defer from.Close()
	to, err := c.to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode()&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	// Python and make compare the times of files.
	return cmp.Or(err, to.Close(), c.to.Chtimes(name, time.Time{}, info.ModTime()), c.give(name))
}

func (c *copier) give(name string) error {
	if !c.asNobody {
		return nil
	}
	return c.to.Lchown(name, nobody, nobody)
}

func deviceOf(info fs.FileInfo) uint64 { return uint64(info.Sys().(*syscall.Stat_t).Dev) } //nolint:unconvert // Its type varies.

func ignoreUnreadable(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// copyIn fills a writable folder. It returns both folders open, so that a
// program cannot put others in their place.
func copyIn(from, to string, asNobody bool) (c copier, err error) {
	c = copier{asNobody: asNobody, room: math.MaxInt64}
	if c.from, err = os.OpenRoot(from); err != nil {
		return c, err
	}
	if c.to, err = os.OpenRoot(to); err != nil {
		return c, err
	}
	return c, c.copyFolder(".")
}

// fillFolders makes the copies that the program starts with. If there is a
// workspace, it returns the copier that takes it back out.
func fillFolders(config *wardenConfig) (back *copier, err error) {
	for i, dir := range config.writable {
		from := originalOf(i)
		if dir == config.workspacePath {
			from = "/proc/self/fd/" + strconv.Itoa(config.workspace)
		} else if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		c, err := copyIn(from, dir, config.asNobody)
		if err != nil {
			return nil, fmt.Errorf("cannot copy %s into the sandbox: %w", dir, err)
		}
		if dir == config.workspacePath {
			back = &copier{from: c.to, to: c.from, leaving: true, room: config.workspaceSize}
		}
	}
	return back, nil
}

// saveWorkspace replaces the real folder's contents with what the program left.
func saveWorkspace(back *copier) unix.Errno {
	// Nothing may change the files while they are checked and copied.
	_ = unix.Kill(-1, unix.SIGKILL)
	reap(0)
	old, err := fs.ReadDir(back.to.FS(), ".")
	for i := 0; i < len(old) && err == nil; i++ {
		err = back.to.RemoveAll(old[i].Name())
	}
	if err == nil {
		err = back.copyFolder(".")
	}
	if err == nil {
		return 0
	}
	errno := unix.EIO
	errors.As(err, &errno)
	return errno
}
