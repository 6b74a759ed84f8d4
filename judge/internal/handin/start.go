package handin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/launch"
)

// interpreters run files by their extension.
var interpreters = map[string][]string{
	".py":  {"python3", "-u"},
	".js":  {"node"},
	".mjs": {"node"},
	".cjs": {"node"},
	".jar": {"java", "-jar"},
}

// packages are Debian's for the programs that a hand-in may need.
var packages = map[string]string{
	"python3": "python3", "node": "nodejs", "java": "default-jre-headless", "javac": "default-jdk-headless",
	"cc": "gcc", "gcc": "gcc", "c++": "g++", "g++": "g++", "make": "make", "cmake": "cmake", "go": "golang-go",
	"rustc": "rustc", "cargo": "cargo", "mcs": "mono-mcs", "mono": "mono-runtime",
}

// Tool finds a program on PATH. If it is missing, the error says that what needs it.
func Tool(name, what string) (string, error) {
	path, err := programs.Find(name)
	if err == nil {
		return path, nil
	}
	return "", Errorf(MissingTool, "%s needs %s, which is not installed or not on PATH: %s", what, text.Line(name), howToInstall(name))
}

// IsInterpreted reports whether a file is run by the interpreter for its extension.
func IsInterpreted(file string) bool { return interpreters[extension(file)] != nil }

// Invoke says how to start a file, through its interpreter if it has one.
func Invoke(file string, args []string, dir string) (launch.Program, error) {
	file = programs.Named(file)
	argv := append([]string{file}, args...)
	interpreter, what := interpreters[extension(file)], "a "+filepath.Ext(file)+" file"
	if interpreter == nil {
		interpreter, what = scriptInterpreter(file), "its #! line"
	}
	if interpreter == nil {
		return launch.Program{Path: file, Args: argv, Dir: dir}, nil
	}
	path, err := Tool(interpreter[0], what)
	return launch.Program{Path: path, Args: append(append([]string{path}, interpreter[1:]...), argv...), Dir: dir}, err
}

// Start says how to start a Reading's Run in the folder dir of root. Its first
// word is a file if it has a slash, and otherwise a program on PATH.
func Start(root, dir string, run []string) (program launch.Program, err error) {
	file := run[0]
	if dir = filepath.Join(root, dir); !paths.HasSeparator(file) {
		file, err = Tool(file, "it")
	} else if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	if err == nil {
		program, err = Invoke(file, run[1:], dir)
	}
	program.Files = []string{root}
	return program, err
}

// Starter returns the file that starts a folder, by its name. For a 2017 entry,
// punter comes first.
func Starter(dir string, punter bool) (string, error) {
	if path := filepath.Join(dir, "punter"); punter && isFile(path) {
		return path, nil
	}
	for _, name := range starters {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	return "", fmt.Errorf("the folder has no file called %s to start it", text.List(starters, "or"))
}

// ErrNeedsShell is Split's error for a command with a pipe or the like.
var ErrNeedsShell = errors.New("a command runs without a shell, so it cannot use | ; & < or >: put it in a script")

// Split splits a command into at least one word.
func Split(command string) ([]string, error) {
	parser := &shellwords.Parser{}
	words, err := splitWith(parser, command)
	switch {
	case err != nil || len(words) == 0:
		return nil, errors.New("no such file, and as a command it has an unmatched quote or bracket")
	case parser.Position >= 0:
		return nil, ErrNeedsShell
	}
	return words, nil
}

func extension(file string) string { return strings.ToLower(filepath.Ext(file)) }

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
