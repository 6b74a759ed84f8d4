package handin

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/internal/text"
)

var (
	javaPackage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*package\s+([\w.]+)\s*;`) })
	javaPublic  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^public\s+(?:final\s+)?class\s+([\pL\d_$]+)`)
	})
	javaClass = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bclass\s+([\pL\d_$]+)`) })
)

// ReadFile reads a lone source file. Its hand-in is the file and the source
// beside it that it needs, and not the rest of its folder.
func ReadFile(file string) (*Reading, error) {
	// A link that the user names is followed, as for any other bot.
	file, err := filepath.EvalSymlinks(file)
	if err != nil {
		return nil, text.Cause(err)
	}
	t, name := newTree(filepath.Dir(file)), filepath.Base(file)
	module := extension(name) == ".go" && t.has("go.mod")
	if err := t.list(module); err != nil {
		return nil, err
	}
	main, err := t.mainFor(name)
	if err != nil {
		return nil, err
	}
	r := t.source(main, ".", false)
	if r.Only = t.closure(main); module {
		r.Only = append(r.Only, t.where(func(file string) bool {
			library := path.Dir(file) != "." && extension(file) == ".go" && !isAside(file) && !t.inGoCommand(file)
			return library || file == "go.mod" || file == "go.sum" || below(file, "vendor")
		})...)
	}
	// This is the order in which a walk of the folder meets them.
	slices.SortFunc(r.Only, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	return r, nil
}

// IsHelper reports whether a file is source code that is no bot by itself: a
// header, a file that a program beside it uses, or Java that reads no input.
func IsHelper(file string) bool {
	t, name := newTree(filepath.Dir(file)), filepath.Base(file)
	if isHeader(name) || !IsSource(file) || t.list(false) != nil {
		return isHeader(name)
	}
	if extension(name) == ".java" {
		files := t.closure(name)
		forCourse := slices.ContainsFunc(files, func(file string) bool { return strings.Contains(t.text(file), "VoronoiGraph") })
		return !t.hasMain(name) || !t.readsInput(files) || forCourse
	}
	return !t.hasMain(name) && len(t.mainsUsing(name)) > 0
}

func (t *tree) mainsUsing(file string) []string {
	return t.where(func(main string) bool {
		return languageOf(main) == languageOf(file) && !isAside(main) && t.hasMain(main) && slices.Contains(t.closure(main), file)
	})
}

// mainFor returns the main file of the program that a source file is part of.
func (t *tree) mainFor(file string) (string, error) {
	if t.hasMain(file) {
		return file, nil
	}
	switch mains := t.mainsUsing(file); len(mains) {
	case 0:
		return "", Errorf(NoProgram, "it has no main function, and no program beside it uses it: give the main file, or the whole folder")
	case 1:
		return mains[0], nil
	default:
		return "", Errorf(Ambiguous, "it has no main function, and is part of several programs, %s: give one of those files", listed(mains))
	}
}

// source returns the reading that compiles a main file, and runs it in dir. With
// whole, the folder is one project, so source that the main file does not name counts too.
func (t *tree) source(main, dir string, whole bool) *Reading {
	r := &Reading{Root: t.root, Dir: dir, Method: languageOf(main).method, Main: main}
	files := t.closure(main)
	if whole && r.Method != Go && r.Method != Rust {
		files = t.closure(append(files, t.companions(files)...)...)
	}
	switch r.Method {
	case C:
		t.planC(r, files)
	case Java:
		t.planJava(r, files)
	case CSharp:
		r.Sources = files
	case Go:
		t.planGo(r, files)
	}
	return r
}

// companions returns the source that belongs with a program without being named
// by it, such as the definitions for a header of another name.
func (t *tree) companions(files []string) []string {
	main, l := files[0], languageOf(files[0])
	var others []string
	for _, file := range t.files {
		if file != main && languageOf(file) == l && !isAside(file) && t.hasMain(file) {
			others = append(others, t.closure(file)...)
		}
	}
	return t.where(func(file string) bool {
		if languageOf(file) != l || isHeader(file) || isAside(file) || isOutput(file) || t.hasMain(file) ||
			slices.Contains(files, file) || slices.Contains(others, file) ||
			slices.ContainsFunc(t.named[stem(file)], func(twin string) bool { return !isHeader(twin) && slices.Contains(files, twin) }) {
			return false
		}
		switch l.method {
		case Java:
			// Only a class that is tucked into another's file needs finding.
			return path.Dir(file) == path.Dir(main) && t.declaresUsedClass(file, files)
		case C:
			return path.Dir(file) == path.Dir(main) || slices.ContainsFunc(t.uses(file), func(header string) bool { return slices.Contains(files, header) })
		}
		return below(file, path.Dir(main))
	})
}

func (t *tree) declaresUsedClass(file string, users []string) bool {
	return slices.ContainsFunc(javaClass().FindAllStringSubmatch(t.code(file), -1), func(class []string) bool {
		return slices.ContainsFunc(users, func(user string) bool { return strings.Contains(t.code(user), class[1]) }) &&
			!slices.ContainsFunc(users, func(user string) bool { return strings.Contains(t.code(user), class[0]) })
	})
}

func (t *tree) planC(r *Reading, files []string) {
	// A file that another includes must not be compiled again by itself.
	included := map[string]bool{}
	for _, file := range files {
		for _, match := range languageOf(r.Main).refers.FindAllStringSubmatch(t.code(file), -1) {
			included[path.Base(match[1])] = true
			for _, used := range t.uses(file) {
				if dir, found := strings.CutSuffix("./"+used, "/"+match[1]); found && path.Clean(dir) != path.Dir(file) {
					r.Search = append(r.Search, path.Clean(dir))
				} else if found && strings.HasSuffix(match[0], ">") {
					r.Search = append(r.Search, path.Dir(file))
				}
			}
		}
	}
	slices.Sort(r.Search)
	r.Search = slices.Compact(r.Search)
	r.Sources = slices.DeleteFunc(files, func(file string) bool {
		return file != r.Main && (!slices.Contains(compiled, extension(file)) || included[path.Base(file)])
	})
}

func (t *tree) planJava(r *Reading, files []string) {
	code := t.code(r.Main)
	r.Sources, r.Class = files, stem(r.Main)
	if public := javaPublic().FindStringSubmatch(code); public != nil && public[1] != r.Class {
		// A course's platform renames files, and Java wants a public class in a file of its name.
		r.Class, r.Sources[0] = public[1], path.Join(Out, public[1]+".java")
		r.Write = map[string]string{r.Sources[0]: t.text(r.Main)}
	} else if classes := javaClass().FindAllStringSubmatch(code[:languageOf(r.Main).main.FindStringIndex(code)[0]], -1); classes != nil &&
		!slices.ContainsFunc(classes, func(class []string) bool { return class[1] == r.Class }) {
		r.Class = classes[len(classes)-1][1]
	}
	if pkg := javaPackage().FindStringSubmatch(code); pkg != nil {
		r.Class = pkg[1] + "." + r.Class
	}
	// A jar with a main class is an earlier build of the program, and no library.
	r.Search = t.where(func(file string) bool {
		return extension(file) == ".jar" && !isOutput(file) && !isHidden(file) && (inFolder(file, []string{"lib", "libs"}) || path.Dir(file) == r.Dir && !hasMainClass(t.path(file)))
	})
}

func (t *tree) planGo(r *Reading, files []string) {
	dir := path.Dir(r.Main)
	rivals := t.where(func(file string) bool {
		return file != r.Main && path.Dir(file) == dir && extension(file) == ".go" && !t.goIgnores(file) && !slices.Contains(files, file)
	})
	// Naming the package, unlike naming its files, respects their build constraints.
	if len(rivals) > 0 || t.goIgnores(r.Main) || t.goModule(dir) == "" {
		r.Sources = files
	}
}

// goModule returns the go.mod that a folder is under, or "".
func (t *tree) goModule(dir string) string {
	for ; !t.has(path.Join(dir, "go.mod")); dir = path.Dir(dir) {
		if dir == "." {
			return ""
		}
	}
	return path.Join(dir, "go.mod")
}

func (t *tree) goIgnores(file string) bool {
	return strings.HasSuffix(file, "_test.go") || strings.Contains("\n"+t.text(file), "\n//go:build ignore")
}

func (t *tree) inGoCommand(file string) bool {
	return slices.ContainsFunc(strings.Split(t.code(file), "\n"), func(line string) bool { return strings.TrimSpace(line) == "package main" })
}

// goPackage returns the files of a main file's package, without other programs.
func (t *tree) goPackage(main string) []string {
	if !t.hasMain(main) {
		return nil
	}
	return t.where(func(file string) bool {
		return path.Dir(file) == path.Dir(main) && extension(file) == ".go" && !strings.HasSuffix(file, "_test.go") &&
			t.goIgnores(file) == t.goIgnores(main) && t.inGoCommand(file) && !t.hasMain(file)
	})
}

// listed writes at most a dozen paths as a list.
func listed(files []string) string {
	const most = 12
	var names []string
	for _, file := range files[:min(len(files), most)] {
		names = append(names, text.Shell(cmp.Or(file, ".")))
	}
	if len(files) > most {
		names = append(names, text.Number(len(files)-most)+" more")
	}
	return text.List(names, "and")
}
