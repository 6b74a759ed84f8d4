package starter

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

type file struct {
	name string // with slashes, from the folder that it is written to
	data []byte
	mode fs.FileMode
}

// embedded undoes the suffix and the build line that keep Go files out of gavel's own build.
// Embedding drops the run bit, so a script gets it back.
func embedded(name string, data []byte) file {
	f := file{strings.TrimSuffix(name, ".txt"), bytes.TrimPrefix(data, []byte("//go:build ignore\n\n")), 0o644}
	if bytes.HasPrefix(data, []byte("#!")) {
		f.mode = 0o755
	}
	return f
}

// writeAll writes all of the files into dir or none, and returns their names. It
// refuses a folder that has any of them, or any of the other names.
func writeAll(dir string, files []file, others ...string) ([]string, error) {
	var names []string
	for _, f := range files {
		names = append(names, f.name)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, badinput.Errorf("%s is a file: give a folder", dir)
	}
	for _, name := range slices.Concat(names, others) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, badinput.Errorf("%s exists already, and gavel overwrites nothing: choose another folder", filepath.Join(dir, name))
		}
	}
	for i, f := range files {
		if err := f.create(dir); err != nil {
			for _, written := range names[:i] {
				_ = os.Remove(filepath.Join(dir, written))
			}
			return nil, err
		}
	}
	return names, nil
}

func (f file) create(dir string) error {
	path := filepath.Join(dir, f.name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", filepath.Dir(path), text.Cause(err))
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if err == nil {
		_, err = out.Write(f.data)
		if err = errors.Join(err, out.Close()); err != nil {
			_ = os.Remove(path)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, text.Cause(err))
	}
	return nil
}
