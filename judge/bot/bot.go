// Package bot finds the program that a BOT argument means, checks that it can
// be started, and hashes and copies it.
package bot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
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
	// Args is a bundled bot's name and flags, a command's arguments, or the
	// name of the player's file in a course class's folder.
	Args []string `json:"args,omitempty"`
	// Dir is where a command runs. A file runs there too if it is set, and
	// otherwise in its own folder.
	Dir    string `json:"dir,omitempty"`
	SHA256 string `json:"sha256"`
	// Notice is "", or a sentence about how the spec was read that the user should see.
	Notice string `json:"-"`
}

// starters are the files that can start a folder bot, in order of preference.
var starters = []string{"bot", "bot.py", "bot.js", "bot.jar", "punter"}

// interpreters run files by their extension.
var interpreters = map[string][]string{
	".py":  {"python3", "-u"},
	".js":  {"node"},
	".jar": {"java", "-jar"},
}

// An Invocation is how to start a bot.
type Invocation struct {
	Path string
	// Args includes the program's own name.
	Args []string
	Dir  string
}

// Invocation returns how to start the bot on this machine. A course class has
// none of its own: the judge compiles it, and starts the result.
func (b *Bot) Invocation() (Invocation, error) {
	if b.Dialect == Course {
		return Invocation{}, errors.New("a course class cannot be started until it is compiled")
	}
	switch b.Kind {
	case Bundled:
		self, err := process.Self()
		return Invocation{Path: self, Args: append([]string{"gavel", "bot"}, b.Args...), Dir: "/"}, err
	case Command:
		return invoke(b.Path, b.Args, b.Dir)
	case File:
		return invoke(b.Path, nil, cmp.Or(b.Dir, filepath.Dir(b.Path)))
	case Folder:
		start, err := b.starter()
		if err != nil {
			return Invocation{}, err
		}
		return invoke(start, nil, b.Path)
	}
	return Invocation{}, fmt.Errorf("there is no kind of bot called %q", b.Kind)
}

func invoke(file string, args []string, dir string) (Invocation, error) {
	argv := append([]string{file}, args...)
	interpreter := interpreterFor(file)
	if interpreter == nil {
		return Invocation{Path: file, Args: argv, Dir: dir}, nil
	}
	path, err := exec.LookPath(interpreter[0])
	if err != nil {
		return Invocation{}, fmt.Errorf("a %s file needs %s, which is not installed or not on PATH", filepath.Ext(file), interpreter[0])
	}
	return Invocation{Path: path, Args: append(append([]string{path}, interpreter[1:]...), argv...), Dir: dir}, nil
}

func interpreterFor(file string) []string { return interpreters[strings.ToLower(filepath.Ext(file))] }

// starter is Starter, except that a 2017 entry's punter comes first.
func (b *Bot) starter() (string, error) {
	if path := filepath.Join(b.Path, "punter"); b.Dialect == ICFP && isFile(path) {
		return path, nil
	}
	return Starter(b.Path)
}

// Starter returns the file that starts a folder bot.
func Starter(dir string) (string, error) {
	for _, name := range starters {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	err := fmt.Errorf("the folder has no file called %s to start it", text.List(starters, "or"))
	if source := newestSource(dir); source != nil {
		err = fmt.Errorf("%w: it holds source code, so build that first", err)
	}
	return "", err
}
