// Package archive unpacks a zip, a tar or a gzipped tar within limits, and packs
// a folder as a zip. An error that is bad input is the archive's fault; any
// other is this machine's.
package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// The limits on a submission.
const (
	// MaxBytes holds for the upload, and for what it unpacks to.
	MaxBytes = 128 << 20
	// maxFiles counts folders too.
	maxFiles = 10_000

	maxPath = 512
	maxName = 255
	// maxIndex stops archive/zip from loading an index of millions of names.
	maxIndex = 8 << 20
)

// clutter is what archivers and tools add to a folder.
var clutter = []string{"__MACOSX", ".DS_Store", ".git", "__pycache__", "gavel-out"}

// Limits bound what an archive unpacks to.
type Limits struct {
	Bytes int64
	// Files counts folders too.
	Files int
}

// botLimits are those on one bot.
var botLimits = Limits{MaxBytes, maxFiles}

// An entry is a member as its archive has it.
type entry struct {
	name  string
	mode  fs.FileMode
	size  uint64
	inTar bool
	// unreadable is nil, or why open cannot work.
	unreadable error
	open       func() (io.ReadCloser, error)
}

// entries visits an archive's members, in the same order each time.
type entries func(visit func(entry) error) error

// An Archive is one whose names and sizes have been checked.
type Archive struct {
	// format is "zip" or "tar".
	format  string
	entries entries
	limits  Limits
	members []member
}

// A member is an entry that is to be unpacked.
type member struct {
	path  string
	index int
}

func (l Limits) errTooMany() error {
	return badinput.Errorf("it holds more than the limit of %s files and folders", text.Number(l.Files))
}

func (l Limits) errTooLarge() error {
	return badinput.Errorf("it unpacks to more than the limit of %d MiB", l.Bytes>>20)
}

// blame tells a disk's failure from a damaged archive.
func (a *Archive) blame(err error) error {
	if err == nil || badinput.Is(err) || errors.As(err, new(*fs.PathError)) {
		return err
	}
	return badinput.Errorf("the %s is damaged, or is not a %[1]s (%v): make it again", a.format, err)
}

// Open reads the index of a bot's archive. A single folder around everything is dropped.
func Open(file io.ReaderAt, size int64) (*Archive, error) { return botLimits.Open(file, size) }

// Open is the function Open with other limits, such as those for a whole class.
func (l Limits) Open(file io.ReaderAt, size int64) (a *Archive, err error) {
	a, err = l.begin(file, size)
	if err == nil {
		err = a.list()
	}
	if err != nil {
		return nil, a.blame(err)
	}
	if len(a.members) == 0 {
		return nil, badinput.Errorf("the %s holds no file", a.format)
	}
	for a.dropTopFolder() {
		continue
	}
	return a, a.checkTree()
}

// begin tells the format, and reads none of the members.
func (l Limits) begin(file io.ReaderAt, size int64) (a *Archive, err error) {
	a = &Archive{format: "tar", entries: tarEntries(file, size, l), limits: l}
	if !isTar(file, size) && !startsWith(file, gzipMagic) {
		a.format = "zip"
		a.entries, err = zipEntries(file, size, l)
	}
	return a, err
}

func (a *Archive) list() error {
	var total uint64
	index, most := -1, uint64(a.limits.Bytes)
	return a.entries(func(e entry) error {
		name, err := checkMember(e)
		if index++; err != nil {
			return badinput.Errorf("%q in the %s %w", text.Clip(e.name, 120), a.format, err)
		} else if name == "" {
			return nil
		}
		// Neither reader gives more of a member than it declares.
		if total += min(e.size, most+1); total > most {
			return a.limits.errTooLarge()
		}
		if a.members = append(a.members, member{name, index}); len(a.members) > a.limits.Files {
			return a.limits.errTooMany()
		}
		return nil
	})
}

// checkMember returns the path to unpack a member at, or "" to leave it out.
func checkMember(e entry) (string, error) {
	name := slashed(e.name)
	parts := strings.Split(name, "/")
	switch {
	case strings.HasPrefix(name, "/") || slices.Contains(parts, "..") || len(parts[0]) == 2 && parts[0][1] == ':':
		return "", errors.New("leads outside the bot's folder: zip the folder itself, without ../ or absolute paths")
	case slices.ContainsFunc(parts, func(p string) bool { return slices.Contains(clutter, p) }), isAppleDouble(e, name):
		return "", nil
	case strings.ContainsFunc(name, text.IsUnsafe):
		return "", errors.New("has a control character in its name: rename it")
	case len(name) > maxPath || slices.ContainsFunc(parts, func(p string) bool { return len(p) > maxName }):
		return "", fmt.Errorf("has a path longer than the limit of %d bytes, or a name longer than %d", maxPath, maxName)
	case e.mode.IsDir() || strings.HasSuffix(name, "/"):
		return "", nil
	case path.Clean(name) == ".":
		return "", errors.New("has no name")
	case !e.mode.IsRegular():
		return "", errors.New("is a link or a special file: put an ordinary file in its place")
	case e.unreadable != nil:
		return "", e.unreadable
	}
	for _, part := range parts {
		if err := paths.CheckName(part); err != nil {
			return "", fmt.Errorf("cannot be unpacked here, as %w: rename it", err)
		}
	}
	return path.Clean(name), nil
}

// isAppleDouble reports whether a member of a tar holds only the attributes that
// macOS keeps for another. A zip has those in __MACOSX.
func isAppleDouble(e entry, name string) bool {
	return e.inTar && strings.HasPrefix(path.Base(name), "._")
}

func (a *Archive) dropTopFolder() bool {
	top, _, _ := strings.Cut(a.members[0].path, "/")
	if slices.ContainsFunc(a.members, func(m member) bool { return !strings.HasPrefix(m.path, top+"/") }) {
		return false
	}
	for i := range a.members {
		a.members[i].path = a.members[i].path[len(top)+1:]
	}
	return true
}

// checkTree makes sure that unpacking can only fail by the disk's fault.
func (a *Archive) checkTree() error {
	isFolder := map[string]bool{}
	for _, m := range a.members {
		for name := m.path; name != "."; name = path.Dir(name) {
			folder, seen := isFolder[name]
			if seen && (!folder || name == m.path) {
				return badinput.Errorf("%q is in the %s twice: make the %[2]s again", text.Clip(name, 120), a.format)
			}
			isFolder[name] = name != m.path
		}
		if len(isFolder) > a.limits.Files {
			return a.limits.errTooMany()
		}
	}
	return nil
}

// Unpack writes the files under dir, which must be empty. It returns the
// bot's path: dir, or the file if there is only one.
func (a *Archive) Unpack(dir string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	index, left := -1, a.members
	err = a.entries(func(e entry) error {
		if index++; len(left) == 0 || left[0].index != index {
			return nil
		}
		m := left[0]
		left = left[1:]
		return m.unpack(root, e)
	})
	if err != nil {
		return "", a.blame(err)
	}
	if len(a.members) == 1 {
		return filepath.Join(dir, a.members[0].path), nil
	}
	return dir, nil
}

func (m member) unpack(root *os.Root, e entry) error {
	in, err := e.open()
	if err != nil {
		return err
	}
	defer in.Close()
	buffered := bufio.NewReader(in)
	head, _ := buffered.Peek(4) // The copy meets the same error.
	mode := ModeFor(e.mode, head)
	var out *os.File
	if err = root.MkdirAll(path.Dir(m.path), 0o755); err == nil {
		out, err = root.OpenFile(m.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	// checkTree has found the names to differ, so it is the disk that takes two for one.
	if errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENOTDIR) {
		return badinput.Errorf("%q differs from another name only in upper and lower case, which this disk does not tell apart: rename one", text.Clip(m.path, 120))
	} else if err != nil {
		return err
	}
	_, err = io.Copy(struct{ io.Writer }{out}, buffered)
	return errors.Join(err, out.Chmod(mode), out.Close())
}

// ModeFor returns the mode to unpack a file with, given how it starts. A zip made
// on Windows has no run bits.
func ModeFor(packed fs.FileMode, head []byte) fs.FileMode {
	if packed&0o100 != 0 || bytes.HasPrefix(head, []byte("#!")) || bytes.HasPrefix(head, []byte("\x7fELF")) {
		return 0o755
	}
	return 0o644
}
