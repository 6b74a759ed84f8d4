package handin

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
)

// Walk visits the folders, files and links that a build gets, parents first. It
// leaves out clutter, and what Cargo built before.
func (r *Reading) Walk(visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(os.DirFS(r.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path.Join(r.Root, name), text.Cause(err))
		}
		wanted := r.Only == nil || slices.ContainsFunc(r.Only, func(file string) bool { return file == name || below(file, name) })
		unwanted := !wanted || IsClutter(entry.Name()) || r.Method == Cargo && name == path.Join(r.Dir, "target")
		switch {
		case name == ".":
		case unwanted && entry.IsDir():
			return fs.SkipDir
		case !unwanted && entry.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0:
			return visit(name, entry)
		}
		return nil
	})
}

// Hash covers all that a build of the reading depends on, but the toolchain.
func (r *Reading) Hash() (string, error) {
	sum, plan := sha256.New(), *r
	plan.Root, plan.Notice, plan.Only = "", "", nil
	fmt.Fprintf(sum, "%#v\n", plan)
	err := r.Walk(func(name string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err != nil || entry.IsDir() {
			return err
		}
		fmt.Fprintf(sum, "%q %o %d\n", name, info.Mode()&(fs.ModeSymlink|0o100), info.Size())
		if entry.Type() == fs.ModeSymlink {
			target, err := os.Readlink(path.Join(r.Root, name))
			sum.Write([]byte(target))
			return err
		}
		return copyFrom(sum, path.Join(r.Root, name))
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func copyFrom(out io.Writer, file string) error {
	in, err := os.Open(file)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", file, text.Cause(err))
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, in.Close())
}

// CodeHash returns a hash that is equal for hand-ins with the same code. It
// covers the contents of source files, or of programs if there are none, and not
// names, folders, line endings, reports, tests or old build output.
func (r *Reading) CodeHash() (string, error) {
	t := newTree(r.Root)
	files := r.Only
	if files == nil {
		if err := t.list(true); err != nil {
			return "", err
		}
		files = t.where(func(file string) bool {
			return (languageOf(file) != nil || NeedsCompiler(file)) && !isAside(file) && !isOutput(file) || file == r.Main
		})
	}
	var contents [][]byte
	for _, file := range files {
		data, err := os.ReadFile(t.path(file))
		if err != nil {
			return "", err
		}
		contents = append(contents, data)
	}
	return HashCode(contents), nil
}

// HashCode hashes files in any order, encoding and style of line ending.
func HashCode(files [][]byte) string {
	var sums []string
	for _, data := range files {
		code := bytes.TrimSpace(bytes.ReplaceAll(text.Decode(data), []byte("\r\n"), []byte("\n")))
		sums = append(sums, fmt.Sprintf("%x", sha256.Sum256(code)))
	}
	slices.Sort(sums)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(sums, ""))))
}
