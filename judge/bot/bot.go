// Package bot finds the program that a BOT argument means, checks that it can
// be started, builds it if it is source, and hashes and copies it.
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
	// Args is a bundled bot's name and flags, or a command's arguments. For a
	// folder it is empty, or says what plays: a path in the folder, such as that
	// of a course class, or a command that runs there.
	Args []string `json:"args,omitempty"`
	// Dir is where a command runs. A file runs there too if it is set, and
	// otherwise in its own folder.
	Dir    string `json:"dir,omitempty"`
	SHA256 string `json:"sha256"`
	// Notice is "", or a sentence about how the spec was read that the user should see.
	Notice string `json:"-"`
	// Stored says that Path is a copy that must keep its hash. Once it is built,
	// the bot plays from a working copy, in which it may write.
	Stored bool `json:"-"`

	built *built // nil until Build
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
	// Files are the bot's own files and folders, which the sandbox shows it.
	Files []string
}

// ErrNotBuilt is Invocation's error for source code that Build has not built.
var ErrNotBuilt = errors.New("it cannot be started until it is compiled")

// Invocation returns how to start the bot on this machine.
func (b *Bot) Invocation() (run Invocation, err error) {
	switch {
	case b.built != nil:
		return Invocation(b.built.Program), nil
	case b.Dialect == Course:
		return run, ErrNotBuilt
	case b.Kind == Bundled:
		self, err := process.Self()
		return Invocation{Path: self, Args: append([]string{"gavel", "bot"}, b.Args...), Dir: "/"}, err
	case b.Kind == Command:
		run, err = invoke(b.Path, b.Args, b.Dir)
	case b.Kind == File:
		run, err = invoke(b.Path, nil, cmp.Or(b.Dir, filepath.Dir(b.Path)))
	case b.Kind == Folder && len(b.Args) > 0:
		program, _ := findProgram(b.Args[0], b.Path)
		run, err = invoke(program, b.Args[1:], b.Path)
	case b.Kind == Folder:
		var start string
		if start, err = b.starter(); err == nil {
			run, err = invoke(start, nil, b.Path)
		}
	default:
		return run, fmt.Errorf("there is no kind of bot called %q", b.Kind)
	}
	// A command's program may be an interpreter, which the sandbox sees to.
	if b.Kind != Command || b.Path != run.Path {
		run.Files = []string{b.Path}
	}
	if b.Script != "" {
		run.Files = append(run.Files, b.Script)
	}
	return run, err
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
