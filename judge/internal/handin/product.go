package handin

import (
	"debug/elf"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/internal/tomlfile"
)

// Product returns the command that starts what a Makefile or the like has made.
// Root is the folder that was built in, and made are the files that the build wrote.
func (r *Reading) Product(root string, made []string) ([]string, error) {
	t := newTree(root)
	if start, err := Starter(t.path(r.Dir), false); err == nil && CheckRunnable(start) == nil {
		return []string{"./" + filepath.Base(start)}, nil
	}
	programs := map[string][]string{}
	var files []string
	for _, file := range made {
		if run := t.commandFor(r.Dir, file, made); run != nil {
			programs[file], files = run, append(files, file)
		}
	}
	narrow := func(keep func(file string) bool) {
		if kept := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !keep(file) }); len(kept) > 0 {
			files = kept
		}
	}
	narrow(func(file string) bool { return !isAside(strings.TrimPrefix(file, Out+"/")) })
	narrow(func(file string) bool { return extension(file) != ".class" })
	narrow(func(file string) bool {
		return stem(file) == t.defaultRun(r) || slices.Contains(starters, path.Base(file))
	})
	slices.Sort(files)
	switch len(files) {
	case 0:
		return nil, Errorf(NoProgram, `its build made no program: name what plays in a bot.toml, with run = "…"`)
	case 1:
		return programs[files[0]], nil
	}
	if r.Method == Cargo {
		for i, file := range files {
			files[i] = path.Base(file)
		}
		return nil, Errorf(Ambiguous, "its build made several programs, %s: name one in Cargo.toml, with a line such as default-run = %q", listed(files), files[0])
	}
	return nil, Errorf(Ambiguous, "its build made several programs, %s: add a bot.toml with build = %q and a line such as run = %q",
		listed(files), text.Clip(r.Build, 80), strings.Join(programs[files[0]], " "))
}

// commandFor returns how a file that a build made is run in dir, or nil if it is no program.
func (t *tree) commandFor(dir, file string, made []string) []string {
	switch full := t.path(file); {
	case !t.has(file):
	case extension(file) == ".jar" && hasMainClass(full):
		return []string{relative(dir, file)}
	case extension(file) == ".exe" && strings.HasPrefix(head(full), "MZ"):
		return append(slices.Clone(exeRuntime), relative(dir, file))
	case extension(file) == ".class":
		return t.javaCommand(dir, file)
	case isBinary(full) && CheckRunnable(full) == nil:
		return []string{relative(dir, file)}
	case strings.HasPrefix(head(full), "#!") && !slices.ContainsFunc(made, func(other string) bool { return strings.HasPrefix(head(t.path(other)), elf.ELFMAG) }):
		return []string{relative(dir, file)}
	}
	return nil
}

// javaCommand returns how a class file is run, if its source has a main method.
func (t *tree) javaCommand(dir, class string) []string {
	if t.files == nil && t.list(true) != nil {
		return nil
	}
	source := t.nearest(class, stem(class), func(file string) bool { return extension(file) == ".java" && t.hasMain(file) })
	if source == "" {
		return nil
	}
	name, top := stem(class), path.Dir(class)
	if pkg := javaPackage().FindStringSubmatch(t.code(source)); pkg != nil {
		name, top = pkg[1]+"."+name, path.Join(top, strings.Repeat("../", strings.Count(pkg[1], ".")+1))
	}
	return []string{"java", "-cp", relative(dir, top), name}
}

// defaultRun returns the program that a Cargo.toml prefers, or "".
func (t *tree) defaultRun(r *Reading) string {
	doc, err := tomlfile.Parse([]byte(t.text(path.Join(r.Dir, "Cargo.toml"))))
	if err != nil {
		return ""
	}
	pkg, _ := doc.Root["package"].(map[string]any)
	name, _ := pkg["default-run"].(string)
	return name
}
