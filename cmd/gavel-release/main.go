// Gavel-release builds the packages of a release from the commit that is checked out:
//
//	go -C cmd/gavel-release run .
//
// The same commit, tags and version of Go give the same bytes on any machine.
// It is a module of its own, so that nobody needs nfpm to build gavel.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A target is a system and a processor, by Go's names.
type target struct{ os, arch string }

func (t target) String() string { return t.os + "/" + t.arch }

var allTargets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	out := flag.String("out", "dist", "write the packages to the new folder `DIR`; a relative path starts at the top of the clone")
	var targets []target
	flag.Func("only", "build only for `OS/ARCH`, such as linux/amd64; repeat it for several", func(name string) error {
		at := slices.IndexFunc(allTargets, func(t target) bool { return t.String() == name })
		if at < 0 {
			return fmt.Errorf("choose from %v", allTargets)
		}
		targets = append(targets, allTargets[at])
		return nil
	})
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if targets == nil {
		targets = allTargets
	}
	if err := run(*out, targets); err != nil {
		fmt.Fprintln(os.Stderr, "gavel-release:", err)
		os.Exit(1)
	}
}

func run(out string, targets []target) error {
	clone, err := git(".", "rev-parse", "--show-toplevel")
	if err != nil {
		return fmt.Errorf("a release is built in a clone: %w", err)
	}
	if !filepath.IsAbs(out) {
		out = filepath.Join(clone, out)
	}
	if entries, _ := os.ReadDir(out); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: remove it, or choose another folder with --out", out)
	}
	if changes, _ := git(clone, "status", "--porcelain"); changes != "" {
		fmt.Fprintln(os.Stderr, "gavel-release: warning: changes that are not committed are left out")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "gavel-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	r, err := prepare(clone, work)
	if err != nil {
		return err
	}
	dist := distribution{out, map[string][]byte{}}
	for _, t := range targets {
		if err := r.pack(t, dist); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
	}
	// The checksums come last, so a folder that has them is complete.
	return dist.add("SHA256SUMS", dist.writeChecksums)
}

// pack builds gavel for one target, and adds its packages to dist.
func (r *release) pack(t target, dist distribution) error {
	executable, err := r.compile(t)
	if err != nil {
		return err
	}
	files := append([]file{executable}, r.manual...)
	name := strings.Join([]string{"gavel", r.version, t.os, t.arch}, "_")
	if t.os == "windows" {
		return dist.add(name+".zip", func(w io.Writer) error { return writeZip(w, name, files, r.date) })
	}
	files = append(files, r.shellFiles...)
	if err := dist.add(name+".tar.gz", func(w io.Writer) error { return writeTar(w, name, files, r.date) }); err != nil || t.os != "linux" {
		return err
	}
	return dist.add("gavel_"+r.version+"_"+t.arch+".deb", func(w io.Writer) error { return writeDeb(w, r.version, t.arch, files, r.date) })
}

// A distribution is the folder of finished packages, with the checksum of each.
type distribution struct {
	dir  string
	sums map[string][]byte
}

func (d distribution) add(name string, write func(io.Writer) error) error {
	f, err := os.Create(filepath.Join(d.dir, name))
	if err != nil {
		return err
	}
	sum := sha256.New()
	if err := errors.Join(write(io.MultiWriter(f, sum)), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	d.sums[name] = sum.Sum(nil)
	fmt.Println(f.Name())
	return nil
}

// writeChecksums writes what "sha256sum --check" reads.
func (d distribution) writeChecksums(w io.Writer) error {
	for _, name := range slices.Sorted(maps.Keys(d.sums)) {
		if _, err := fmt.Fprintf(w, "%x  %s\n", d.sums[name], name); err != nil {
			return err
		}
	}
	return nil
}
