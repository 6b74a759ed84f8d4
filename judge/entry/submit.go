package entry

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/sys/unix"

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
}

func (r *record) receipt(folder string) *Receipt {
	receipt := &Receipt{Name: r.Name, SHA256: r.SHA256, Path: filepath.Join(folder, r.File)}
	if n := len(r.Previous); n > 0 {
		receipt.Replaced = filepath.Join(folder, r.Previous[n-1].File)
	}
	return receipt
}

// checkBot reports why a bot cannot be submitted.
func checkBot(b bot.Bot) error {
	if b.Kind == bot.Bundled || b.Kind == bot.Command {
		return badinput.Errorf("a %s bot has no files of its own to store: give a file or a folder", b.Kind)
	}
	size, err := b.Size()
	if err == nil && size > maxBytes {
		err = fmt.Errorf("%s has %s bytes, which is past the limit of %d MiB for a submission", b.Path, text.Number(size), maxBytes>>20)
	}
	return badinput.Mark(err)
}

// Submit stores b in dir under its name, if try accepts a copy of it. Whatever
// happens, dir shows either the entry as it was or the whole of the new one.
func Submit(dir string, b bot.Bot, game string, try func(stored bot.Bot) error) (*Receipt, error) {
	if err := errors.Join(badinput.Mark(checkName(b.Name)), checkBot(b)); err != nil {
		return nil, err
	}
	folder := filepath.Join(dir, folderFor(b.Name))
	if _, err := existing(folder, b.Name); err != nil {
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
	rec := record{Format: format, Name: b.Name, version: version{
		SHA256: b.SHA256, File: filepath.Join(versionDir, filepath.Base(stored.Path)), Dialect: b.Dialect, Game: game,
		Submitted: time.Now().UTC().Truncate(time.Second),
	}}
	return publish(filepath.Join(staging, "entry"), folder, rec)
}

func newStaging(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, ".incoming-")
}

// existing returns the record that a new submission replaces, if there is one.
func existing(folder, name string) (*record, error) {
	if _, err := os.Lstat(folder); err != nil {
		return nil, nil
	}
	old, err := readRecord(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || err == nil && old.Name != name {
		return nil, badinput.Errorf("%s is there already, and is not an earlier submission of %s: choose another name", folder, name)
	} else if err != nil {
		return nil, badinput.Errorf("entry %s: %w", folder, err)
	}
	return old, nil
}

// publish moves a staged version into folder. One rename makes it the entry:
// that of the whole folder for a new name, and otherwise that of entry.json.
func publish(staged, folder string, rec record) (*Receipt, error) {
	unlock, err := filelock.Take(filepath.Dir(folder), filelock.Forever)
	if err != nil {
		return nil, err
	}
	defer unlock()
	old, err := existing(folder, rec.Name)
	if err != nil {
		return nil, err
	}
	if old == nil {
		if err = writeRecord(staged, &rec); err == nil {
			err = os.Rename(staged, folder)
		}
		return rec.receipt(folder), errors.Join(err, atomicfile.Sync(filepath.Dir(folder)))
	}
	rec.Previous = append(old.Previous, old.version)
	// The same bytes may have been submitted before, and that copy damaged since.
	versionDir := filepath.Dir(rec.File)
	place := versionDir
	for n := 2; paths.Exists(filepath.Join(folder, place)); n++ {
		place = fmt.Sprintf("%s-%d", versionDir, n)
	}
	rec.File = filepath.Join(place, filepath.Base(rec.File))
	if err = os.Rename(filepath.Join(staged, versionDir), filepath.Join(folder, place)); err == nil {
		err = writeRecord(folder, &rec)
	}
	return rec.receipt(folder), err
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
