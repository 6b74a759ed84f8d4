package bot

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/folderhash"
)

// Hash returns the SHA-256 of the bot as it is now. For a file it is the
// file's own. For a folder it covers names and contents; for a
// command, the arguments and the script, or else the program; for a bundled
// bot, its name and flags; for a course class, its file and its helpers. A
// source file that needs others is hashed as a folder of just those.
//
// It is the same on every system. The first release also hashed a folder's run
// bits: if that gives the bot's SHA256, Hash returns it.
func (b *Bot) Hash() (string, error) {
	if b.Dialect == Course {
		player, err := b.player()
		if err != nil {
			return "", fmt.Errorf("%s: %w", b.Path, err)
		}
		return player.Hash(), nil
	}
	kind, walk := b.contents()
	switch kind {
	case File:
		return hashFile(b.Path)
	case Folder:
		return b.hashFolder(walk)
	}
	var own string
	var err error
	if kind == Command {
		own, err = hashFile(cmp.Or(b.Script, b.Path))
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %q\n%s", kind, b.Args, own))), err
}

func (b *Bot) hashFolder(walk func(visitor) error) (string, error) {
	var files []folderhash.File
	err := walk(func(path, name string, info fs.FileInfo) error {
		if info.IsDir() {
			return nil
		}
		file, err := folderhash.Read(path, name, info)
		files = append(files, file)
		return err
	})
	return folderhash.Sum(b.Args, files, b.SHA256), err
}

func hashFile(path string) (string, error) {
	file, err := folderhash.ReadContent(path)
	return file.SHA256, err
}

// A visitor is given a file's path, and its name within the bot.
type visitor func(path, name string, info fs.FileInfo) error

// contents returns the kind that a copy of the bot has, and a walk of its files.
func (b *Bot) contents() (Kind, func(visitor) error) {
	if b.isSource() {
		if r, err := b.reading(); err == nil && len(r.Only) > 1 {
			return Folder, func(visit visitor) error {
				visitPath := func(name string) error {
					info, err := os.Stat(filepath.Join(r.Root, name))
					if err != nil {
						return err
					}
					return visit(filepath.Join(r.Root, name), name, info)
				}
				return errors.Join(visitPath("."), r.Walk(func(name string, _ fs.DirEntry) error { return visitPath(name) }))
			}
		}
	}
	return b.Kind, func(visit visitor) error { return walk(b.Path, visit) }
}

// walk visits a file, or a folder and the folders, files and links in it, in
// order of name.
func walk(root string, visit visitor) error {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return err
	}
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", path, text.Cause(err))
		case path != root && info.IsDir() && paths.IsLeftOut(info.Name()):
			return filepath.SkipDir
		case info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			return nil
		}
		name, err := filepath.Rel(root, path)
		if err != nil {
			return err
		}
		return visit(path, name, info)
	})
}

// Size returns the bytes in a file or folder bot, as CopyTo would copy it.
func (b *Bot) Size() (size int64, err error) {
	if b.Dialect == Course {
		player, err := b.player()
		if err != nil {
			return 0, err
		}
		for _, f := range player.Files {
			size += int64(len(f.Data))
		}
		return size, nil
	}
	_, walk := b.contents()
	err = walk(func(_, _ string, info fs.FileInfo) error {
		if !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size, err
}

// CopyTo copies a file or folder bot into dir, under its own file name, and
// returns the copy. The copy is on the disk, and has the bot's hash. A course
// class or a source file with helpers becomes a folder that holds just it and them.
func (b *Bot) CopyTo(dir string) (Bot, error) {
	if b.Kind != File && b.Kind != Folder {
		return Bot{}, fmt.Errorf("a %s bot has no files of its own to copy", b.Kind)
	}
	copied := *b
	copied.Stored, copied.built = true, nil
	copied.Path = filepath.Join(dir, filepath.Base(b.Path))
	copied.Path, _ = filepath.Abs(copied.Path) // On failure, so does MkdirAll.
	if err := os.MkdirAll(filepath.Dir(copied.Path), 0o755); err != nil {
		return Bot{}, err
	}
	copyFiles := b.copyTree
	if b.Dialect == Course {
		copyFiles = b.copyCourse
	}
	if err := copyFiles(&copied); err != nil {
		return Bot{}, err
	}
	if sum, err := copied.Hash(); err != nil || sum != b.SHA256 {
		return Bot{}, errors.Join(err, fmt.Errorf("%s changed while it was being copied", b.Path))
	}
	return copied, nil
}

func (b *Bot) copyTree(copied *Bot) error {
	dir := filepath.Dir(copied.Path)
	from, fromErr := filepath.EvalSymlinks(b.Path)
	to, toErr := filepath.EvalSymlinks(dir)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	inside, err := filepath.Rel(from, to)
	if err == nil && filepath.IsLocal(inside) && !slices.ContainsFunc(strings.Split(inside, string(filepath.Separator)), paths.IsLeftOut) {
		return badinput.Errorf("the copy would be inside the bot's own folder, %s: choose a place outside it, or under gavel-out", text.Shell(b.Path))
	}
	kind, walk := b.contents()
	if copied.Kind = kind; kind != b.Kind {
		copied.Path = strings.TrimSuffix(copied.Path, filepath.Ext(copied.Path))
	}
	return walk(func(path, name string, info fs.FileInfo) error {
		return copyEntry(path, filepath.Join(copied.Path, name), info)
	})
}

func copyMode(info fs.FileInfo) fs.FileMode {
	if info.Mode()&0o100 != 0 {
		return 0o755
	}
	return 0o644
}

func copyEntry(from, to string, info fs.FileInfo) error {
	if info.IsDir() {
		return os.Mkdir(to, 0o755)
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	return createFile(to, in, copyMode(info))
}

func createFile(path string, in io.Reader, mode fs.FileMode) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Sync(), out.Close())
}
