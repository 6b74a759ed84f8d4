// Package bot finds the program that a BOT argument means, checks that it can
// be started, builds it if it is source, and hashes and copies it.
package bot

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gavel-judge/gavel/judge/internal/cache"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

// A Kind is the form that a bot comes in.
type Kind string

// The kinds.
const (
	Bundled Kind = "bundled"
	File    Kind = "file"
	Folder  Kind = "folder"
	Command Kind = "command"
)

// A Bot is a program that plays, under a name.
type Bot struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Dialect is "" for the line protocol, or else the prefix of the spec.
	Dialect string `json:"dialect,omitempty"`
	// Path is the file, the folder, or a command's program. It is absolute.
	Path string `json:"path,omitempty"`
	// Script is the file that a command's program runs, if it runs one.
	Script string `json:"script,omitempty"`
	// Args is a bundled bot's name and flags, or a command's arguments. For a
	// folder it is empty, or says what plays: a path in the folder, such as that
	// of a course class, or a command that runs there.
	Args []string `json:"args,omitempty"`
	// Flags are arguments after all others, for any kind of bot. The hash leaves
	// them out, so that one copy of a program can play with many.
	Flags []string `json:"flags,omitempty"`
	// Dir is where a command runs. A file runs there too if it is set, and
	// otherwise in its own folder.
	Dir    string `json:"dir,omitempty"`
	SHA256 string `json:"sha256"`
	// Commit is the git commit that the bot was taken from, if it was.
	Commit string `json:"commit,omitempty"`
	// Notice is "", or a sentence about how the spec was read that the user should see.
	Notice string `json:"-"`
	// Stored says that Path is a copy that must keep its hash. Once it is built,
	// the bot plays from a working copy, in which it may write.
	Stored bool `json:"-"`

	built *built // nil until Build
}

// An Invocation is how to start a bot.
type Invocation struct {
	Path string
	// Args includes the program's own name.
	Args []string
	Dir  string
	// Files are the bot's own files and folders, which the sandbox shows it.
	Files []string
}

// ErrNotBuilt is Invocation's error for source code that Build has not built.
var ErrNotBuilt = errors.New("it cannot be started until it is compiled")

// Invocation returns how to start the bot on this machine.
func (b *Bot) Invocation() (run Invocation, err error) {
	run, err = b.invocation()
	run.Args = slices.Concat(run.Args, b.Flags)
	return run, err
}

// invocation is Invocation without the Flags.
func (b *Bot) invocation() (run Invocation, err error) {
	switch {
	case b.built != nil && b.built.Entry != "" && !cache.Touch(b.built.Entry):
		return run, ErrNotBuilt // The cache has been trimmed.
	case b.built != nil:
		return Invocation(b.built.Program), nil
	case b.Dialect == Course || b.isSource():
		return run, ErrNotBuilt
	case b.Kind == Bundled:
		self, err := process.Self()
		return Invocation{Path: self, Args: append([]string{"gavel", "bot"}, b.Args...), Dir: "/"}, err
	case b.Kind == Command:
		run, err = invoke(b.Path, b.Args, b.Dir)
	case b.Kind == File:
		run, err = invoke(b.Path, nil, cmp.Or(b.Dir, filepath.Dir(b.Path)))
	case b.Kind == Folder:
		return b.folderInvocation()
	default:
		return run, fmt.Errorf("there is no kind of bot called %q", b.Kind)
	}
	// A command's program may be an interpreter, which the sandbox makes visible by itself.
	if b.Kind != Command || b.Path != run.Path {
		run.Files = []string{b.Path}
	}
	if b.Script != "" {
		run.Files = append(run.Files, b.Script)
	}
	return run, err
}

// folderInvocation is Invocation for a folder that has not been built.
func (b *Bot) folderInvocation() (Invocation, error) {
	r, err := b.reading()
	if err != nil {
		// If the file that starts the bot has been damaged, that counts as the bot's crash.
		start, missing := b.starter()
		if missing != nil || len(b.Args) > 0 {
			return Invocation{}, err
		}
		r = &handin.Reading{Run: []string{start}}
	}
	if !r.InPlace() {
		return Invocation{}, ErrNotBuilt
	}
	program, err := handin.Start(b.Path, r.Dir, r.Run)
	return Invocation(program), err
}

func invoke(file string, args []string, dir string) (Invocation, error) {
	program, err := handin.Invoke(file, args, dir)
	return Invocation(program), err
}

// starter is Starter, except that a 2017 entry's punter comes first.
func (b *Bot) starter() (string, error) { return handin.Starter(b.Path, b.Dialect == ICFP) }

// Starter returns the file that starts a folder bot by its name: bot, bot.py,
// bot.js, bot.jar or punter. A folder without one may still hold a bot.
func Starter(dir string) (string, error) { return handin.Starter(dir, false) }
