package programs

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gavel-judge/gavel/internal/paths"
)

// Exe ends the name of a compiled program.
const Exe = ".exe"

// extensions are those of the files that Windows starts. PATHEXT also has those
// that it would open with some other program, such as .js.
var extensions = []string{".com", ".exe", ".bat", ".cmd"}

// Find returns the path of a program on PATH, or checks that a path is one's.
// Unlike exec.LookPath, it takes no notice of the working folder.
func Find(name string) (string, error) {
	var path string
	switch known := strings.TrimSuffix(strings.ToLower(name), Exe); {
	case paths.HasSeparator(name):
		path = at(name)
	case known == "python" || known == "python3":
		path = python()
	case known == "sh" || known == "bash":
		path = shell(known)
	case known == "make":
		path = first(onPath("make", "mingw32-make"))
	default:
		path = first(onPath(name))
	}
	if path == "" {
		return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
	}
	return path, nil
}

// Named returns the file that a path means as a command: bot.exe for bot, if
// there is no bot.
func Named(path string) string {
	if found := at(path); found != "" && !paths.Exists(path) {
		return found
	}
	return path
}

// at returns the program at a path that may lack its extension, or "".
func at(path string) string {
	for _, added := range append([]string{""}, extensions...) {
		if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path+added))) {
			continue
		}
		if info, err := os.Stat(path + added); err == nil && !info.IsDir() {
			return path + added
		}
	}
	return ""
}

// onPath returns all the programs on PATH with the first name, then the next.
func onPath(names ...string) (found []string) {
	for _, name := range names {
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			if path := at(filepath.Join(dir, name)); filepath.IsAbs(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

func first(found []string) string { return append(found, "")[0] }

// pythons holds what python has found for each PATH.
var pythons sync.Map

// python returns the first Python 3 that works, or "". Each is asked where it
// is: py is a launcher, and the python of a new Windows only points to the Store.
func python() string {
	find, _ := pythons.LoadOrStore(os.Getenv("PATH"), sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		for _, path := range onPath("python", "python3", "py") {
			command := exec.CommandContext(ctx, path, "-I", "-c", "import sys; sys.stdout.buffer.write(sys.executable.encode())")
			if own, err := command.Output(); err == nil && filepath.IsAbs(string(own)) {
				return string(own)
			}
		}
		return ""
	}))
	return find.(func() string)()
}

// shell returns a shell that runs on Windows itself, or "". The bash that comes
// with Windows starts WSL. Git for Windows has one, and keeps it off PATH.
func shell(name string) string {
	found := slices.DeleteFunc(onPath(name), func(path string) bool {
		return slices.Contains([]string{"system32", "windowsapps"}, strings.ToLower(filepath.Base(filepath.Dir(path))))
	})
	for _, git := range onPath("git") {
		if path := at(filepath.Join(git, "..", "..", "bin", name)); path != "" {
			found = append(found, path)
		}
	}
	return first(found)
}
