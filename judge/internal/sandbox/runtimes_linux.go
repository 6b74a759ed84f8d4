package sandbox

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// locationQueries make a language's interpreter print where it really is.
var locationQueries = [][]string{
	{"python", "-I", "-c", "import sys; print(sys.executable)"},
	{"pypy", "-I", "-c", "import sys; print(sys.executable)"},
	{"node", "-p", "process.execPath"},
	{"ruby", "-e", "puts RbConfig.ruby"},
	{"perl", "-e", "print $^X"},
	{"javac", "-J-XshowSettings:properties", "-version"},
	{"java", "-XshowSettings:properties", "-version"},
}

// installationMarkers tell an installation of a language from any folder with a bin in it.
var installationMarkers = []string{"pyvenv.cfg", "lib/python[0-9]*", "lib/pypy*", "lib/modules", "lib/rt.jar", "jre/lib", "lib/node_modules", "lib/ruby", "lib/perl5"}

// installationParts are the parts of an installation that its programs need.
var installationParts = []string{"bin", "lib", "lib64", "conf", "jre", "release", "pyvenv.cfg"}

// shims remembers the interpreter behind each shim, since asking is slow.
var shims sync.Map

// showProgram shows what it takes to run a program, and returns the path to
// run it by.
func (v *view) showProgram(path string, own bool) (string, error) {
	if !own {
		var err error
		if path, err = v.showRuntime(path); err != nil {
			return "", err
		}
	}
	// A bot writes its own #! line, so that brings in only what is on PATH.
	interpreter := interpreterOf(path)
	names := []string{interpreter}
	if strings.HasSuffix(interpreter, "sh") {
		names = append(names, "python3", "node", "java", "dotnet")
	} else if needsDotnet(path) {
		names = append(names, "dotnet")
	}
	for _, name := range names {
		if found, err := exec.LookPath(name); err == nil && onPath(found) && !isUsersScript(found) {
			// Naming a broken shim must fail the bot, when it starts, and not the judge.
			_, _ = v.showRuntime(found)
		}
	}
	return path, nil
}

// isUsersScript tells a script such as ~/bin/deploy, which may hold secrets, from
// a runtime. A bot can name one in its #! line without being run by it.
func isUsersScript(path string) bool {
	prefix, mixed := installationOf(path)
	return interpreterOf(path) != "" && !isSystem(path) && locationQueryFor(path) == nil && (prefix == "" || mixed)
}

// showRuntime shows an interpreter that the judge's user chose, with its
// libraries, and returns the path to run it by.
func (v *view) showRuntime(path string) (string, error) {
	behind, err := behindShim(path)
	if err != nil {
		return "", err
	}
	if behind != path {
		v.link(path, behind)
	}
	if onPath(path) {
		v.addToPath(filepath.Dir(behind))
	}
	const maxLinks = 40
	for hop, n := behind, 0; n < maxLinks; n++ {
		v.showInstallation(hop)
		dir, err := filepath.EvalSymlinks(filepath.Dir(hop))
		if err != nil {
			break
		}
		v.showInstallation(filepath.Join(dir, filepath.Base(hop)))
		target, err := os.Readlink(hop)
		if err != nil {
			v.show(hop)
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		v.link(hop, target)
		hop = target
	}
	return behind, nil
}

// installationOf returns the installation that a program is part of, or "". It
// is mixed if much else is installed there too.
func installationOf(program string) (prefix string, mixed bool) {
	bin := filepath.Dir(program)
	prefix = filepath.Dir(bin)
	if filepath.Base(bin) != "bin" || isSystem(bin) || !slices.ContainsFunc(installationMarkers, func(l string) bool { return len(glob(prefix, l)) > 0 }) {
		return "", false
	}
	home, _ := os.UserHomeDir()
	return prefix, within(home, prefix) || filepath.Base(prefix) == ".local"
}

// showInstallation shows the installation that a program is part of, if any.
func (v *view) showInstallation(program string) {
	v.showDotnet(program)
	prefix, mixed := installationOf(program)
	if prefix == "" {
		return
	}
	parts := installationParts
	if mixed {
		parts = []string{"lib/python[0-9]*", "lib/libpython*", "lib/ruby", "lib/perl5"}
	}
	for _, part := range parts {
		for _, path := range glob(prefix, part) {
			v.show(path)
		}
	}
}

// locationQueryFor returns the arguments that make an interpreter print where it is,
// or nil if its name is not that of a known language.
func locationQueryFor(path string) []string {
	for _, q := range locationQueries {
		if strings.TrimRight(filepath.Base(path), "0123456789.") == q[0] {
			return q[1:]
		}
	}
	return nil
}

// behindShim returns the interpreter that a version manager's shim stands
// for. The shim itself would need its manager's folder and the user's home.
func behindShim(path string) (string, error) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	query := locationQueryFor(path)
	if query == nil || !onPath(path) || filepath.Base(dir) != "shims" && !strings.HasSuffix(dir, "/.volta/bin") {
		return path, nil
	}
	if known, ok := shims.Load(path); ok {
		return known.(string), nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, path, query...).CombinedOutput()
	for line := range strings.Lines(string(output)) {
		line = strings.TrimSpace(line)
		if home, ok := strings.CutPrefix(line, "java.home = "); ok {
			line = filepath.Join(home, "bin", name)
		}
		if err == nil && filepath.IsAbs(line) && unix.Access(line, unix.X_OK) == nil {
			shims.Store(path, line)
			return line, nil
		}
	}
	return "", fmt.Errorf("%s does not say which interpreter it stands for (it printed %.200q): put the interpreter's own folder first on PATH", path, bytes.TrimSpace(output))
}

// interpreterOf returns the program that a script's #! line names, or "".
func interpreterOf(path string) string {
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer f.Close()
	head := make([]byte, 256)
	n, _ := io.ReadFull(f, head) // A short file is judged by what there is.
	return parseInterpreter(string(head[:n]))
}

func parseInterpreter(head string) string {
	line, _, _ := strings.Cut(head, "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	for i, word := range strings.Fields(line) {
		if isScript && (i > 0 || filepath.Base(word) != "env") && word[0] != '-' && !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}

// onPath reports whether a program is directly in a folder of PATH.
func onPath(program string) bool {
	return filepath.IsAbs(program) && program == filepath.Clean(program) &&
		slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return filepath.Clean(dir) == filepath.Dir(program) })
}

// glob matches a pattern within a folder, whose own name may hold anything.
func glob(dir, pattern string) []string {
	quoted := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace(dir)
	paths, _ := filepath.Glob(filepath.Join(quoted, pattern)) // The patterns are sound.
	return paths
}
