package bot

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// maxScriptBytes is the largest file that is searched for the names of others.
const maxScriptBytes = 4 << 20

// Gather makes a bot self-contained, so that a copy of it plays as it does now,
// whatever is edited later. A command, or a script that names files beside it,
// becomes a folder in dir with all those files. Any other bot is returned as it is,
// as is a command that runs an installed program on no file.
func (b *Bot) Gather(dir string) (Bot, error) {
	files, words := b.namedFiles()
	if len(files) == 0 || b.Kind == File && len(files) == 1 {
		return *b, nil
	}
	home := filepath.Join(dir, text.Slug(b.Name))
	if err := os.MkdirAll(home, 0o755); err != nil {
		return Bot{}, err
	}
	for _, path := range files {
		if err := copyNamed(path, filepath.Join(home, filepath.Base(path))); err != nil {
			return Bot{}, err
		}
	}
	gathered := Bot{Name: b.Name, Kind: Folder, Dialect: b.Dialect, Path: home, Args: words}
	if _, err := gathered.read(); err != nil {
		return Bot{}, err
	}
	var err error
	gathered.SHA256, err = gathered.Hash()
	return gathered, err
}

func copyNamed(from, to string) error {
	from, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	} else if info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	return copyEntry(from, to, info)
}

// namedFiles returns a script's or a command's files, which have different base
// names, and the words that start it in a folder that holds them.
func (b *Bot) namedFiles() (files, words []string) {
	add := func(path string) bool {
		at := slices.IndexFunc(files, func(other string) bool { return filepath.Base(other) == filepath.Base(path) })
		if at < 0 {
			files = append(files, path)
		}
		return at < 0 || files[at] == path
	}
	switch {
	case b.Dialect == Course, b.Kind != File && b.Kind != Command, b.Kind == File && (b.Stored || handin.IsSource(b.Path)):
		return nil, nil
	case b.Kind == File || b.Script == "" && !isOnPath(b.Path):
		add(b.Path)
		words = []string{"./" + filepath.Base(b.Path)}
	case isOnPath(b.Path):
		words = []string{strings.TrimSuffix(filepath.Base(b.Path), programs.Exe)}
	default:
		words = []string{b.Path} // such as the interpreter of a virtual environment
	}
	for _, arg := range b.Args {
		flag, value, _ := strings.Cut(arg, "=")
		if path := paths.Within(b.Dir, arg); isFile(path) && add(path) {
			arg = filepath.Base(path)
		} else if path := paths.Within(b.Dir, value); isFile(path) && add(path) {
			arg = flag + "=" + filepath.Base(path)
		}
		words = append(words, arg)
	}
	for at := 0; at < len(files); at++ {
		if at == 0 || handin.IsInterpreted(files[at]) {
			for _, path := range neighboursNamedIn(files[at]) {
				add(path)
			}
		}
	}
	return files, words
}

// isOnPath reports whether a program is the one that PATH gives for its name.
func isOnPath(program string) bool {
	found, ok := findProgram(filepath.Base(program), "/")
	return ok && found == program
}

// neighboursNamedIn returns the files beside a script whose names it holds, and
// the modules and Python packages there that it may import.
func neighboursNamedIn(script string) (found []string) {
	code, err := text.ReadFile(script, maxScriptBytes)
	if err != nil || slices.Contains(code, 0) {
		return nil
	}
	named := map[string]bool{}
	for _, word := range regexp.MustCompile(`[\w.-]+`).FindAllString(string(code), -1) {
		module, _, _ := strings.Cut(word, ".")
		named[word], named[module+filepath.Ext(script)], named[module+"/"] = true, true, true
	}
	entries, _ := os.ReadDir(filepath.Dir(script)) // If this fails, the script could not list them either.
	for _, e := range entries {
		path := filepath.Join(filepath.Dir(script), e.Name())
		if named[e.Name()] && isFile(path) || named[e.Name()+"/"] && paths.Exists(filepath.Join(path, "__init__.py")) {
			found = append(found, path)
		}
	}
	return found
}
