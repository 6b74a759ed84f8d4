package handin

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/internal/tomlfile"
	"github.com/gavel-judge/gavel/judge/internal/course"
	"github.com/gavel-judge/gavel/judge/internal/script"
)

// settingsFile says how a hand-in is built and run.
const settingsFile = "bot.toml"

// runtimes are started directly, so that the sandbox shows them wherever they
// are installed. A hand-in may name no other program that is not the system's.
var runtimes = []string{"python", "pypy", "node", "java", "mono", "dotnet", "ruby", "perl"}

// settings reads the bot.toml in dir. It returns nil if there is none.
func (t *tree) settings(dir string) (*Reading, error) {
	file := path.Join(dir, settingsFile)
	if !t.has(file) {
		return nil, nil
	}
	build, run, err := readSettings(t.path(file))
	var r *Reading
	switch {
	case err != nil:
	case run == "":
		r = &Reading{Root: t.root, Dir: dir, Method: Commands, Build: build}
	default:
		if r, err = t.command(dir, run, build); err != nil {
			err = fmt.Errorf("run: %w", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("its %s: %w", text.Shell(file), err)
	}
	if r.Main == "" {
		r.Main = file
	}
	r.Notice = ""
	return r, nil
}

// errOtherSettings says that a bot.toml may be the bot's own, and not meant for gavel.
var errOtherSettings = errors.New(`it has neither "run" nor "build": add a line such as run = "python3 main.py"`)

func readSettings(file string) (build, run string, err error) {
	data, err := text.ReadFile(file, 1<<20)
	if err != nil {
		return "", "", err
	}
	doc, err := tomlfile.Parse(data)
	if err != nil {
		return "", "", err
	}
	if doc.Root["build"] == nil && doc.Root["run"] == nil {
		return "", "", errOtherSettings
	}
	for _, key := range slices.Sorted(maps.Keys(doc.Root)) {
		value, isText := doc.Root[key].(string)
		switch value = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n")); {
		case key != "build" && key != "run":
			return "", "", doc.At(fmt.Errorf("there is no key %q: the keys are build and run", key), key)
		case !isText || strings.ContainsRune(value, 0) || key == "run" && value == "":
			return "", "", doc.At(fmt.Errorf(`%s must be a command in quotes, as in build = "make" and run = "./player --fast"`, key), key)
		case key == "build":
			build = value
		default:
			run = value
		}
	}
	if build == "" && run == "" {
		err = errOtherSettings
	}
	return build, run, err
}

// command reads a command that plays in dir, after build if there is one.
func (t *tree) command(dir, run, build string) (*Reading, error) {
	words, err := Split(run)
	if t.has(path.Join(dir, run)) {
		words, err = []string{run}, nil
	}
	var r *Reading
	switch {
	case errors.Is(err, ErrNeedsShell) || err == nil && (strings.Contains(words[0], "=") || len(words) > 1 && strings.ContainsAny(run, "$\n")):
		r, err = t.script(dir, script.Of(run)), nil
	case err != nil:
		err = errors.New("it has an unmatched quote or bracket")
	default:
		r, err = t.choose(dir, words, build != "")
	}
	if err == nil && build != "" {
		r.Method, r.Build = Commands, build
	}
	return r, err
}

// script returns the reading that starts a script of gavel's own.
func (t *tree) script(dir, content string) *Reading {
	file := path.Join(Out, "run"+script.Ext)
	return &Reading{Root: t.root, Dir: dir, Run: []string{relative(dir, file)}, Write: map[string]string{file: content}}
}

// choose reads the words that say what plays: a file or folder in dir with its
// arguments, or a command. If built, a build will have run first.
func (t *tree) choose(dir string, words []string, built bool) (*Reading, error) {
	first := filepath.ToSlash(words[0])
	file := path.Join(dir, first)
	local := !filepath.IsAbs(first) && !path.IsAbs(first) && filepath.IsLocal(file)
	if local && !built {
		file += strings.TrimPrefix(programs.Named(t.path(file)), t.path(file))
	}
	info, err := os.Stat(t.path(file))
	switch {
	case local && err == nil && (!built || !info.IsDir() && !IsSource(t.path(file))):
		return t.chooseFile(dir, file, words[1:], built)
	case local && built && (strings.Contains(first, "/") || !onPath(first) && packages[first] == "" && !isRuntime(first)):
		return &Reading{Root: t.root, Dir: dir, Run: append([]string{relative(dir, file)}, words[1:]...)}, nil
	case !filepath.IsAbs(first) && (strings.Contains(first, "/") || languageOf(first) != nil || IsInterpreted(first)):
		return nil, Errorf(NoProgram, "there is no file %s in the folder", text.Shell(first))
	}
	return t.installed(dir, words, built)
}

// installed reads a command whose program is not the hand-in's own.
func (t *tree) installed(dir string, words []string, built bool) (*Reading, error) {
	first := words[0]
	if (first == "python" || first == "py") && !onPath(first) {
		first = "python3"
	}
	if _, err := Tool(first, "it"); err != nil {
		return nil, err
	}
	for _, arg := range words[1:] {
		if !built && IsInterpreted(arg) && filepath.IsLocal(arg) && arg[0] != '-' && !strings.ContainsAny(arg, ":*") && !isFile(t.path(path.Join(dir, arg))) {
			return nil, Errorf(NoProgram, "there is no file %s in the folder", text.Shell(arg))
		}
	}
	if !isRuntime(first) {
		return t.script(dir, script.Starting("", words)), nil
	}
	run := []string{first}
	if strings.HasPrefix(first, "py") {
		run = append(run, "-u")
	}
	return &Reading{Root: t.root, Dir: dir, Run: append(run, words[1:]...)}, nil
}

func isRuntime(name string) bool {
	return slices.Contains(runtimes, strings.TrimRight(name, "0123456789."))
}

func onPath(name string) bool {
	_, err := Tool(name, "")
	return err == nil
}

// chooseFile reads a file or folder that has been named, to run in dir.
func (t *tree) chooseFile(dir, file string, args []string, built bool) (r *Reading, err error) {
	switch full := t.path(file); {
	case !t.isPlain(file) && (!isFile(full) || IsSource(full) || course.IsJava(full)):
		err = fmt.Errorf("%s is a link or a special file: put a copy in its place", text.Shell(file))
	case !isFile(full) && (file == dir || !below(file, dir)):
		err = errors.New("it names the folder itself: name a file in it, or a command")
	case !isFile(full):
		r, err = t.folder(file)
	case course.IsPlayer(full):
		r = &Reading{Root: t.root, Dir: dir, Method: Course, Main: file}
	case IsSource(full):
		if err = t.list(true); err == nil {
			file, err = t.mainFor(file)
		}
		if err == nil {
			r = t.source(file, dir, true)
		}
	default:
		if r, err = t.ready(dir, file); built && err != nil {
			// The build may replace what is left of an earlier one.
			r, err = &Reading{Root: t.root, Dir: dir, Run: []string{relative(dir, file)}}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if r.Run != nil {
		r.Run = append(r.Run, args...)
	} else {
		r.Args = args
	}
	return r, nil
}

// ready returns the reading that starts a file as it is. A shell script that
// was saved on Windows, or has lost its run bit, is mended in a copy.
func (t *tree) ready(dir, file string) (*Reading, error) {
	r := &Reading{Root: t.root, Dir: dir, Main: file, Run: []string{relative(dir, file)}}
	err := CheckRunnable(t.path(file))
	if err != nil && extension(file) == ".sh" && t.has(file) && t.text(file) != "" {
		script := t.text(file)
		if !strings.HasPrefix(script, "#!") {
			script = "#!/usr/bin/env bash\n" + script
		}
		r.Write, err = map[string]string{file: script}, checkScript([]byte(script))
	}
	if err != nil {
		err = fmt.Errorf("its %s: %w", text.Line(file), err)
	}
	return r, err
}
