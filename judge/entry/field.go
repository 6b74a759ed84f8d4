package entry

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/platform"
)

// isCandidate reports whether a path that no platform has named is an entry: a
// submission, or anything that is not hidden, paperwork or a contest's results.
func isCandidate(path string) bool {
	info, err := os.Lstat(path)
	aside := platform.IsAside(filepath.Base(path), err == nil && info.IsDir())
	return paths.Exists(filepath.Join(path, recordFile)) || !aside && !isResults(path) && !bot.IsHelper(path)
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
