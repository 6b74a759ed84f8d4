package build

import (
	"context"
	"os"
	"os/exec"
	"regexp"
)

// A Language is one that this machine can build or run.
type Language struct {
	Name string
	// Version is the compiler's or interpreter's own, or "" if it does not tell.
	Version string
}

// Languages asks each compiler and interpreter that a hand-in would be given for its version.
func Languages(ctx context.Context) (found []Language) {
	interpreter := func(name string) func(context.Context) (toolchain, error) {
		return func(context.Context) (toolchain, error) { return findNative("", name) }
	}
	number := regexp.MustCompile(`\d+(\.\d+)+`)
	for _, l := range []struct {
		name string
		find func(context.Context) (toolchain, error)
		ask  string
	}{
		{"Python", interpreter("python3"), "--version"},
		{"JavaScript (Node.js)", interpreter("node"), "--version"},
		{"Java", findJDK, "-version"},
		{"C", findC, "--version"},
		{"C++", findCPP, "--version"},
		{"C#", findCSharp, "--version"},
		{"Go", findGo, "version"},
		{"Rust", findRust, "--version"},
	} {
		tool, err := l.find(ctx)
		if err != nil {
			continue
		}
		command := exec.CommandContext(ctx, tool.program, l.ask)
		command.Dir, command.Env = "/", append(os.Environ(), offline...)
		if answer, err := command.CombinedOutput(); err == nil {
			found = append(found, Language{l.name, string(number.Find(answer))})
		}
	}
	return found
}
