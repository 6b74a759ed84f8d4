package handin

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// The limits on what is searched for a program.
const (
	maxFiles  = 100_000
	maxSource = 8 << 20
)

var (
	// clutter is what tools leave in a folder, and no build or program needs.
	clutter = []string{"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".idea", ".vscode", ".vs", ".gradle", Out}
	// outputFolders hold what an earlier build made.
	outputFolders = []string{"bin", "obj", "build", "out", "target", "dist", "debug", "release", "classes", "x64"}
	// sideFolders hold tests, and other people's code.
	sideFolders = []string{"test", "tests", "testdata", "__tests__", "vendor", "third_party", "node_modules", "venv", "site-packages"}
	// paperExtensions are those of reports, and of an IDE's files.
	paperExtensions = []string{
		".md", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".xlsx", ".tex", ".html", ".png", ".jpg", ".jpeg", ".gif", ".iml",
	}
)

// IsClutter reports whether a file or folder of that name is left by an
// archiver, an editor or gavel itself.
func IsClutter(name string) bool {
	return paths.IsLeftOut(name) || slices.Contains(clutter, name) || strings.HasPrefix(name, "._")
}

func isPaper(file string) bool {
	name := strings.ToLower(stem(file))
	return slices.Contains(paperExtensions, extension(file)) || name == "readme" || name == "license" || name == "licence"
}

func isHidden(file string) bool { return file[0] == '.' || strings.Contains(file, "/.") }

// inFolder reports whether a file is below a folder with one of the names.
func inFolder(file string, names []string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), func(name string) bool { return slices.Contains(names, name) })
}

func isOutput(file string) bool {
	return inFolder(file, outputFolders) || strings.Contains(file, "cmake-build-")
}

// isAside reports whether a file is hidden, a test, or not the author's.
func isAside(file string) bool {
	name := stem(file)
	lower := strings.ToLower(name)
	return isHidden(file) || inFolder(file, sideFolders) || lower == "test" || lower == "tests" || strings.HasPrefix(lower, "test_") ||
		slices.ContainsFunc([]string{"_test", "_tests", ".test", ".spec", "Test", "Tests"}, func(end string) bool { return strings.HasSuffix(name, end) })
}

// below reports whether a file is somewhere in the folder dir.
func below(file, dir string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") }

// A tree is a hand-in's ordinary files, which it reads when they are first
// wanted. Links are left out: they could bring any file on the machine into a
// compiler's messages.
type tree struct {
	root string
	// files are relative to root.
	files []string
	// named holds the files by their names without the extension.
	named  map[string][]string
	texts  map[string]string
	direct map[string][]string
	// punter is set for a 2017 entry.
	punter bool
}

func newTree(root string) *tree {
	return &tree{root: root, named: map[string][]string{}, texts: map[string]string{}, direct: map[string][]string{}}
}

// list finds the files in root and, if deep, those in its folders.
func (t *tree) list(deep bool) error {
	t.files, t.named = nil, map[string][]string{}
	count := 0
	return fs.WalkDir(os.DirFS(t.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch count++; {
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", t.path(name), text.Cause(err))
		case count > maxFiles:
			return fmt.Errorf("it has more than the limit of %s files to search for a program: give the program's own folder", text.Number(maxFiles))
		case name != "." && entry.IsDir() && (!deep || IsClutter(entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && !IsClutter(entry.Name()):
			t.files, t.named[stem(name)] = append(t.files, name), append(t.named[stem(name)], name)
		}
		return nil
	})
}

func (t *tree) path(file string) string { return filepath.Join(t.root, file) }

// has reports whether a path leads, without links, to an ordinary file in the tree.
func (t *tree) has(file string) bool {
	return filepath.IsLocal(file) && isFile(t.path(file)) && t.isPlain(file)
}

// isPlain reports whether a local path has only folders and ordinary files in it.
func (t *tree) isPlain(file string) bool {
	for part := path.Clean(file); part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(t.path(part)); err != nil || info.Mode().Type()&^fs.ModeDir != 0 {
			return false
		}
	}
	return true
}

// text returns a file as UTF-8 with LF endings, or "" if it cannot be read.
func (t *tree) text(file string) string {
	content, known := t.texts[file]
	if !known {
		data, _ := text.ReadFile(t.path(file), maxSource) // Copying it will say what is wrong.
		content = strings.ReplaceAll(string(data), "\r\n", "\n")
		t.texts[file] = content
	}
	return content
}

// head returns a file's first bytes.
func head(file string) string { return firstBytes(file, 8) }

func firstBytes(file string, n int64) string {
	if !isFile(file) {
		return ""
	}
	f, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, n)) // A short file is judged by what there is.
	return string(data)
}

func (t *tree) where(keep func(file string) bool) (files []string) {
	for _, file := range t.files {
		if keep(file) {
			files = append(files, file)
		}
	}
	return files
}

// inner returns the deepest folder that holds all but the paperwork.
func (t *tree) inner() string {
	files := t.where(func(file string) bool { return !isPaper(file) && !isHidden(file) })
	if len(files) == 0 {
		return "."
	}
	dir := path.Dir(files[0])
	for _, file := range files {
		for !below(file, dir) {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// relative returns the path from the folder dir to a file, as a command has it.
func relative(dir, file string) string {
	rel, _ := filepath.Rel(dir, file) // Both start from the root.
	return "./" + filepath.ToSlash(rel)
}
