package archive

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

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
			return errTooMany()
		}
		if entry.IsDir() {
			return nil
		}
		info, err := root.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			return badinput.Errorf("%s is not a file, nor a link to one within the folder: put a copy in its place, or remove it", name)
		}
		if size += info.Size(); size > MaxBytes {
			return errTooLarge()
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
