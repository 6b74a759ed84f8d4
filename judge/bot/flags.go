package bot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// FindWithFlags is Find for a command whose arguments are to vary. Its first word
// may be any bot, such as a folder, source code or a revision. The bot's Flags hold
// every word for which varies is true, and all that follow. Where it can, it
// returns a bot with files of its own, which can be copied and sent to workers.
func (r Resolver) FindWithFlags(command string, varies func(word string) bool) (Bot, error) {
	b, err := r.findWithFlags(command, varies)
	if err != nil {
		return Bot{}, fmt.Errorf("bot %s: %w", text.Shell(command), err)
	}
	return b, nil
}

func (r Resolver) findWithFlags(command string, varies func(string) bool) (Bot, error) {
	_, command = splitName(command, r.Dir)
	words, err := handin.Split(command)
	if err != nil {
		return Bot{}, err
	}
	fixed := slices.IndexFunc(words, varies)
	if fixed < 0 {
		fixed = len(words)
	}
	if fixed == 0 {
		return Bot{}, errors.New("only its arguments can vary, not the program itself")
	}
	if r.isNoProgram(words[0]) {
		b, err := r.FindSpec(words[0])
		if b.Flags = words[1:]; err == nil && b.Dialect == Course {
			err = errors.New("a course class takes no arguments")
		}
		return b, err
	}
	b, err := fromCommand(words, r.Dir, r.Game)
	if err != nil {
		return Bot{}, err
	}
	if file, flags := b.soleFile(); file != "" && len(flags) >= len(words)-fixed {
		b.Kind, b.Path, b.Script, b.Args, b.Flags = File, file, "", nil, flags
	} else {
		b.Args, b.Flags = words[1:fixed], words[fixed:]
	}
	b.SHA256, err = b.Hash()
	return b, err
}

// FlagLine returns the Flags as they would be typed for sh, on every system.
func (b *Bot) FlagLine() string {
	quoted := make([]string, len(b.Flags))
	for i, flag := range b.Flags {
		quoted[i] = text.POSIX(flag)
	}
	return strings.Join(quoted, " ")
}

// isNoProgram reports whether a word names a bot that a shell could not start.
func (r Resolver) isNoProgram(word string) bool {
	_, isBaseline := r.Baselines[word]
	dialect, _ := cutDialect(word)
	program, found := findProgram(word, r.Dir)
	return isBaseline || dialect != "" || examples.Has(word) || strings.HasPrefix(word, gitPrefix) ||
		!found && paths.Exists(program) || found && (handin.IsSource(program) || archive.IsFile(program))
}

// soleFile returns the one file that a command needs, and the arguments after it.
// It returns "" if the command names a second file, or uses an installed program
// differently from how gavel would start that file.
func (b *Bot) soleFile() (file string, flags []string) {
	file, flags = b.Path, b.Args
	if b.Script != "" {
		at := slices.IndexFunc(b.Args, func(arg string) bool { return paths.Within(b.Dir, arg) == b.Script })
		usual, err := handin.Invoke(b.Script, nil, "")
		isUnusual := func(option string) bool { return !slices.Contains(usual.Args, option) }
		if err != nil || usual.Path != b.Path || slices.ContainsFunc(b.Args[:at], isUnusual) {
			return "", nil
		}
		file, flags = b.Script, b.Args[at+1:]
	} else if isInstalled(b.Path) {
		return "", nil
	}
	if slices.ContainsFunc(flags, func(flag string) bool {
		path := flag[strings.LastIndexByte(flag, '=')+1:]
		return path != "" && paths.Exists(paths.Within(b.Dir, path))
	}) {
		return "", nil
	}
	return file, flags
}

// isInstalled reports whether a program is one on PATH, or a link, as the Python
// of a virtual environment is. A copy of it might not run.
func isInstalled(program string) bool {
	own, err := os.Lstat(program)
	if err != nil || !own.Mode().IsRegular() {
		return true
	}
	onPath, _ := programs.Find(filepath.Base(program)) // If there is none, Stat fails.
	other, err := os.Stat(onPath)
	return err == nil && os.SameFile(own, other)
}
