package starter

import (
	"bytes"
	"embed"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/protocol/referee"
)

// gameSources has the rules, and a folder for each language with the rest.
//
//go:embed game
var gameSources embed.FS

// A Game is the small working game, with its referee in one language.
type Game struct {
	Language string
	// Edit is the file with the rules, and Needs the program that builds or runs it.
	Edit, Needs string
}

// FindGame returns the game in a language.
func FindGame(language string) (Game, error) {
	var names []string
	for _, g := range []Game{{"python", "referee.py", "python3"}, {"go", "main.go", "go"}} {
		if strings.EqualFold(g.Language, language) {
			return g, nil
		}
		names = append(names, g.Language)
	}
	return Game{}, badinput.Errorf("there is no starter referee in %q: choose %s, and translate it if you like", language, text.List(names, "or"))
}

// Write writes the game into dir, as Kit.Write does, and names it after that folder.
func (g Game) Write(dir string) ([]string, error) {
	files, err := gameFiles(gameSources, "game/"+g.Language)
	if err != nil {
		return nil, err
	}
	rules, err := gameSources.ReadFile("game/RULES.md")
	if err != nil {
		return nil, err
	}
	files = slices.Insert(files, 0, embedded("RULES.md", rules))
	for i, f := range files {
		files[i].data = bytes.ReplaceAll(f.data, []byte("GAME_NAME"), []byte(gameName(dir)))
	}
	return writeAll(dir, files)
}

// gameFiles reads the embedded folder of a game. A game in Go also gets a copy of
// package referee, so that it builds without gavel's source.
func gameFiles(sources fs.FS, folder string) (files []file, err error) {
	err = fs.WalkDir(sources, folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(sources, path)
		files = append(files, embedded(strings.TrimPrefix(path, folder+"/"), data))
		return err
	})
	if slices.ContainsFunc(files, func(f file) bool { return f.name == "go.mod" }) {
		files = append(files, embedded("referee/referee.go", []byte(referee.Source())))
	}
	return files, err
}

func gameName(dir string) string {
	dir, _ = filepath.Abs(dir) // On an error it is "", and the game gets the plain name.
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(dir)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	if name == "" || len(name) > 32 || slices.Contains(registry.Names(), name) {
		return "coins"
	}
	return name
}
