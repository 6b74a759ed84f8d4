// Package starter writes what people start from: the starter kits for bots, a
// small game for an organiser, and the example games.
package starter

import (
	"io/fs"
	"path"
	"strings"

	"github.com/gavel-judge/gavel/examples/kits"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
)

// A Kit is the starter bot in one language.
type Kit struct {
	Language string
	// Edit is the file with the function to edit.
	Edit string
	// Build is the shell command, run in the kit's folder, that makes the
	// folder a bot. It is "" if the folder is one already, and on Windows,
	// whose two shells agree on no such command. There, gavel builds the kit.
	Build string
	// Needs is the program that builds or runs it.
	Needs string
	// starter is the file that then starts the folder.
	starter string
}

// All returns the kits.
func All() []Kit {
	return []Kit{
		{"go", "bot.go", byHand("go build -o bot ."), "go", "bot" + programs.Exe},
		{"python", "bot.py", "", "python3", "bot.py"},
		{"java", "Bot.java", byHand("javac -d classes *.java && jar cfe bot.jar Main -C classes ."), "javac", "bot.jar"},
		{"cpp", "bot.cpp", byHand("g++ -O2 -std=c++17 -o bot bot.cpp"), "g++", "bot" + programs.Exe},
		{"js", "bot.js", "", "node", "bot.js"},
		{"rust", "bot.rs", byHand("rustc -O --edition 2021 bot.rs"), "rustc", "bot" + programs.Exe},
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

// Write writes the kit for a built-in game into dir, which it makes if need be, and
// returns the files' names. It writes all of them or none, and replaces nothing.
func (k Kit) Write(game, dir string) ([]string, error) {
	files, err := k.files(game)
	if err != nil {
		return nil, err
	}
	return writeBot(dir, files)
}

func (k Kit) files(game string) (files []file, err error) {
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
			files = append(files, embedded(entry.Name(), data))
		}
	}
	return files, nil
}

// writeBot refuses a folder that holds a bot: the build would replace its own
// starter, and another kit's would be run in its place.
func writeBot(dir string, files []file) ([]string, error) {
	var starters []string
	for _, kit := range All() {
		starters = append(starters, kit.starter)
	}
	return writeAll(dir, files, starters...)
}
