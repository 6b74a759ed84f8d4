// Package bot finds the program that a BOT argument means, checks that it can
// be started, and hashes and copies it.
package bot

import (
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
	// Args is a bundled bot's name and flags, or a command's arguments.
	Args []string `json:"args,omitempty"`
	// Dir is where a command runs.
	Dir    string `json:"dir,omitempty"`
	SHA256 string `json:"sha256"`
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

// Invocation returns how to start the bot on this machine.
func (b *Bot) Invocation() (Invocation, error) {
	switch b.Kind {
	case Bundled:
		self, err := process.Self()
		return Invocation{Path: self, Args: append([]string{"gavel", "bot"}, b.Args...), Dir: "/"}, err
	case Command:
		return invoke(b.Path, b.Args, b.Dir)
	case File:
		return invoke(b.Path, nil, filepath.Dir(b.Path))
	case Folder:
		start, err := Starter(b.Path)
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

// Starter returns the file that starts a folder bot.
func Starter(dir string) (string, error) {
	for _, name := range starters {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	return "", fmt.Errorf("the folder has no file called %s to start it", text.List(starters, "or"))
}
