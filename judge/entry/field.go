package entry

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

// Paperwork that people keep beside the programs is nobody's entry.
var (
	paperExtensions = []string{".md", ".txt", ".pdf", ".csv", ".tsv", ".xlsx", ".html", ".json", ".jsonl", ".toml", ".log", ".png", ".jpg"}
	paperNames      = []string{"readme", "license", "licence", "makefile", "thumbs.db", "desktop.ini", "__macosx", "__pycache__", "gavel-out"}
)

// Field returns the entrants in dir, in order of file name, and an error for
// each that cannot play. An entrant is a submission, or any file, folder or
// archive that holds a bot.
func Field(dir, game string) (bots []bot.Bot, broken []error, err error) {
	found, err := candidates(dir)
	if err != nil {
		return nil, nil, badinput.Errorf("cannot read the folder %s: %w", dir, text.Cause(err))
	}
	for _, path := range found {
		if b, err := entrantAt(path, game); err != nil {
			broken = append(broken, fmt.Errorf("entry %s: %w", text.Shell(path), err))
		} else {
			bots = append(bots, b)
		}
	}
	bot.MakeNamesUnique(bots)
	return bots, broken, nil
}

// candidates lists what in dir is not hidden, paperwork or a contest's results.
func candidates(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var found []string
	for _, e := range entries {
		name, path := strings.ToLower(e.Name()), filepath.Join(dir, e.Name())
		paper := slices.Contains(paperNames, name) || !e.IsDir() && slices.Contains(paperExtensions, filepath.Ext(name))
		if paths.Exists(filepath.Join(path, recordFile)) || name[0] != '.' && !paper && !isResults(path) && !bot.IsHelper(path) {
			found = append(found, path)
		}
	}
	return found, err
}

// isResults tells a contest's folder from a bot that has a contest.json of its own.
func isResults(path string) bool {
	if !paths.Exists(filepath.Join(path, "contest.json")) {
		return false
	}
	_, err := bot.Starter(path)
	return err != nil
}

func entrantAt(path, game string) (bot.Bot, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return bot.Open(path, "", game)
	}
	rec, err := readRecord(path)
	if err == nil {
		return rec.load(path, game)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return bot.Bot{}, err
	}
	return bot.Open(path, "", game)
}
