package archive

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

var errLargeIndex = errors.New("the index is too large")

// A meter fails reads past a budget.
type meter struct {
	io.ReaderAt
	left int64
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= int64(len(p)); m.left < 0 {
		return 0, errLargeIndex
	}
	if offset < 0 {
		return 0, zip.ErrFormat
	}
	return m.ReaderAt.ReadAt(p, offset)
}

func zipEntries(file io.ReaderAt, size int64, limits Limits) (entries, error) {
	metered := &meter{file, maxIndex * max(1, int64(limits.Files/maxFiles))}
	reader, err := zip.NewReader(metered, size)
	if errors.Is(err, errLargeIndex) {
		return nil, limits.errTooMany()
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	metered.left = 1 << 62
	return func(visit func(entry) error) error {
		for _, f := range reader.File {
			e := entry{name: f.Name, mode: f.Mode(), size: f.UncompressedSize64, open: f.Open}
			if f.Flags&1 != 0 {
				e.unreadable = errors.New("is encrypted: make the zip without a password")
			} else if f.Method != zip.Store && f.Method != zip.Deflate {
				e.unreadable = errors.New("is compressed in an unusual way: make the zip with Deflate")
			}
			if err := visit(e); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// Zip writes a folder as a zip. A link to a file within the folder goes as a
// copy. Any other is refused, so that nothing outside is sent by accident.
func Zip(out io.Writer, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return badinput.Mark(text.Cause(err))
	}
	defer root.Close()
	archive := zip.NewWriter(out)
	var size, count int64
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return badinput.Errorf("cannot read %s: %w", name, text.Cause(err))
		case name == ".":
			return nil
		case slices.Contains(clutter, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case slices.Contains(clutter, entry.Name()):
			return nil
		}
		if count++; count > maxFiles {
			return botLimits.errTooMany()
		}
		if entry.IsDir() {
			return nil
		}
		info, err := root.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			return badinput.Errorf("%s is not a file, nor a link to one within the folder: put a copy in its place, or remove it", name)
		}
		if size += info.Size(); size > MaxBytes {
			return botLimits.errTooLarge()
		}
		return add(archive, root, name, info)
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func add(archive *zip.Writer, root *os.Root, name string, info fs.FileInfo) error {
	in, err := root.Open(name)
	if err != nil {
		return badinput.Errorf("cannot read %s: %w", name, text.Cause(err))
	}
	defer in.Close()
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	header.SetMode(info.Mode().Perm())
	out, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(out, in)
	}
	return err
}
