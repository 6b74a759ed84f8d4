package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A release is one commit, and what the packages of all targets share.
type release struct {
	// work is a temporary folder, and source the commit's files within it.
	work, source string
	// version is as in a package's name, without the v and what follows a +.
	version string
	// date is the commit's. Every packed file has it.
	date time.Time
	// shellFiles are the man page and the completions, which Windows has no use for.
	manual, shellFiles []file
}

// A file is one that goes into the packages.
type file struct {
	// source is where it is now, name where it goes in an archive, and installed where the .deb puts it.
	source, name, installed string
	mode                    fs.FileMode
}

// prepare exports the clone's commit to work, and has a gavel that is built from
// it say its version and write its man page and completions.
func prepare(clone, work string) (*release, error) {
	r := &release{work: work, source: filepath.Join(work, "source")}
	if err := r.export(clone); err != nil {
		return nil, err
	}
	gavel, err := r.compile(target{runtime.GOOS, runtime.GOARCH})
	if err != nil {
		return nil, err
	}
	line, err := output(exec.Command(gavel.source, "--version"))
	if err != nil {
		return nil, err
	}
	version, found := strings.CutPrefix(strings.TrimSpace(string(line)), "gavel version v")
	if !found {
		return nil, fmt.Errorf("the build does not know its version, and says %q: see export-subst in .gitattributes", line)
	}
	r.version, _, _ = strings.Cut(version, "+")
	for _, f := range []struct{ command, name, installed string }{
		{"__man", "gavel.1", "/usr/share/man/man1/gavel.1.gz"},
		{"completion bash", "completions/gavel.bash", "/usr/share/bash-completion/completions/gavel"},
		{"completion zsh", "completions/_gavel", "/usr/share/zsh/vendor-completions/_gavel"},
		{"completion fish", "completions/gavel.fish", "/usr/share/fish/vendor_completions.d/gavel.fish"},
	} {
		data, err := output(exec.Command(gavel.source, strings.Fields(f.command)...))
		if err != nil {
			return nil, err
		}
		source := filepath.Join(work, filepath.Base(f.name))
		if err := os.WriteFile(source, data, 0o644); err != nil {
			return nil, err
		}
		r.shellFiles = append(r.shellFiles, file{source, f.name, f.installed, 0o644})
	}
	for _, pattern := range []string{"*.md", "docs/*"} {
		names, _ := fs.Glob(os.DirFS(r.source), pattern) // The patterns are sound.
		for _, name := range names {
			r.manual = append(r.manual, file{filepath.Join(r.source, name), name, "/usr/share/doc/gavel/" + name, 0o644})
		}
	}
	return r, nil
}

// export copies the commit and nothing else, so that no stray file of the clone
// is embedded. On the way, git writes the commit into internal/version.
func (r *release) export(clone string) error {
	date, err := git(clone, "log", "-1", "--no-show-signature", "--format=%cI")
	if err != nil {
		return err
	}
	if r.date, err = time.Parse(time.RFC3339, date); err != nil {
		return err
	}
	r.date = r.date.UTC()
	data, err := output(exec.Command("git", "-C", clone, "-c", "core.autocrlf=false", "-c", "core.eol=lf", "archive", "--format=zip", "-0", "HEAD"))
	if err != nil {
		return err
	}
	tree, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	return os.CopyFS(r.source, tree)
}

// compile builds gavel for a target, with no setting of this machine's that
// would change the result.
func (r *release) compile(t target) (file, error) {
	name := "gavel"
	if t.os == "windows" {
		name += ".exe"
	}
	path := filepath.Join(r.work, t.os+"-"+t.arch, name)
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/gavel")
	build.Dir = r.source
	// An empty GOFLAGS would not override the one that "go env -w" has stored.
	build.Env = append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED=0", "GOFLAGS=-mod=readonly",
		"GOAMD64=v1", "GOARM64=v8.0", "GOEXPERIMENT=", "GOFIPS140=off", "GOWORK=off")
	_, err := output(build)
	return file{path, name, "/usr/bin/gavel", 0o755}, err
}

func git(dir string, args ...string) (string, error) {
	out, err := output(exec.Command("git", append([]string{"-C", dir}, args...)...))
	return strings.TrimSpace(string(out)), err
}

// output runs a command, and lets it complain on this one's stderr.
func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return out, nil
}
