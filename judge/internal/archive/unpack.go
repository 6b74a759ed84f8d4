// Package archive carries a folder bot as a zip. An error that is bad input is
// the zip's fault; any other is this machine's.
package archive

import (
	"archive/zip"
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
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/gavel-judge/gavel/internal/badinput"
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

// IsZip reports whether an upload is a folder, by its name and first bytes.
func IsZip(filename string, file io.ReaderAt) bool {
	head := make([]byte, 4)
	_, _ = file.ReadAt(head, 0) // A shorter file does not match.
	extension := strings.ToLower(path.Ext(filename))
	return extension == ".zip" || extension != ".jar" && string(head) == "PK\x03\x04"
}

// An Archive is a zip whose names and sizes have been checked.
type Archive struct{ members []member }

type member struct {
	path string
	file *zip.File
}

// A meter fails reads past a budget.
type meter struct {
	io.ReaderAt
	left int64
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= int64(len(p)); m.left < 0 {
		return 0, errTooMany()
	}
	if offset < 0 {
		return 0, zip.ErrFormat
	}
	return m.ReaderAt.ReadAt(p, offset)
}

func errTooMany() error {
	return badinput.Errorf("it holds more than the limit of %s files and folders", text.Number(maxFiles))
}

func errTooLarge() error {
	return badinput.Errorf("it unpacks to more than the limit of %d MiB", MaxBytes>>20)
}

// blame tells a disk's failure from a damaged zip.
func blame(err error) error {
	if err == nil || badinput.Is(err) || errors.As(err, new(*fs.PathError)) {
		return err
	}
	return badinput.Errorf("the zip is damaged, or is not a zip (%v): make it again", err)
}

// Open reads a zip's index. A single folder around everything is dropped.
func Open(file io.ReaderAt, size int64) (*Archive, error) {
	metered := &meter{file, maxIndex}
	reader, err := zip.NewReader(metered, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, blame(err)
	}
	metered.left = 1 << 62
	a := &Archive{}
	var total uint64
	for _, f := range reader.File {
		name, err := checkMember(f)
		if err != nil {
			return nil, badinput.Errorf("%q in the zip %w", text.Clip(f.Name, 120), err)
		}
		if name == "" {
			continue
		}
		// archive/zip fails a member that holds more than it declares.
		if total += min(f.UncompressedSize64, MaxBytes+1); total > MaxBytes {
			return nil, errTooLarge()
		}
		a.members = append(a.members, member{name, f})
	}
	if len(a.members) == 0 {
		return nil, badinput.Errorf("the zip holds no file")
	}
	for a.dropTopFolder() {
		continue
	}
	return a, a.checkTree()
}

// checkMember returns the path to unpack a member at, or "" to leave it out.
func checkMember(f *zip.File) (string, error) {
	name := strings.ReplaceAll(f.Name, `\`, "/") // As some Windows tools write it.
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte decodes.
	}
	parts := strings.Split(name, "/")
	switch {
	case strings.HasPrefix(name, "/") || slices.Contains(parts, "..") || len(parts[0]) == 2 && parts[0][1] == ':':
		return "", errors.New("leads outside the bot's folder: zip the folder itself, without ../ or absolute paths")
	case slices.ContainsFunc(parts, func(p string) bool { return slices.Contains(clutter, p) }):
		return "", nil
	case strings.ContainsFunc(name, text.IsUnsafe):
		return "", errors.New("has a control character in its name: rename it")
	case len(name) > maxPath || slices.ContainsFunc(parts, func(p string) bool { return len(p) > maxName }):
		return "", fmt.Errorf("has a path longer than the limit of %d bytes, or a name longer than %d", maxPath, maxName)
	case f.Mode().IsDir() || strings.HasSuffix(name, "/"):
		return "", nil
	case path.Clean(name) == ".":
		return "", errors.New("has no name")
	case !f.Mode().IsRegular():
		return "", errors.New("is a link or a special file: put an ordinary file in its place")
	case f.Flags&1 != 0:
		return "", errors.New("is encrypted: make the zip without a password")
	case f.Method != zip.Store && f.Method != zip.Deflate:
		return "", errors.New("is compressed in an unusual way: make the zip with Deflate")
	}
	return path.Clean(name), nil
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
				return badinput.Errorf("%q is in the zip twice: make the zip again", text.Clip(name, 120))
			}
			isFolder[name] = name != m.path
		}
		if len(isFolder) > maxFiles {
			return errTooMany()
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
	for _, m := range a.members {
		if err := m.unpack(root); err != nil {
			return "", blame(err)
		}
	}
	if len(a.members) == 1 {
		return filepath.Join(dir, a.members[0].path), nil
	}
	return dir, nil
}

func (m member) unpack(root *os.Root) error {
	in, err := m.file.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if err := root.MkdirAll(path.Dir(m.path), 0o755); err != nil {
		return err
	}
	// A zip made on Windows has no run bits.
	buffered := bufio.NewReader(in)
	head, _ := buffered.Peek(4) // The copy meets the same error.
	mode := fs.FileMode(0o644)
	if m.file.Mode()&0o100 != 0 || bytes.HasPrefix(head, []byte("#!")) || string(head) == "\x7fELF" {
		mode = 0o755
	}
	out, err := root.OpenFile(m.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(struct{ io.Writer }{out}, buffered)
	return errors.Join(err, out.Chmod(mode), out.Close())
}
