package handin

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/course"
)

// ReadFolder finds the one program in a folder. If choice is not empty, it says
// what plays: a path in the folder and its arguments, or a command. For a 2017
// entry, punter is set.
func ReadFolder(root string, choice []string, punter bool) (*Reading, error) {
	t := newTree(root)
	if t.punter = punter; len(choice) > 0 {
		return t.choose(".", choice, false)
	}
	return t.folder(".")
}

// folder finds the one program in a folder of the tree.
func (t *tree) folder(dir string) (*Reading, error) {
	if dir != "." {
		r, err := ReadFolder(t.path(dir), nil, t.punter)
		if err != nil {
			return nil, err
		}
		return r.within(t.root, dir), nil
	}
	// Most folders are settled here, without a search.
	if c := t.declared("."); c != nil {
		return c.Reading, c.err
	}
	if err := t.list(true); err != nil {
		return nil, err
	}
	found := t.candidates(func(file string) bool { return !isAside(file) && !isOutput(file) })
	if !slices.ContainsFunc(found, func(c *candidate) bool { return c.err == nil }) {
		found = t.candidates(func(file string) bool { return !isHidden(file) && !inFolder(file, sideFolders) })
	}
	return t.settle(found)
}

// within returns the reading as seen from a folder that holds its own at dir.
func (r *Reading) within(root, dir string) *Reading {
	moved := *r
	moved.Root, moved.Dir, moved.Main, moved.Alone = root, path.Join(dir, r.Dir), path.Join(dir, r.Main), false
	moved.Sources, moved.Search, moved.Write = nil, nil, map[string]string{}
	for _, file := range r.Sources {
		moved.Sources = append(moved.Sources, path.Join(dir, file))
	}
	for _, file := range r.Search {
		moved.Search = append(moved.Search, path.Join(dir, file))
	}
	for file, content := range r.Write {
		moved.Write[path.Join(dir, file)] = content
	}
	return &moved
}

// A candidate is something in a folder that could be the bot.
type candidate struct {
	// Reading is nil for source, which is worked out only if it is chosen.
	*Reading
	file string
	// err is why it cannot play.
	err error
	// firm says that its author has named it as what plays, or as what builds that.
	firm bool
	// binary says that a build made it.
	binary bool
}

// declared returns what a folder's bot.toml or starter says, or nil.
func (t *tree) declared(dir string) *candidate {
	settings, settingsErr := t.settings(dir)
	if settings != nil {
		return &candidate{Reading: settings, file: path.Join(dir, settingsFile), firm: true}
	}
	start, err := Starter(t.path(dir), t.punter)
	if err != nil && (settingsErr == nil || errors.Is(settingsErr, errOtherSettings)) {
		return nil
	} else if err != nil {
		return &candidate{file: path.Join(dir, settingsFile), err: settingsErr, firm: true}
	}
	c := &candidate{file: path.Join(dir, filepath.Base(start)), firm: true}
	if c.Reading, c.err = t.ready(dir, c.file); c.err != nil && isBinary(start) {
		// It was built on its author's machine, and the source may be here too.
		if settingsErr == nil {
			return nil
		}
		c.err = settingsErr
	}
	if settingsErr != nil && !errors.Is(settingsErr, errOtherSettings) {
		c.Notice = fmt.Sprintf("warning: %s plays, because of a mistake in %v", text.Shell(start), settingsErr)
	}
	return c
}

// managed returns what a folder's run.sh, Makefile or Cargo.toml says, or nil.
func (t *tree) managed(dir string) *candidate {
	in := func(names ...string) string {
		for _, name := range names {
			if file := path.Join(dir, name); t.has(file) {
				return file
			}
		}
		return ""
	}
	hasSource := slices.ContainsFunc(t.files, func(file string) bool { return below(file, dir) && NeedsCompiler(file) })
	c := &candidate{Reading: &Reading{Root: t.root, Dir: dir}, file: in(runScripts...), firm: true}
	if c.file != "" {
		c.Reading, c.err = t.ready(dir, c.file)
	}
	manifest := in("GNUmakefile", "makefile", "Makefile")
	switch script := in(buildScripts...); {
	case manifest != "" && hasSource:
		// Files that were built on another machine look up to date, so -B rebuilds everything.
		c.Method, c.Build = Commands, "make -B"
	case c.file != "" && isBatch(script):
		c.Method, c.Build, manifest = Commands, `.\`+path.Base(script), script
	case c.file != "" && script != "":
		c.Method, c.Build, manifest = Commands, "bash "+path.Base(script), script
	case c.file != "" && hasSource:
		c.Notice = fmt.Sprintf(`%s is run as it is: if it compiles the bot, that uses up the bot's time, so move that step to build = "…" in a bot.toml`, text.Shell(t.path(c.file)))
	case c.file == "" && in("Cargo.toml") != "":
		c.Method, manifest = Cargo, in("Cargo.toml")
	case c.file == "":
		return nil
	}
	// Line endings are mended for make and sh. A batch file needs its own.
	if c.Method == Commands && !isBatch(manifest) {
		c.Write = merged(c.Write, manifest, t.text(manifest))
	}
	c.file = cmp.Or(c.file, manifest)
	c.Main = c.file
	return c
}

func merged(files map[string]string, name, content string) map[string]string {
	if files == nil {
		files = map[string]string{}
	}
	files[name] = content
	return files
}

// candidates lists what could play among the files that count.
func (t *tree) candidates(counts func(file string) bool) (found []*candidate) {
	files := t.where(counts)
	var players []string
	if slices.ContainsFunc(t.files, course.IsJava) {
		players = course.Players(t.root)
	}
	for _, player := range players {
		found = append(found, &candidate{Reading: &Reading{Root: t.root, Dir: ".", Method: Course, Main: player}, file: player, firm: true})
	}
	if len(players) > 0 && path.Dir(players[0]) == "." {
		return found
	}
	// If a folder says how it is run, no file inside it is a candidate of its own.
	claimed := map[string]bool{}
	var claims func(dir string) bool
	claims = func(dir string) bool {
		if _, known := claimed[dir]; !known {
			claimed[dir] = dir != "." && claims(path.Dir(dir))
			if !claimed[dir] {
				c := t.declared(dir)
				// Ignore a course project's scripts: they start the course's own game, not a bot.
				if c == nil && len(players) == 0 {
					c = t.managed(dir)
				}
				if claimed[dir] = c != nil; c != nil {
					found = append(found, c)
				}
			}
		}
		return claimed[dir]
	}
	inner := t.inner()
	for _, file := range files {
		if claims(path.Dir(file)) || len(players) > 0 && (languageOf(file) == nil || extension(file) == ".java") {
			continue
		}
		if c := t.program(inner, file); c != nil {
			found = append(found, c)
		}
	}
	// A bot.toml around a course project has chosen among its players.
	return slices.DeleteFunc(found, func(c *candidate) bool {
		return slices.Contains(players, c.file) && claimed[path.Dir(c.file)]
	})
}

// chores are the names of scripts that build or install a program, and are never the bot.
var chores = []string{"build", "compile", "configure", "install", "setup", "clean", "conftest", "__init__", "gradlew", "mvnw"}

// program returns the candidate that one file is, to run in dir, or nil.
func (t *tree) program(dir, file string) *candidate {
	c, full, l := &candidate{file: file}, t.path(file), languageOf(file)
	switch {
	case l != nil && l.method != Ready:
		if !t.hasMain(file) {
			return nil
		}
	case archive.IsFile(full):
		c.Reading = &Reading{Root: t.root, Dir: dir, Method: Archive, Main: file}
	case slices.Contains(chores, strings.ToLower(stem(file))) && !isBinary(full):
		return nil
	case extension(file) == ".jar" && !hasMainClass(full):
		return nil
	case IsInterpreted(file) || strings.HasPrefix(head(full), "#!") || isBinary(full) || startsBatch && isBatch(file):
		c.Reading, c.err = t.ready(dir, file)
		c.binary = isBinary(full) || extension(file) == ".jar"
	default:
		return nil
	}
	return c
}

// isBinary reports whether a file is a compiled program, for any system.
func isBinary(file string) bool {
	if slices.Contains([]string{".o", ".so", ".dll", ".dylib", ".class", ".node"}, extension(file)) || strings.Contains(filepath.Base(file), ".so.") {
		return false
	}
	start := head(file)
	return slices.ContainsFunc([]string{elf.ELFMAG, "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(magic string) bool { return strings.HasPrefix(start, magic) })
}
