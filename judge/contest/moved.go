package contest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/judge/bot"
)

// A move is a folder's old and new place.
type move struct{ from, to string }

func (m move) apply(path string) string {
	if rest, ok := strings.CutPrefix(path, m.from); ok && (rest == "" || rest[0] == filepath.Separator) {
		return m.to + rest
	}
	return path
}

// applyTo leaves Args alone, as the hash covers them.
func (m move) applyTo(b bot.Bot) bot.Bot {
	b.Path, b.Script, b.Dir = m.apply(b.Path), m.apply(b.Script), m.apply(b.Dir)
	return b
}

// findMove looks for a file that is no longer at its old path. A project moves
// whole, so the end of that path should now hang from a folder above the contest
// or above the working folder. The longest end that fits is taken.
func (f *Folder) findMove(old string, fits func(move) bool) (move, bool) {
	var homes []string
	for _, start := range []string{f.Dir, "."} {
		dir, err := filepath.Abs(start)
		for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			homes = append(homes, dir)
		}
	}
	for end := 1; end < len(old); end++ {
		if old[end] != filepath.Separator {
			continue
		}
		for _, home := range homes {
			m := move{old[:end], home}
			if info, err := os.Stat(m.apply(old)); err == nil && info.Mode().IsRegular() && fits(m) {
				return m, true
			}
		}
	}
	return move{}, false
}

// A relocation is what Open did about an entrant whose files had gone.
type relocation struct {
	notice string
	// entered is the bot with its new paths, and the Args that its hash covers.
	entered *bot.Bot
}

// followScript finds a bot that runs in place, by its hash, if it has moved.
func (f *Folder) followScript(b *bot.Bot) relocation {
	old := cmp.Or(b.Script, b.Path)
	if paths.Exists(old) {
		return relocation{}
	}
	m, found := f.findMove(old, func(m move) bool {
		sum, err := new(m.applyTo(*b)).Hash()
		return err == nil && sum == b.SHA256
	})
	if !found {
		return relocation{}
	}
	entered := m.applyTo(*b)
	if paths.Exists(b.Path) {
		entered.Path = b.Path // An interpreter outside the project has stayed.
	}
	*b = entered
	b.Args = slices.Clone(b.Args)
	for i, arg := range b.Args {
		if flag, value, ok := strings.Cut(arg, "="); ok && !filepath.IsAbs(arg) {
			b.Args[i] = flag + "=" + m.apply(value)
		} else {
			b.Args[i] = m.apply(arg)
		}
	}
	return relocation{fmt.Sprintf("entrant %s has moved to %s, and has the same hash", b.Name, m.apply(old)), &entered}
}

// followHome finds the folder that a stored binary runs in, if it has moved. The
// original there may have been built again, so its name alone marks the folder.
func (f *Folder) followHome(b *bot.Bot) relocation {
	old := b.Dir
	if old == "" || paths.Exists(old) {
		return relocation{}
	}
	if m, found := f.findMove(filepath.Join(old, filepath.Base(b.Path)), func(move) bool { return true }); found {
		b.Dir = m.apply(old)
		return relocation{notice: fmt.Sprintf("entrant %s ran in %s, and now runs in %s", b.Name, old, b.Dir)}
	}
	b.Dir = ""
	return relocation{notice: fmt.Sprintf("warning: entrant %s ran in %s, which is gone, so it cannot read the files that were there", b.Name, old)}
}
