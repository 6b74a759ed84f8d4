package build

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/cache"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// What an entry in the cache holds, and what a build leaves in its copy.
const (
	filesDir   = "bot"
	recordFile = "record.json"
	madeFile   = handin.Out + "/made"
)

// A record is what is known of a build once it is done.
type record struct {
	Run    []string `json:"run"`
	Output string   `json:"output"`
}

// Source builds a hand-in in a copy of its folder, where the result also runs.
func Source(ctx context.Context, reading *handin.Reading, limits replay.Limits) (Result, error) {
	r, err := recipeFor(ctx, reading)
	if err != nil {
		return Result{}, err
	}
	// One program may play under several names, with different arguments.
	hashed := *reading
	hashed.Args = nil
	source, err := hashed.Hash()
	if err != nil {
		return Result{}, handin.Errorf(handin.Unusable, "%v", err)
	}
	inputs := []string{source, strconv.FormatBool(limits.Sandbox), fmt.Sprintf("%q", r.steps)}
	for _, tool := range r.tools {
		inputs = append(inputs, tool.identity())
	}
	entry, err := once(inputs, func(dir string) error { return r.build(ctx, dir, limits) })
	if err != nil {
		return Result{}, err
	}
	var built record
	data, err := os.ReadFile(filepath.Join(entry, recordFile))
	if err != nil || json.Unmarshal(data, &built) != nil || len(built.Run) == 0 {
		return Result{}, fmt.Errorf("%s in gavel's cache is damaged: remove it", entry)
	}
	root := filepath.Join(entry, filesDir)
	if !limits.Sandbox {
		if root, err = cache.WorkingCopy(filepath.Base(entry), root); err != nil {
			return Result{}, err
		}
	}
	program, err := handin.Start(root, reading.Dir, slices.Concat(built.Run, reading.Args))
	return Result{Program: program, Entry: entry, Output: built.Output}, err
}

// build fills an entry of the cache.
func (r *recipe) build(ctx context.Context, entry string, limits replay.Limits) (err error) {
	dir, built := filepath.Join(entry, filesDir), record{Run: r.run}
	if err := r.stage(dir); err != nil {
		return err
	}
	if len(r.steps) > 0 {
		if built.Output, err = r.compile(ctx, dir, limits); err != nil {
			return err
		}
	}
	if err := checkResult(dir); err != nil {
		return err
	}
	if built.Run == nil {
		var made []byte
		if info, err := os.Lstat(filepath.Join(dir, madeFile)); err == nil && info.Mode().IsRegular() {
			made, _ = os.ReadFile(filepath.Join(dir, madeFile)) // Without it, nothing was made.
		}
		names := strings.Split(strings.ReplaceAll("\n"+string(made), "\n./", "\n"), "\n")
		if built.Run, err = r.Product(dir, names); err != nil {
			return err
		}
	} else if first := built.Run[0]; strings.Contains(first, "/") && !filepath.IsAbs(first) {
		if err := handin.CheckRunnable(filepath.Join(dir, r.Dir, first)); err != nil {
			return handin.Errorf(handin.NoProgram, "after its build, %s cannot be started: %v", text.Shell(first), err)
		}
	}
	data, err := json.Marshal(built)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(entry, recordFile), data, 0o644)
}

// stage copies the hand-in to dir, and adds the recipe's files.
func (r *recipe) stage(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, handin.Out), 0o755); err != nil {
		return err
	}
	// The root keeps a link in the hand-in from leading a write elsewhere.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	files := maps.Clone(r.files)
	maps.Copy(files, r.Write)
	var size int64
	err = r.Walk(func(name string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if _, replaced := files[name]; err != nil || replaced {
			return err
		}
		if size += info.Size(); size > maxOutput {
			return handin.Errorf(handin.BuildLimit, "it is larger than the limit of %s for a build", sandbox.Size(maxOutput))
		}
		return r.copyEntry(root, name, info)
	})
	for name, content := range files {
		err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, []byte(content), 0o755))
	}
	return err
}

func (r *recipe) copyEntry(root *os.Root, name string, info fs.FileInfo) error {
	from, mode := filepath.Join(r.Root, name), 0o644|info.Mode()&0o100>>6*0o111
	switch {
	case info.IsDir():
		return root.Mkdir(name, 0o755)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return root.Symlink(target, name)
	case handin.IsCode(name):
		data, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		return root.WriteFile(name, text.Decode(data), mode)
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// verdict says whose fault it is if a build has failed.
func (r *recipe) verdict(out *output) error {
	switch {
	case out.status == 0:
		return nil
	case r.lack != nil:
		return out.refuse(handin.MissingTool, r.lack.Error())
	case out.status == commandNotFound:
		return out.refuse(handin.MissingTool, "its build needs a program that is not installed, or that is not visible in the sandbox")
	case r.Method == handin.Commands:
		return out.refuse(handin.BuildFailed, fmt.Sprintf("its build, %s, %s", text.Line(text.Clip(r.Build, 80)), out.ending))
	case r.Method == handin.Cargo:
		return out.refuse(handin.BuildFailed, "it does not compile (builds are offline, so bring any crates with cargo vendor)")
	case r.Method == handin.Go && r.Sources == nil:
		return out.refuse(handin.BuildFailed, "it does not compile (builds are offline, so bring any modules with go mod vendor)")
	}
	return out.refuse(handin.BuildFailed, "it does not compile")
}

// checkResult holds what a build has left to the limit, and removes what could
// not be copied.
func checkResult(dir string) error {
	var size int64
	return filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return handin.Errorf(handin.BuildFailed, "its build left a file that cannot be read: %v", text.Cause(err))
		}
		if size += info.Size(); size > maxOutput {
			return errTooLarge()
		}
		if info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			return os.Remove(path)
		}
		return nil
	})
}

func errTooLarge() error {
	return handin.Errorf(handin.BuildLimit, "its build left more than the limit of %s", sandbox.Size(maxOutput))
}
