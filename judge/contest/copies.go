package contest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest/internal/store"
)

// layoutsFile, in botsDir, lists the files of each stored folder bot.
const layoutsFile = "files.json"

type layouts struct {
	Format int `json:"format"`
	// Bots is by the bot's hash.
	Bots map[string]store.Layout `json:"bots"`
}

// hasLayout reports whether a bot's hash covers the names of files.
func hasLayout(b *bot.Bot) bool { return b.Stored && b.Kind == bot.Folder && b.Dialect != bot.Course }

func (f *Folder) storeLayouts(copies []bot.Bot) (err error) {
	all := layouts{Format: 1, Bots: map[string]store.Layout{}}
	maps.Copy(all.Bots, f.readLayouts())
	for _, b := range copies {
		if !hasLayout(&b) || all.Bots[b.SHA256] != nil {
			continue
		}
		if all.Bots[b.SHA256], err = store.ReadLayout(b.Path); err != nil {
			return err
		}
	}
	if len(all.Bots) == 0 {
		return nil
	}
	if err := os.MkdirAll(f.path(botsDir), 0o755); err != nil {
		return err
	}
	return writeJSON(f.path(botsDir, layoutsFile), &all)
}

// readLayouts returns none if their file is lost or damaged: they are only hints.
func (f *Folder) readLayouts() map[string]store.Layout {
	var all layouts
	if readJSON(f.path(botsDir, layoutsFile), &all) != nil {
		return nil
	}
	return all.Bots
}

var errOtherHash = errors.New("it does not have the hash that its entrant played with")

// examineCopy checks a stored bot against its hash. If it matches only once its
// run bits are put back, or added files are left out, it returns that layout.
// recorded is nil if the folder has no layout for it.
func (f *Folder) examineCopy(b *bot.Bot, recorded store.Layout) (store.Layout, error) {
	if b.Kind == bot.File && isSpecial(b.Path) {
		return nil, errOtherHash
	}
	if sum, err := b.Hash(); err == nil && sum == b.SHA256 {
		return nil, nil
	} else if err != nil {
		return nil, err
	} else if !hasLayout(b) {
		return nil, errOtherHash
	}
	candidates := []store.Layout{recorded}
	if recorded == nil {
		spec, err := os.Stat(f.path(specFile))
		if err == nil {
			candidates, err = store.Guesses(b.Path, spec.ModTime())
		}
		if err != nil {
			return nil, err
		}
	}
	for _, l := range candidates {
		if fits, err := l.Fits(*b); fits || err != nil {
			return l, err
		}
	}
	return nil, errOtherHash
}

// auditBots checks the stored bots, and that each bundled one is what its hash says.
func (f *Folder) auditBots(a *Audit) {
	recorded := f.readLayouts()
	for _, b := range f.copies() {
		switch {
		case b.Kind == bot.Bundled:
			if err := checkBundled(&b); err != nil {
				a.Altered = append(a.Altered, Altered{f.path(specFile), err.Error()})
			}
		case !b.Stored:
		case !paths.Exists(b.Path):
			a.AbsentBots = append(a.AbsentBots, b.Name)
		default:
			if err := f.auditCopy(&b, recorded[b.SHA256]); err != nil {
				a.Altered = append(a.Altered, Altered{b.Path, fmt.Sprintf("the stored copy of %s is not the bot that played: %v", b.Name, err)})
			}
		}
	}
}

func (f *Folder) auditCopy(b *bot.Bot, recorded store.Layout) error {
	l, err := f.examineCopy(b, recorded)
	if err != nil || l == nil {
		return err
	}
	now, err := store.ReadLayout(b.Path)
	added := slices.DeleteFunc(l.Surplus(now), func(name string) bool {
		// Outside the sandbox a bot may have written a log there.
		mayBeOutput := !f.Spec.Settings.Limits.Sandbox && !now[name].Runnable && !isCode(name)
		return mayBeOutput || paths.IsLitter(name) || l.HasLinkAt(name)
	})
	if len(added) > 0 {
		return fmt.Errorf("%s has been added to it", added[0])
	}
	return err
}

// isCode reports whether a file could start a folder bot, or be loaded by one.
func isCode(name string) bool {
	code := []string{".py", ".js", ".jar", ".class", ".so", ".sh", ".exe", ".dll", ".bat", ".cmd"}
	return name == "bot" || name == "punter" || slices.Contains(code, strings.ToLower(filepath.Ext(name)))
}

func checkBundled(b *bot.Bot) error {
	if sum, _ := b.Hash(); sum != b.SHA256 {
		return fmt.Errorf(`the "args" of entrant %s are not those that it entered with`, b.Name)
	}
	return nil
}

// restoreBots undoes what archives, file browsers and the bots themselves have
// done to the stored copies. What it cannot mend is left for watchBots to refuse.
func (r *run) restoreBots() error {
	recorded := r.readLayouts()
	for _, b := range r.copies() {
		var err error
		switch {
		case hasLayout(&b):
			if l := r.layoutToRestore(&b, recorded[b.SHA256]); l != nil {
				err = r.restore(&b, l)
			}
		case b.Stored && b.Kind == bot.File:
			// A file's hash does not cover its mode, and a run bit does a jar no harm.
			if info, missing := os.Lstat(b.Path); missing == nil && info.Mode().IsRegular() && info.Mode()&0o100 == 0 {
				err = os.Chmod(b.Path, info.Mode()|fs.FileMode(0o111))
			}
		}
		if err != nil {
			return fmt.Errorf("cannot restore the stored copy of %s: %w", b.Name, err)
		}
	}
	return nil
}

// layoutToRestore returns nil if a stored folder is as it should be, or is past mending.
func (r *run) layoutToRestore(b *bot.Bot, recorded store.Layout) store.Layout {
	l, err := r.examineCopy(b, recorded)
	now, unread := store.ReadLayout(b.Path)
	if err != nil || unread != nil {
		return nil
	}
	found := l
	if l == nil {
		found = now
	}
	if runnable := found.WithRunBits(b.Path, recorded); !maps.Equal(runnable, found) {
		if fits, _ := runnable.Fits(*b); fits {
			return runnable
		}
	}
	return l
}

func (r *run) restore(b *bot.Bot, l store.Layout) error {
	now, err := store.ReadLayout(b.Path)
	if err != nil {
		return err
	}
	surplus := l.Surplus(now)
	if len(surplus) > 0 {
		aside, err := r.asidePath(filepath.Base(filepath.Dir(b.Path)))
		for _, name := range surplus {
			if to := filepath.Join(aside, name); err == nil {
				err = errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), atomicfile.Rename(filepath.Join(b.Path, name), to))
			}
		}
		if err != nil {
			return err
		}
		r.Notice(fmt.Sprintf("moved %s that %s did not enter with, such as %s, to %s", text.Count(len(surplus), "file"), b.Name, surplus[0], aside))
	}
	return l.Restore(b.Path)
}
