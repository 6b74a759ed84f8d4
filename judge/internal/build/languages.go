package build

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// A Tool is a compiler, an interpreter or another program that a hand-in may need.
type Tool struct {
	// Name is that of its language, or else its own.
	Name string
	// Program is its path, and Number its version.
	Program, Number string
	// Lack, if not nil, says why it cannot be used and how to mend that.
	Lack error
}

// An inquiry finds a tool, and asks for its version with one argument.
type inquiry struct {
	name     string
	find     func(context.Context) (toolchain, error)
	argument string
	// named is for a program whose version is not the language's.
	named bool
}

func onPath(what, name string) func(context.Context) (toolchain, error) {
	return func(context.Context) (toolchain, error) { return findNative(what, name) }
}

func languageInquiries() []inquiry {
	return []inquiry{
		{"Python", onPath("a .py file", "python3"), "--version", false},
		{"JavaScript", onPath("a .js file", "node"), "--version", true},
		{"Java", findJDK, "-version", false},
		{"C", findC, "--version", true},
		{"C++", findCPP, "--version", true},
		{"C#", findCSharp, "--version", true},
		{"Go", findGo, "version", false},
		{"Rust", findRust, "--version", false},
	}
}

func (q inquiry) ask(ctx context.Context) Tool {
	tool, err := q.find(ctx)
	if err != nil {
		return Tool{Name: q.name, Lack: err}
	}
	command := exec.CommandContext(ctx, tool.program, q.argument)
	command.Dir, command.Env = "/", append(os.Environ(), offline...)
	command.WaitDelay = time.Second // A version manager's child may outlive it, and hold the pipe.
	answer, err := command.CombinedOutput()
	if err != nil {
		complaint := text.Line(text.Clip(cmp.Or(strings.TrimSpace(string(answer)), err.Error()), 300))
		return Tool{Name: q.name, Lack: handin.Errorf(handin.MissingTool, "%s does not work, so install it again: %s", tool.program, complaint)}
	}
	return Tool{Name: q.name, Program: tool.program, Number: string(regexp.MustCompile(`\d+(\.\d+)+`).Find(answer))}
}

// Tools tries every tool that a hand-in would be given, several at once.
func Tools(ctx context.Context) []Tool {
	all := append(languageInquiries(),
		inquiry{"make", onPath("a Makefile", "make"), "--version", false},
		inquiry{"cargo", onPath("a Cargo.toml", "cargo"), "--version", false},
		inquiry{"git", onPath("a git: revision", "git"), "--version", false})
	return iter.Map(all, func(q *inquiry) Tool { return q.ask(ctx) })
}

// A Language is one that this machine can build or run.
type Language struct {
	Name string
	// Version is the compiler's or interpreter's, with its name where that is not the language's.
	Version string
}

// Languages tries the compilers and interpreters one at a time, since games may
// be under way, and returns those that work.
func Languages(ctx context.Context) (found []Language) {
	for _, q := range languageInquiries() {
		tool := q.ask(ctx)
		if tool.Lack != nil {
			continue
		}
		if q.named {
			tool.Number = "(" + toolName(tool.Program) + " " + tool.Number + ")"
		}
		found = append(found, Language{q.name, tool.Number})
	}
	return found
}
