package sandbox

import (
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// HasWritten reports whether the program may have changed anything beside
// itself or where it started. Its scratch folder does not count.
func (c *Cell) HasWritten() bool {
	if len(c.config.writable) == 0 {
		return false
	}
	if unix.Sendto(c.socket, []byte{0}, unix.MSG_NOSIGNAL, nil) != nil {
		return true
	}
	for {
		message, _ := c.receive(0)
		kind, value := decodeReport(message)
		if kind == reportWritten || len(message) == 0 {
			return kind != reportWritten || value != 0
		}
		c.note(kind, value)
	}
}

// noteFolders notes the state of the folders. The loop that it returns answers
// each message from the judge with whether that has changed.
func noteFolders(dirs []string) (answer func(), err error) {
	var roots []*os.Root
	for _, dir := range dirs {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	seed := maphash.MakeSeed()
	before := fingerprint(roots, seed)
	return func() {
		for {
			if n, err := unix.Read(reportFile, make([]byte, 1)); errors.Is(err, unix.EINTR) {
				continue
			} else if n <= 0 {
				return
			}
			var changed uint32
			if fingerprint(roots, seed) != before {
				changed = 1
			}
			report(reportWritten, changed)
		}
	}, nil
}

// fingerprint sums up the names, sizes and times of the files in tmpfs folders.
// It looks at more of them than a copy can have, but not at many more.
func fingerprint(roots []*os.Root, seed maphash.Seed) (sum uint64) {
	for _, root := range roots {
		var device uint64
		for queue, left := []string{"."}, 2*maxCopyBytes/entryBytes; len(queue) > 0 && left > 0; queue, left = queue[1:], left-1 {
			name := queue[0]
			info, err := root.Lstat(name)
			if err != nil {
				continue
			}
			if name == "." {
				device = deviceOf(info)
			} else if deviceOf(info) != device {
				continue
			}
			sum += maphash.String(seed, fmt.Sprint(root.Name(), name, info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ctim))
			if !info.IsDir() {
				continue
			}
			// The bot may have put something else in a folder's place since.
			if dir, err := root.OpenFile(name, os.O_RDONLY|unix.O_DIRECTORY, 0); err == nil {
				names, _ := dir.Readdirnames(max(left-len(queue), 1)) // One that has become unreadable has changed.
				for _, child := range names {
					queue = append(queue, filepath.Join(name, child))
				}
				_ = dir.Close()
			}
		}
	}
	return sum
}
