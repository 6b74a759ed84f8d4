package contest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// storeBots copies the bots that can be copied, from an entrant on, and points Spec
// at the copies. It returns those entrants as contest.json has them: copies by relative path.
func (f *Folder) storeBots(first int) ([]bot.Bot, error) {
	root, err := filepath.Abs(f.Dir)
	if err != nil {
		return nil, err
	}
	stored := slices.Clone(f.Spec.Entrants)
	for i := first; i < len(stored); i++ {
		b := stored[i]
		// In the sandbox even a script sees nothing but itself, and a league outlives its edits.
		if alone := b.Kind == bot.File && (f.Spec.Settings.Limits.Sandbox || f.Spec.Kind == League); !alone && !standsAlone(&b) {
			continue
		}
		home := filepath.Join(botsDir, fmt.Sprintf("%d-%s", i, text.Slug(b.Name)))
		_ = os.RemoveAll(f.path(home)) // An Extend that was killed may have begun it.
		copied, err := b.CopyTo(f.path(home))
		if err == nil {
			err = errors.Join(atomicfile.Sync(f.path(home)), atomicfile.Sync(f.path(botsDir)))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot keep a copy of %s: %w", b.Name, err)
		}
		// It may read files that lie beside the original.
		if copied.Kind == bot.File && b.Dialect != bot.Course && !b.Stored && !f.Spec.Settings.Limits.Sandbox {
			copied.Dir = cmp.Or(b.Dir, filepath.Dir(b.Path))
		}
		f.Spec.Entrants[i], stored[i] = copied, copied
		inside, err := filepath.Rel(root, copied.Path)
		if err != nil {
			return nil, err
		}
		stored[i].Path = filepath.ToSlash(inside)
	}
	if first > 0 {
		return stored[first:], f.storeLayouts(f.Spec.Entrants[first:])
	}
	return stored, f.storeLayouts(f.copies())
}

// standsAlone reports whether a bot is a folder, a binary, a jar or source
// for a compiler. A script is not, unless it was stored alone: it may import its
// neighbours.
func standsAlone(b *bot.Bot) bool {
	if b.Kind != bot.File || b.Dialect == bot.Course || b.Stored || handin.IsSource(b.Path) {
		return b.Kind == bot.Folder || b.Kind == bot.File
	}
	file, err := os.Open(b.Path)
	if err != nil {
		return true // so that copying it says what is wrong
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	return !bytes.HasPrefix(head, []byte("#!")) && bytes.IndexByte(head, 0) >= 0
}

// locateBots makes the paths of the stored copies absolute, wherever the
// folder is now, and follows the bots that have moved with it.
func (f *Folder) locateBots() (err error) {
	f.moved = map[int]relocation{}
	for i := range f.Spec.Entrants {
		b := &f.Spec.Entrants[i]
		if b.Kind == bot.Bundled && len(b.Args) == 0 {
			return fmt.Errorf("entrant %s names no bundled bot", b.Name)
		}
		if b.Path == "" {
			continue
		}
		// The contest may have been made on another system.
		b.Script, b.Dir = paths.Native(b.Script), paths.Native(b.Dir)
		if paths.IsAbsAnywhere(b.Path) {
			b.Path = paths.Native(b.Path)
			f.moved[i] = f.followScript(b)
			continue
		}
		if !filepath.IsLocal(b.Path) {
			return fmt.Errorf("the stored copy of %s is outside the folder", b.Name)
		}
		if b.Path, err = filepath.Abs(f.path(b.Path)); err != nil {
			return err
		}
		b.Stored = true
		f.moved[i] = f.followHome(b)
	}
	return nil
}

// buildBots builds the entrants before the first game, so that no compiler runs
// beside a bot that is on the clock.
func (f *Folder) buildBots(ctx context.Context) error {
	// Others may be reading the spec, so copies are built.
	bots := slices.Clone(f.Spec.Entrants)
	defer f.built.Store(&bots)
	problems := make([]error, len(bots))
	for first, end := 0, 0; first < len(problems); first = end + 1 {
		for end = first; end < len(problems) && !f.Spec.IsRetired(end); {
			end++
		}
		copy(problems[first:], bot.BuildAll(ctx, bots[first:end], f.Spec.Settings.Limits))
	}
	for i, err := range problems {
		// A program that enters a course class unbuilt counts on its failed setups.
		if f.Spec.Entrants[i].Dialect == bot.Course && handin.CauseOf(err) == handin.BuildFailed {
			problems[i] = nil
		}
	}
	return cmp.Or(ctx.Err(), errors.Join(problems...))
}

// A botWatch notices when a bot's file changes during a run.
type botWatch struct {
	bot *bot.Bot
	// seen is the file as it was when it last had the right hash.
	seen atomic.Pointer[fs.FileInfo]
}

// watchBots refuses the entrants that are not what the contest began with.
func (f *Folder) watchBots(notice func(string)) ([]botWatch, error) {
	watches := make([]botWatch, len(f.Spec.Entrants))
	var problems []error
	for i := range watches {
		if f.Spec.IsRetired(i) {
			continue
		}
		b, moved := &f.Spec.Entrants[i], f.moved[i]
		if watches[i].bot = cmp.Or(moved.entered, b); moved.notice != "" {
			notice(moved.notice)
		}
		var err error
		if b.Kind == bot.Bundled {
			if err = checkBundled(b); err != nil {
				err = fmt.Errorf("%s: %w: put it back as it was, or start a new contest", f.path(specFile), err)
			}
		} else if b.Kind != bot.Folder {
			err = watches[i].check()
		} else if sum, _ := b.Hash(); sum != b.SHA256 && f.Spec.Settings.Limits.Sandbox {
			err = changed(b, b.Path)
		} else if sum != b.SHA256 {
			// Outside the sandbox a bot may have changed one of its own files.
			notice(fmt.Sprintf("warning: %s differs from what %s entered: the bot itself, or someone else, has changed its files", b.Path, b.Name))
		}
		if err == nil {
			err = checkStarts(b)
		}
		problems = append(problems, err)
	}
	return watches, badinput.Mark(errors.Join(problems...))
}

// checkStarts finds a missing interpreter or run bit before it costs the entrant a game.
func checkStarts(b *bot.Bot) error {
	start, err := b.Invocation()
	if errors.Is(err, bot.ErrNotBuilt) {
		return nil
	} else if err != nil {
		return fmt.Errorf("entrant %s: %w", b.Name, err)
	}
	if _, err := os.Stat(start.Path); err == nil && !paths.MayRun(start.Path) {
		return fmt.Errorf("entrant %s has lost its permission to run, as happens after unzipping: chmod +x %s", b.Name, text.Shell(start.Path))
	}
	return nil
}

// check costs one stat, unless the file has been touched.
func (w *botWatch) check() error {
	if w.bot.Kind != bot.File && w.bot.Kind != bot.Command {
		return nil
	}
	path := cmp.Or(w.bot.Script, w.bot.Path)
	now, err := os.Stat(path)
	if err != nil {
		return badinput.Errorf("entrant %s: %s: %w; put it back to go on", w.bot.Name, path, text.Cause(err))
	}
	if seen := w.seen.Load(); seen != nil && (*seen).Size() == now.Size() && (*seen).ModTime().Equal(now.ModTime()) {
		return nil
	}
	if !now.Mode().IsRegular() {
		return changed(w.bot, path)
	}
	if sum, err := w.bot.Hash(); err != nil || sum != w.bot.SHA256 {
		return cmp.Or(err, changed(w.bot, path))
	}
	w.seen.Store(&now)
	return nil
}

func changed(b *bot.Bot, path string) error {
	return badinput.Errorf("entrant %s has changed since the contest began: put %s back as it was, or start a new contest", b.Name, path)
}
