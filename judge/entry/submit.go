package entry

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/filelock"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

// versionDigits is how much of its hash names a version's folder.
const versionDigits = 16

// A Receipt says what Submit stored.
type Receipt struct {
	Name, SHA256 string
	// Path is the stored bot, and Replaced the one that played before it, if any.
	Path, Replaced string
	// Overtaken says that a later submission passed first, and plays instead.
	Overtaken bool
}

// A Submission is a bot that is handed in for a game.
type Submission struct {
	Bot  bot.Bot
	Game string
	// Began is when it was handed in, before any building or checking.
	Began time.Time
}

// checkBot reports why a bot cannot be submitted.
func checkBot(b bot.Bot) error {
	if b.Kind == bot.Bundled || b.Kind == bot.Command {
		return badinput.Errorf("a %s bot has no files of its own to store: give a file or a folder", b.Kind)
	}
	if b.Kind == bot.Folder && b.Dialect != bot.Course && len(b.Args) > 0 {
		return badinput.Errorf("a game's baseline has no files of its own to store: give a file or a folder")
	}
	size, err := b.Size()
	if err == nil && size > maxBytes {
		err = fmt.Errorf("%s has %s bytes, which is past the limit of %d MiB for a submission", b.Path, text.Number(size), maxBytes>>20)
	}
	return badinput.Mark(err)
}

// Submit stores a bot in dir under its name, if try accepts a copy of it. Names
// that people would take for the same are one entry, which keeps its first
// spelling. Whatever happens, dir shows either the entry as it was or the whole
// of the new one.
func Submit(dir string, s Submission, try func(stored bot.Bot) error) (*Receipt, error) {
	b, name := s.Bot, text.Tidy(s.Bot.Name)
	if err := errors.Join(badinput.Mark(cmp.Or(checkName(b.Name), checkName(name))), checkBot(b)); err != nil {
		return nil, err
	}
	if _, _, err := find(dir, name); err != nil {
		return nil, err
	}
	staging, err := newStaging(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, text.Cause(err))
	}
	defer os.RemoveAll(staging)
	versionDir := b.SHA256[:versionDigits]
	stored, err := b.CopyTo(filepath.Join(staging, "entry", versionDir))
	if err != nil {
		return nil, err
	}
	// The copy that is tried is not the one that is kept, since a bot may
	// write to its own folder.
	trial, err := stored.CopyTo(filepath.Join(staging, "trial"))
	if err == nil {
		err = try(trial)
	}
	if err != nil {
		return nil, err
	}
	return publish(filepath.Join(staging, "entry"), dir, name, version{
		SHA256: b.SHA256, File: path.Join(versionDir, filepath.Base(stored.Path)), Dialect: b.Dialect, Game: s.Game,
		Submitted: time.Now().UTC().Truncate(time.Second), Began: s.Began.UTC(),
	})
}

func newStaging(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, ".incoming-")
}

// find returns the folder for a name, and the record that a new submission
// replaces, if there is one.
func find(dir, name string) (folder string, old *record, err error) {
	key, own := text.NameKey(name), filepath.Join(dir, folderFor(name))
	// Another submission may add the folder at any moment, so it is looked for before its record is.
	_, absent := os.Lstat(own)
	// The exact spelling comes first, as an older folder may hold both red and Red.
	old, ownErr := readRecord(own)
	if ownErr == nil && text.NameKey(old.Name) == key {
		return own, old, nil
	}
	others, _ := os.ReadDir(dir) // It may be new.
	for _, other := range others {
		folder = filepath.Join(dir, other.Name())
		if old, err := readRecord(folder); err == nil && text.NameKey(old.Name) == key {
			return folder, old, nil
		}
	}
	if absent != nil {
		return own, nil, nil
	}
	if ownErr == nil || errors.Is(ownErr, fs.ErrNotExist) || errors.Is(ownErr, syscall.ENOTDIR) {
		return "", nil, badinput.Errorf("%s exists already, and is not an earlier submission of %s: choose another name", own, name)
	}
	return "", nil, badinput.Errorf("entry %s: %w", own, ownErr)
}

// publish moves a staged version into its entry. One rename makes it part of it:
// that of the whole folder for a new name, and otherwise that of entry.json.
func publish(staged, dir, name string, v version) (*Receipt, error) {
	unlock, err := filelock.Take(dir, filelock.Forever)
	if err != nil {
		return nil, err
	}
	defer unlock()
	folder, rec, err := find(dir, name)
	if err != nil {
		return nil, err
	}
	if rec == nil {
		if err = writeRecord(staged, &record{Format: format, Name: name, version: v}); err == nil {
			err = atomicfile.Rename(staged, folder)
		}
		return &Receipt{Name: name, SHA256: v.SHA256, Path: filepath.Join(folder, v.File)}, errors.Join(err, atomicfile.Sync(dir))
	}
	// The same bytes may have been submitted before, and that copy damaged since.
	versionDir := filepath.Dir(v.File)
	place := versionDir
	for n := 2; paths.Exists(filepath.Join(folder, place)); n++ {
		place = fmt.Sprintf("%s-%d", versionDir, n)
	}
	v.File = path.Join(place, filepath.Base(v.File))
	receipt := &Receipt{Name: rec.Name, SHA256: v.SHA256, Path: filepath.Join(folder, v.File)}
	// A time in the future comes from a wrong clock, and must not block every later submission.
	if receipt.Overtaken = rec.Began.After(v.Began) && rec.Began.Before(time.Now()); receipt.Overtaken {
		rec.Previous = append(rec.Previous, v)
	} else {
		receipt.Replaced = filepath.Join(folder, rec.File)
		rec.Previous, rec.version = append(rec.Previous, rec.version), v
	}
	if err = atomicfile.Rename(filepath.Join(staged, versionDir), filepath.Join(folder, place)); err == nil {
		err = writeRecord(folder, rec)
	}
	return receipt, err
}

func writeRecord(folder string, r *record) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err == nil {
		err = atomicfile.Sync(filepath.Join(folder, filepath.Dir(r.File)))
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(folder, recordFile), append(data, '\n'), 0o644)
}
