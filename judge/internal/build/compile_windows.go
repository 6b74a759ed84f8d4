package build

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/launch"
	"github.com/gavel-judge/gavel/judge/internal/script"
	"github.com/gavel-judge/gavel/judge/replay"
)

// commandNotFound is cmd's exit status for a program that is not there.
const commandNotFound = 9009

// linkFlags end the command that makes a C or C++ program. MinGW's would need
// its DLLs on PATH, and have a quarter of the stack that it has on Linux.
func linkFlags(compiler string) []string {
	if name := toolName(compiler); name == "gcc" || name == "g++" {
		return []string{"-static", "-Wl,--stack,8388608"}
	}
	return nil
}

// findRustLinker has nothing to find: rustc knows where its linker is.
func findRustLinker() (toolchain, error) { return toolchain{}, nil }

// compile runs the recipe's steps in dir, and returns what they wrote. Compilers
// are started without cmd, whose lines end at 8,191 characters.
func (r *recipe) compile(ctx context.Context, dir string, limits replay.Limits) (string, error) {
	before, err := changeTimes(dir)
	if err != nil {
		return "", err
	}
	out, deadline := &output{merged: true}, time.Now().Add(timeLimit)
	for _, s := range r.steps {
		if s.words == nil {
			s.words = []string{filepath.Join(dir, handin.Out, "build.cmd")}
			if err := os.WriteFile(s.words[0], []byte(script.Of(s.shell)), 0o644); err != nil {
				return "", err
			}
		}
		command := launch.Program{Path: s.words[0], Args: s.words, Dir: filepath.Join(dir, s.dir)}.Command(limits)
		command.Env = slices.Concat(command.Env, toolSettings, goCacheSetting(), s.env)
		command.ProcessMemory = processMemory
		if _, err := runInto(ctx, command, out, deadline); err != nil {
			return "", err
		} else if out.status != 0 {
			break
		}
	}
	out.stderr = []byte(strings.ReplaceAll(string(out.stderr), dir+`\`, ""))
	if err = r.verdict(out); err == nil && r.run == nil {
		err = r.listMade(dir, before)
	}
	return out.messages(), err
}

// listMade writes madeFile, once Cargo's programs have been taken from its other output.
func (r *recipe) listMade(dir string, before map[string]time.Time) error {
	if r.Method == handin.Cargo {
		built, err := fs.Glob(os.DirFS(dir), cargoTarget+"/release/*.exe")
		for _, name := range built {
			err = errors.Join(err, atomicfile.Rename(filepath.Join(dir, name), filepath.Join(dir, handin.Out, path.Base(name))))
		}
		if err = errors.Join(err, os.RemoveAll(filepath.Join(dir, cargoTarget))); err != nil {
			return err
		}
	}
	after, err := changeTimes(dir)
	var made []string
	for name, changed := range after {
		if !changed.Equal(before[name]) {
			made = append(made, name)
		}
	}
	return errors.Join(err, os.WriteFile(filepath.Join(dir, madeFile), []byte(strings.Join(made, "\n")), 0o644))
}

// changeTimes returns when each file in dir was last changed.
func changeTimes(dir string) (map[string]time.Time, error) {
	times := map[string]time.Time{}
	return times, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		// The folder's own record of the time may be out of date.
		info, err := os.Stat(filepath.Join(dir, name))
		if err == nil {
			times[name] = info.ModTime()
		}
		return err
	})
}
