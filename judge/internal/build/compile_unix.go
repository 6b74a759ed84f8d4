//go:build unix

package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/launch"
	"github.com/gavel-judge/gavel/judge/internal/script"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	scriptFile = handin.Out + "/build.sh"
	// commandNotFound is the shell's exit status for a program that is not there.
	commandNotFound = 127
)

// linkFlags end the command that makes a C or C++ program.
func linkFlags(string) []string { return []string{"-lm"} }

func findRustLinker() (toolchain, error) { return findNative("Rust source", "cc") }

// compile runs the recipe's steps in dir, and returns what they wrote. They are
// one script, so that one sandbox holds them all.
func (r *recipe) compile(ctx context.Context, dir string, limits replay.Limits) (string, error) {
	limits.Memory = max(limits.Memory, minMemory)
	file := filepath.Join(dir, scriptFile)
	command := launch.Program{Path: file, Args: []string{file}, Dir: dir}.Command(limits)
	// The real stdout stays open, since its end would be taken for the build's.
	lines := []string{"exec 9>&1 >&2 </dev/null", "set -e"}
	if spec := command.Sandbox; spec != nil {
		spec.Workspace, spec.Env, spec.AnyCore, spec.OwnCore = dir, slices.Clone(toolSettings), true, false
		for _, tool := range r.tools {
			spec.Toolchain = append(spec.Toolchain, tool.show...)
		}
		if r.usesGo {
			warm, line := r.warmGo(ctx)
			spec.Toolchain, lines = append(spec.Toolchain, warm...), append(lines, line)
		}
	} else {
		command.Env = slices.Concat(command.Env, toolSettings, goCacheSetting())
		// Not every system has these limits.
		lines = append(lines, fmt.Sprintf("ulimit -d %d 2>/dev/null || :", processMemory>>10), fmt.Sprintf("ulimit -f %d 2>/dev/null || :", maxOutput/512))
	}
	if err := os.WriteFile(file, []byte(script.Of(strings.Join(append(lines, r.lines()...), "\n"))), 0o755); err != nil {
		return "", err
	}
	// The shell reads the script: one just written may be too busy to execute.
	if command.Sandbox == nil {
		command.Path, command.Args = "/bin/sh", []string{"sh", scriptFile}
	}
	out, err := run(ctx, command)
	if err != nil {
		return "", err
	}
	out.stderr = []byte(strings.ReplaceAll(string(out.stderr), dir+"/", ""))
	return out.messages(), r.verdict(out)
}

// lines returns the steps for sh, and then what finds the programs that they made.
func (r *recipe) lines() (lines []string) {
	for _, s := range r.steps {
		command := s.shell
		if s.words != nil {
			for _, pair := range s.env {
				command += "export " + script.Quote(pair) + "\n"
			}
			command += script.Quote(s.words...)
		}
		if s.dir != "." || s.words == nil || s.env != nil {
			command = fmt.Sprintf("(cd %s\n%s\n)", script.Quote("./"+s.dir), command)
		}
		lines = append(lines, command)
	}
	if r.Method == handin.Cargo {
		lines = append(lines, fmt.Sprintf(`find %s/release -maxdepth 1 -type f -perm -u+x -exec cp {} %s/ \;`, cargoTarget, handin.Out), "rm -rf "+cargoTarget)
	}
	if r.run == nil {
		lines = append(lines, fmt.Sprintf("find . -type f -newer %s > %s", scriptFile, madeFile))
	}
	return lines
}
