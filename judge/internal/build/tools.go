package build

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/course"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// A toolchain is a compiler as it is installed here.
type toolchain struct {
	program string
	// show is what the sandbox must show of it.
	show []string
}

// identity changes when the compiler does.
func (t toolchain) identity() string {
	info, err := os.Stat(t.program)
	if err != nil {
		return t.program
	}
	return fmt.Sprint(t.program, info.Size(), info.ModTime().Unix())
}

// toolName returns a program's name as it is typed.
func toolName(program string) string {
	name := filepath.Base(program)
	return strings.TrimSuffix(strings.TrimSuffix(name, programs.Exe), ".bat")
}

// finders give the toolchain for a source file's extension.
var finders = map[string]func(context.Context) (toolchain, error){
	".c": findC, ".cc": findCPP, ".cpp": findCPP, ".cxx": findCPP, ".c++": findCPP,
	".go": findGo, ".rs": findRust, ".java": findJDK, ".cs": findCSharp,
}

func findC(context.Context) (toolchain, error) { return findNative("C source", "gcc", "clang", "cc") }

func findCPP(context.Context) (toolchain, error) {
	return findNative("C++ source", "g++", "clang++", "c++")
}

// findNative returns the first of the programs that is installed.
func findNative(what string, names ...string) (toolchain, error) {
	for _, name := range names {
		if path, err := handin.Tool(name, what); err == nil {
			return toolchain{path, append(installation(path), path)}, nil
		}
	}
	_, err := handin.Tool(names[0], what)
	return toolchain{}, err
}

// installation returns the folders that a compiler outside the system's folders
// needs. A home folder is not shown for the sake of a compiler in its bin.
func installation(program string) (folders []string) {
	program, err := filepath.EvalSymlinks(program)
	prefix := filepath.Dir(filepath.Dir(program))
	home, _ := os.UserHomeDir()
	if err != nil || slices.Contains([]string{"/", "/usr", "/usr/local", home, filepath.Join(home, ".local")}, prefix) {
		return nil
	}
	entries, _ := os.ReadDir(prefix)
	for _, entry := range entries {
		if name := entry.Name(); slices.Contains([]string{"bin", "lib", "lib64", "libexec", "include"}, name) || strings.Contains(name, "-linux-") {
			folders = append(folders, filepath.Join(prefix, name))
		}
	}
	return folders
}

// homes remembers where each compiler has said that it is installed.
var homes sync.Map

// askHome asks a compiler where it is installed, since what is on PATH may be a
// version manager's stand-in.
func askHome(ctx context.Context, name, what string, question ...string) (string, error) {
	path, err := handin.Tool(name, what)
	if err != nil {
		return "", err
	}
	if home, known := homes.Load(path); known {
		return home.(string), nil
	}
	command := exec.CommandContext(ctx, path, question...)
	var complaint bytes.Buffer
	command.Dir, command.Env, command.Stderr = "/", append(os.Environ(), offline...), &complaint
	answer, err := command.Output()
	home := strings.TrimSpace(string(answer))
	if ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil || !filepath.IsAbs(home) {
		return "", handin.Errorf(handin.MissingTool, "%s needs %s, and %s does not work: %s", what, name, path, text.Line(text.Clip(complaint.String(), 300)))
	}
	homes.Store(path, home)
	return home, nil
}

func findGo(ctx context.Context) (toolchain, error) {
	root, err := askHome(ctx, "go", "Go source", "env", "GOROOT")
	program := filepath.Join(root, "bin", "go"+programs.Exe)
	return toolchain{program, []string{root, program}}, err
}

func findRust(ctx context.Context) (toolchain, error) {
	root, err := askHome(ctx, "rustc", "Rust source", "--print", "sysroot")
	if err != nil {
		return toolchain{}, err
	}
	linker, err := findRustLinker()
	program := filepath.Join(root, "bin", "rustc"+programs.Exe)
	return toolchain{program, slices.Concat(installation(program), []string{program}, linker.show)}, err
}

func findJDK(context.Context) (toolchain, error) {
	java, err := course.FindJava()
	if err != nil {
		return toolchain{}, handin.Errorf(handin.MissingTool, "Java source %v", err)
	}
	javac := filepath.Join(filepath.Dir(java), "javac"+programs.Exe)
	return toolchain{javac, []string{javac}}, nil
}

// findCSharp prefers the .NET SDK, whose compiler knows all of the language.
func findCSharp(context.Context) (toolchain, error) {
	if dotnet, err := programs.Find("dotnet"); err == nil {
		if dotnet, err = filepath.EvalSymlinks(dotnet); err == nil && newest(dotnet, roslyn) != "" && newest(dotnet, references) != "" {
			return toolchain{dotnet, []string{dotnet, filepath.Dir(dotnet)}}, nil
		}
	}
	return findNative("C# source, without the .NET SDK,", "mcs")
}

// The parts of the .NET SDK that a build needs.
const (
	roslyn     = "sdk/*/Roslyn/bincore/csc.dll"
	references = "packs/Microsoft.NETCore.App.Ref/*/ref/net*"
)

// newest returns the latest version of a part of the .NET SDK, or "".
func newest(dotnet, pattern string) string {
	paths, _ := fs.Glob(os.DirFS(filepath.Dir(dotnet)), pattern) // The patterns are sound.
	if len(paths) == 0 {
		return ""
	}
	major := func(path string) (n int) {
		_, _ = fmt.Sscanf(path[strings.Index(pattern, "*"):], "%d", &n)
		return n
	}
	return filepath.Join(filepath.Dir(dotnet), slices.MaxFunc(paths, func(a, b string) int { return cmp.Or(major(a)-major(b), strings.Compare(a, b)) }))
}
