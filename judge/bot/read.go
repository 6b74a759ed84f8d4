package bot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/cache"
	"github.com/gavel-judge/gavel/judge/internal/course"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// maxArchives is how many archives may be around a bot, one within another.
const maxArchives = 2

// FromPath returns the bot in a file, a folder or an archive, named after it.
// That may be a course class. Unlike Open, it does not ask which game is played.
func FromPath(path string) (Bot, error) { return fromPath(path, "") }

func fromPath(path, dialect string) (Bot, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Bot{}, err
	}
	b := Bot{Name: strings.TrimSuffix(nameOf(path), ".tar"), Dialect: dialect, Path: path}
	if !isFile(path) || b.Name == "" {
		b.Name = tidyName(filepath.Base(path))
	}
	for opened := 0; ; opened++ {
		packed, err := b.read()
		switch {
		case err != nil:
			return Bot{}, err
		case packed == "":
			b.SHA256, err = b.Hash()
			return b, err
		case opened == maxArchives:
			return Bot{}, errors.New("it has archives nested three deep: put the program in a single archive")
		}
		if b.Path, err = unpack(packed); err != nil && packed != path {
			return Bot{}, fmt.Errorf("its %s: %w", text.Line(filepath.Base(packed)), err)
		} else if err != nil {
			return Bot{}, err
		}
		b.Stored = true
	}
}

// read works out what is at the bot's Path. If that is an archive, or a folder
// with only that, it returns the archive's path.
func (b *Bot) read() (packed string, err error) {
	info, err := os.Stat(b.Path)
	if err != nil {
		return "", text.Cause(err)
	}
	if info.IsDir() {
		b.Kind = Folder
		return b.readFolder()
	}
	switch b.Kind = File; {
	case archive.IsFile(b.Path):
		return b.Path, nil
	case b.Dialect == Course || b.Dialect == "" && course.IsPlayer(b.Path):
		return "", b.becomeCourse()
	case b.isSource():
		_, err = handin.ReadFile(b.Path)
		return "", err
	}
	return "", handin.CheckRunnable(b.Path)
}

func (b *Bot) readFolder() (packed string, err error) {
	r, err := b.reading()
	switch {
	case err == nil && r.Method == handin.Archive:
		return filepath.Join(r.Root, r.Main), nil
	case err == nil && r.Method == handin.Course && b.Dialect != ICFP:
		b.Args = []string{r.Main}
		return "", b.becomeCourse()
	case b.Dialect == Course:
		return "", b.becomeCourse()
	case err != nil:
		return "", err
	case r.Method == handin.Course:
		return "", errors.New("it is a course class, not a 2017 entry: leave out the icfp: prefix")
	case r.Alone:
		b.Kind, b.Path = File, filepath.Join(r.Root, r.Main)
	}
	b.Notice = cmp.Or(b.Notice, r.Notice)
	return "", nil
}

// isSource reports whether the bot is a source file that takes a compiler.
func (b *Bot) isSource() bool {
	return b.Kind == File && b.Dialect != Course && handin.IsSource(b.Path)
}

// reading returns how a folder or a source file is built and run.
func (b *Bot) reading() (*handin.Reading, error) {
	if b.Kind == File {
		return handin.ReadFile(b.Path)
	}
	return handin.ReadFolder(b.Path, b.Args, b.Dialect == ICFP)
}

// unpack returns the folder in the cache that an archive unpacks to, or the file
// if it holds only one.
func unpack(path string) (string, error) {
	sum, err := hashFile(path)
	if err != nil {
		return "", err
	}
	return unpackOnce(sum[:32], text.Slug(strings.TrimSuffix(nameOf(path), ".tar")), func() (*os.File, error) { return os.Open(path) })
}

// unpackOnce is unpack for the archive with that key, into a folder of that name.
func unpackOnce(key, name string, open func() (*os.File, error)) (string, error) {
	dir, err := cache.Dir("unpacked")
	if err != nil {
		return "", err
	}
	// A note says what was unpacked, since a bot may write beside itself.
	const note = ".unpacked"
	entry, err := cache.Entry(dir, key+"."+name, func(dir string) error {
		file, err := open()
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		opened, err := archive.Open(file, info.Size())
		if err != nil {
			return err
		}
		if err := os.Mkdir(filepath.Join(dir, name), 0o755); err != nil {
			return err
		}
		unpacked, err := opened.Unpack(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, note), []byte(strings.TrimPrefix(unpacked, dir)), 0o644)
	})
	if err != nil {
		return "", err
	}
	unpacked, err := os.ReadFile(filepath.Join(entry, note))
	return filepath.Join(entry, string(unpacked)), err
}

// CodeHash returns a hash that two bots share if they have the same code,
// however it is named and packed, and whatever lies beside it.
func (b *Bot) CodeHash() (string, error) {
	r := &handin.Reading{Root: filepath.Dir(b.Path), Only: []string{filepath.Base(b.Path)}}
	switch {
	case b.Dialect == Course:
		player, err := b.player()
		if err != nil {
			return "", err
		}
		var sources [][]byte
		for _, f := range player.Files {
			sources = append(sources, f.Data)
		}
		return handin.HashCode(sources), nil
	case b.Kind == Bundled || b.Kind == Command || b.Kind == Folder && len(b.Args) > 0:
		return b.SHA256, nil
	case b.Kind == Folder || b.isSource():
		var err error
		if r, err = b.reading(); err != nil {
			return "", err
		}
	}
	return r.CodeHash()
}
