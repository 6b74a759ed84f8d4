package store

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/folderhash"
)

// A Layout is the files of a folder bot, by their paths in it. It holds what an
// archive may lose. Nothing trusts it: the bot's hash says whether it is right.
type Layout map[string]File

// A File is one entry of a Layout.
type File struct {
	Runnable bool `json:"runnable,omitempty"`
	// Link is a symbolic link's target.
	Link string `json:"link,omitempty"`
}

// ReadLayout returns the layout that dir has now.
func ReadLayout(dir string) (Layout, error) {
	l := Layout{}
	return l, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir() && paths.IsLeftOut(e.Name()):
			return fs.SkipDir
		case e.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(filepath.Join(dir, name))
			l[name] = File{Link: filepath.ToSlash(target)}
			return err
		case e.Type().IsRegular():
			info, err := e.Info()
			l[name] = File{Runnable: err == nil && paths.HasRunBit(filepath.Join(dir, name), info)}
			return err
		}
		return nil
	})
}

// Guesses returns the layouts that dir may have had when it was stored, for a
// contest that kept no record. They differ in which files are taken for a bot's
// own output, and in which were runnable.
func Guesses(dir string, stored time.Time) ([]Layout, error) {
	now, err := ReadLayout(dir)
	if err != nil {
		return nil, err
	}
	starter, _ := bot.Starter(dir) // A folder without one has no starter to mark.
	isStarter := func(name string) bool { return filepath.Join(dir, name) == starter }
	isProgram := func(name string) bool { return paths.IsProgram(filepath.Join(dir, name)) }
	added := []func(string) bool{
		func(string) bool { return false },
		paths.IsLitter,
		func(name string) bool {
			info, err := os.Lstat(filepath.Join(dir, name))
			return paths.IsLitter(name) || err == nil && info.ModTime().After(stored)
		},
		func(name string) bool { return paths.IsLitter(name) || strings.Contains(strings.ToLower(name), "log") },
	}
	// Copying a folder can lose its times. Each guess costs a reading of the bot.
	const mostTried = 12
	for _, one := range slices.Sorted(maps.Keys(now))[:min(len(now), mostTried)] {
		added = append(added, func(name string) bool { return paths.IsLitter(name) || name == one })
	}
	var guesses []Layout
	for _, isAdded := range added {
		for _, isRunnable := range []func(string) bool{
			func(name string) bool { return now[name].Runnable },
			isProgram,
			isStarter,
			func(name string) bool { return isStarter(name) || isProgram(name) },
			func(string) bool { return true },
		} {
			guess := Layout{}
			for name, file := range now {
				if !isAdded(name) {
					guess[name] = File{Runnable: file.Link == "" && isRunnable(name), Link: file.Link}
				}
			}
			if !slices.ContainsFunc(guesses, func(l Layout) bool { return maps.Equal(l, guess) }) {
				guesses = append(guesses, guess)
			}
		}
	}
	return guesses, nil
}

func (f File) mode() fs.FileMode {
	if f.Runnable {
		return 0o755
	}
	return 0o644
}

// Fits reports whether b's files, laid out as l says, have b's hash. It changes nothing.
func (l Layout) Fits(b bot.Bot) (bool, error) {
	now, err := ReadLayout(b.Path)
	if err != nil {
		return false, err
	}
	var files []folderhash.File
	for name, want := range l {
		// A stranger may have written the layout, so only files that are in the folder are read.
		found, isThere := now[name]
		file := folderhash.File{Link: want.Link}
		switch {
		case !fs.ValidPath(name), want.Link == "" && (!isThere || found.Link != ""):
			return false, nil
		case want.Link == "":
			if file, err = folderhash.ReadContent(filepath.Join(b.Path, name)); err != nil {
				return false, err
			}
		}
		file.Name, file.RunBit = name, want.Runnable
		files = append(files, file)
	}
	return folderhash.Sum(b.Args, files, b.SHA256) == b.SHA256, nil
}

// WithRunBits returns l with the run bits that the files in dir have lost, which a
// hash does not notice. They are those of recorded or, if that is nil, of programs.
func (l Layout) WithRunBits(dir string, recorded Layout) Layout {
	with := maps.Clone(l)
	for name, file := range l {
		if file.Link == "" && !file.Runnable {
			with[name] = File{Runnable: recorded[name].Runnable || recorded == nil && paths.IsProgram(filepath.Join(dir, name))}
		}
	}
	return with
}

// Surplus returns the files in now that l has no place for, in order.
func (l Layout) Surplus(now Layout) (names []string) {
	for name, found := range now {
		if want, ok := l[name]; !ok || want.Link != found.Link {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Restore gives dir a layout that Fits, once its Surplus has been moved away.
func (l Layout) Restore(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, file := range l {
		if file.Link == "" {
			err = root.Chmod(name, file.mode())
		} else if err = root.RemoveAll(name); err == nil {
			// An archiver that followed a link to a folder has left that folder's shell.
			err = errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.Symlink(file.Link, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// HasLinkAt reports whether name is a link in l, or lies behind one. An archiver
// that follows links leaves plain files there.
func (l Layout) HasLinkAt(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if l[name].Link != "" {
			return true
		}
	}
	return false
}
