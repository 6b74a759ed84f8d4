package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/judge/internal/handin"
)

// offline keeps the tools that would download from doing so. The sandbox has no
// network at all.
var offline = []string{"GOPROXY=off", "GOTOOLCHAIN=local", "GOWORK=off", "CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0", "PIP_NO_INDEX=1", "npm_config_offline=true"}

// toolSettings are a build's additions to the environment. .NET would map a file
// larger than any limit, and want a library for languages.
var toolSettings = append([]string{"DOTNET_EnableWriteXorExecute=0", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1"}, offline...)

// product is where a compiler puts the program.
const product = handin.Out + "/bot" + programs.Exe

// assembly is where the C# compilers put it, but for its extension.
const assembly = handin.Out + "/bot"

// cargoTarget is where Cargo builds.
const cargoTarget = handin.Out + "/target"

// A step is one command of a build.
type step struct {
	// dir is where it runs, from the hand-in's copy.
	dir string
	// words start a program with env added. Without them, shell has the hand-in's own commands.
	words, env []string
	shell      string
}

// A recipe is how a Reading is built on this machine.
type recipe struct {
	*handin.Reading
	tools []toolchain
	steps []step
	// files are written to the copy first.
	files map[string]string
	// run starts the result from the Reading's Dir. It is nil if the build decides.
	run []string
	// lack is a toolchain that the hand-in's own commands may need, and is missing.
	lack error
	// usesGo says that Go's standard library is needed.
	usesGo bool
}

func (r *recipe) step(words ...string) { r.steps = append(r.steps, step{dir: ".", words: words}) }

// local writes paths so that none is taken for a flag.
func local(files ...string) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		if paths[i] = file; strings.ContainsAny(file[:1], "-@") {
			paths[i] = "./" + file
		}
	}
	return paths
}

// fromDir returns a path in the copy as the running program sees it.
func (r *recipe) fromDir(file string) string {
	rel, _ := filepath.Rel(r.Dir, file) // Both start from the copy.
	return "./" + filepath.ToSlash(rel)
}

func (r *recipe) need(ctx context.Context, extension string) (string, error) {
	tool, err := finders[extension](ctx)
	if err == nil {
		r.tools, r.usesGo = append(r.tools, tool), r.usesGo || extension == ".go"
	}
	return tool.program, err
}

func recipeFor(ctx context.Context, reading *handin.Reading) (*recipe, error) {
	r := &recipe{Reading: reading, files: map[string]string{}, run: reading.Run}
	plan := map[handin.Method]func(context.Context) error{
		handin.C: r.planC, handin.Go: r.planGo, handin.Rust: r.planRust, handin.Java: r.planJava, handin.CSharp: r.planCSharp,
		handin.Cargo: r.planCargo, handin.Commands: r.planCommands,
	}[reading.Method]
	if plan == nil {
		return r, nil
	}
	return r, plan(ctx)
}

func (r *recipe) planC(ctx context.Context) error {
	flags := []string{"-O2", "-pthread"}
	for _, dir := range r.Search {
		// A header called strings.h or time.h must not hide the system's.
		flags = append(flags, "-iquote", "./"+dir, "-idirafter", "./"+dir)
	}
	inC := func(file string) bool { return path.Ext(file) == ".c" }
	inputs, language, standard := local(r.Sources...), ".c", "-std=gnu17"
	if slices.ContainsFunc(inputs, func(file string) bool { return !inC(file) }) {
		language, standard = ".cpp", "-std=gnu++20"
	}
	compiler, err := r.need(ctx, language)
	for i, file := range inputs {
		if language != ".c" && inC(file) {
			inputs[i] = fmt.Sprintf("%s/%d.o", handin.Out, i)
			r.step(slices.Concat([]string{compiler, "-x", "c", "-std=gnu17"}, flags, []string{"-c", "-o", inputs[i], file})...)
		}
	}
	r.step(slices.Concat([]string{compiler, standard}, flags, []string{"-o", product}, inputs, linkFlags(compiler))...)
	r.run = []string{r.fromDir(product)}
	return err
}

func (r *recipe) planGo(ctx context.Context) error {
	compiler, err := r.need(ctx, ".go")
	dir, inputs := path.Dir(r.Main), []string{"."}
	if r.Sources != nil {
		inputs = nil
		for _, file := range r.Sources {
			inputs = append(inputs, "./"+path.Base(file))
		}
	}
	out, _ := filepath.Rel(dir, product) // Both start from the copy.
	r.step(append([]string{compiler, "build", "-C", "./" + dir, "-buildvcs=false", "-o", out}, inputs...)...)
	r.run = []string{r.fromDir(product)}
	return err
}

func (r *recipe) planRust(ctx context.Context) error {
	compiler, err := r.need(ctx, ".rs")
	r.step(compiler, "-O", "--edition", "2021", "--crate-name", "bot", "-o", product, local(r.Main)[0])
	r.run = []string{r.fromDir(product)}
	return err
}

func (r *recipe) planCargo(ctx context.Context) error {
	rustc, err := r.need(ctx, ".rs")
	if err != nil {
		return err
	}
	cargo := filepath.Join(filepath.Dir(rustc), "cargo"+programs.Exe)
	if _, err := handin.Tool(cargo, ""); err != nil {
		if cargo, err = handin.Tool("cargo", "a Cargo.toml"); err != nil {
			return err
		}
	}
	r.steps = append(r.steps, step{
		dir: r.Dir, env: []string{"RUSTC=" + rustc},
		words: []string{cargo, "build", "--release", "--offline", "--quiet", "--bins", "--target-dir", r.fromDir(cargoTarget)},
	})
	return nil
}

func (r *recipe) planJava(ctx context.Context) error {
	compiler, err := r.need(ctx, ".java")
	const classes, separator = handin.Out + "/classes", string(filepath.ListSeparator)
	compilePath, runPath := []string{classes}, []string{r.fromDir(classes)}
	for _, jar := range r.Search {
		compilePath, runPath = append(compilePath, jar), append(runPath, r.fromDir(jar))
	}
	r.step(append([]string{
		compiler, "-J-Xmx1g", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-J-Dfile.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8",
		"-encoding", "UTF-8", "-proc:none", "-g", "-nowarn", "-Xmaxerrs", "20", "-d", classes, "-cp", strings.Join(compilePath, separator),
	}, local(r.Sources...)...)...)
	// The program's own folder is on the path for the sake of its resources.
	r.run = []string{filepath.Join(filepath.Dir(compiler), "java"+programs.Exe), "-cp", strings.Join(append(runPath, r.fromDir(path.Dir(r.Main))), separator), r.Class}
	return err
}

// implicitUsings are the using directives that a .NET project adds to every file.
const implicitUsings = `global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Threading;
global using System.Threading.Tasks;
`

// planCSharp calls the compiler itself: a project file would want packages, and
// the one version of .NET that its author had.
func (r *recipe) planCSharp(ctx context.Context) error {
	compiler, err := r.need(ctx, ".cs")
	if err != nil {
		return err
	}
	if toolName(compiler) == "mcs" {
		r.step(append([]string{compiler, "-optimize+", "-unsafe", "-codepage:utf8", "-r:System.Numerics", "-out:" + assembly + ".exe"}, local(r.Sources...)...)...)
		r.run = []string{"mono", r.fromDir(assembly + ".exe")}
		return nil
	}
	libraries := newest(compiler, references)
	r.files[handin.Out+"/Usings.cs"] = implicitUsings
	r.files[assembly+".runtimeconfig.json"] = fmt.Sprintf(`{"runtimeOptions":{"rollForward":"Major","framework":{"name":"Microsoft.NETCore.App","version":"%s.0"},`+
		`"configProperties":{"System.Globalization.Invariant":true,"System.GC.Concurrent":false}}}`, strings.TrimPrefix(filepath.Base(libraries), "net"))
	names, _ := fs.Glob(os.DirFS(libraries), "*.dll") // The pattern is sound.
	for _, name := range names {
		r.files[handin.Out+"/references"] += `-r:"` + filepath.Join(libraries, name) + "\"\n"
	}
	r.step(append([]string{
		compiler, newest(compiler, roslyn), "-nologo", "-optimize+", "-unsafe", "-warn:0", "-out:" + assembly + ".dll", "@" + handin.Out + "/references", handin.Out + "/Usings.cs",
	}, local(r.Sources...)...)...)
	r.run = []string{compiler, r.fromDir(assembly + ".dll")}
	return nil
}

// planCommands gives the hand-in's own commands the compilers for its source.
func (r *recipe) planCommands(ctx context.Context) error {
	seen := map[string]bool{}
	err := r.Walk(func(name string, _ fs.DirEntry) error {
		if extension := strings.ToLower(path.Ext(name)); finders[extension] != nil && !seen[extension] {
			seen[extension] = true
			_, lack := r.need(ctx, extension)
			r.lack = cmp.Or(r.lack, lack)
		}
		return nil
	})
	if strings.HasPrefix(r.Build, "make ") {
		tool, lack := findNative("a Makefile", "make")
		r.tools, err = append(r.tools, tool), errors.Join(err, lack)
	}
	r.steps = append(r.steps, step{dir: r.Dir, shell: r.Build})
	return cmp.Or(ctx.Err(), err)
}
