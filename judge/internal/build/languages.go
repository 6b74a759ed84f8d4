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
	// Version is the compiler's or interpreter's, with its name where that is not the language's.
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
		// named is for a program whose version is not the language's.
		named bool
	}{
		{"Python", interpreter("python3"), "--version", false},
		{"JavaScript", interpreter("node"), "--version", true},
		{"Java", findJDK, "-version", false},
		{"C", findC, "--version", true},
		{"C++", findCPP, "--version", true},
		{"C#", findCSharp, "--version", true},
		{"Go", findGo, "version", false},
		{"Rust", findRust, "--version", false},
	} {
		tool, err := l.find(ctx)
		if err != nil {
			continue
		}
		command := exec.CommandContext(ctx, tool.program, l.ask)
		command.Dir, command.Env = "/", append(os.Environ(), offline...)
		answer, err := command.CombinedOutput()
		if err != nil {
			continue
		}
		version := string(number.Find(answer))
		if l.named {
			version = "(" + toolName(tool.program) + " " + version + ")"
		}
		found = append(found, Language{l.name, version})
	}
	return found
}
