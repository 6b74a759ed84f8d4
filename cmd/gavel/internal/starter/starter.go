// Package starter writes the starter kits, and knows how each is built.
package starter

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/examples/kits"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

// A Kit is the starter bot in one language.
type Kit struct {
	Language string
	// Edit is the file with the function to edit.
	Edit string
	// Build is the shell command, run in the kit's folder, that makes the
	// folder a bot. It is "" if the folder is one already.
	Build string
	// Needs is the program that builds or runs it.
	Needs string
	// starter is the file that then starts the folder.
	starter string
}

// All returns the kits.
func All() []Kit {
	return []Kit{
		{"go", "bot.go", "go build -o bot .", "go", "bot"},
		{"python", "bot.py", "", "python3", "bot.py"},
		{"java", "Bot.java", "javac -d classes *.java && jar cfe bot.jar Main -C classes .", "javac", "bot.jar"},
		{"cpp", "bot.cpp", "g++ -O2 -std=c++17 -o bot bot.cpp", "g++", "bot"},
		{"js", "bot.js", "", "node", "bot.js"},
		{"rust", "bot.rs", "rustc -O --edition 2021 bot.rs", "rustc", "bot"},
	}
}

// Find returns the kit in a language.
func Find(language string) (Kit, error) {
	var names []string
	for _, k := range All() {
		if strings.EqualFold(k.Language, language) {
			return k, nil
		}
		names = append(names, k.Language)
	}
	return Kit{}, badinput.Errorf("there is no starter kit in %q: choose %s", language, text.List(names, "or"))
}

type file struct {
	name string
	data []byte
}

// Write writes the kit for a game into dir, which it makes if need be, and
// returns the files' names. It writes all of them or none, and replaces nothing.
func (k Kit) Write(game, dir string) ([]string, error) {
	files, err := k.files(game)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, f := range files {
		names = append(names, f.name)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, badinput.Errorf("%s is a file: give a folder", dir)
	}
	// The build would replace its own starter, and another kit's would be run in its place.
	taken := slices.Clone(names)
	for _, other := range All() {
		taken = append(taken, other.starter)
	}
	for _, name := range taken {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return nil, badinput.Errorf("%s exists already, and gavel overwrites nothing: choose another folder", filepath.Join(dir, name))
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot make the folder %s: %w", dir, text.Cause(err))
	}
	for i, f := range files {
		if err := create(filepath.Join(dir, f.name), f.data); err != nil {
			for _, written := range names[:i] {
				_ = os.Remove(filepath.Join(dir, written))
			}
			return nil, fmt.Errorf("cannot write %s: %w", filepath.Join(dir, f.name), text.Cause(err))
		}
	}
	return names, nil
}

func (k Kit) files(game string) ([]file, error) {
	var files []file
	for _, folder := range []string{k.Language + "/" + game, k.Language} {
		entries, err := fs.ReadDir(kits.Sources(), folder)
		if err != nil {
			return nil, badinput.Errorf("there is no %s starter kit for %s", k.Language, game)
		}
		for _, entry := range entries {
			if entry.IsDir() {
				continue
			}
			data, err := fs.ReadFile(kits.Sources(), path.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			// The suffix and the build line keep the Go kit out of gavel's own build.
			files = append(files, file{strings.TrimSuffix(entry.Name(), ".txt"), bytes.TrimPrefix(data, []byte("//go:build ignore\n\n"))})
		}
	}
	return files, nil
}

func create(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
