package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/internal/stored"
	"github.com/gavel-judge/gavel/judge/referee"
)

// gamePath has the hash in it, so that a new game never replaces the one that
// the database still names.
func (s *Store) gamePath(info *referee.Info) string {
	return filepath.Join(s.Dir, gamesDir, info.SHA256)
}

// KeepGame copies the game's folder, if it has one. A copy that has been lost
// or altered is made again.
func (s *Store) KeepGame(settings *judge.Settings) error {
	if settings.Info == nil {
		return nil
	}
	path := s.gamePath(settings.Info)
	if kept, err := gamedir.Find(path); err == nil && kept.Info().SHA256 == settings.Info.SHA256 {
		return nil
	}
	if settings.Info.Dir == "" {
		return referee.ErrAbsent
	}
	staged := filepath.Join(s.Scratch(), "game")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), gamedir.Copy(settings.Info, staged)); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(path), os.Rename(staged, path)); err != nil {
		return err
	}
	return atomicfile.Sync(filepath.Dir(path))
}

// OpenGame gives a stored plan its referee, from the arena's own copy of the
// game, and confined as the bots are. The referee must be closed.
func (s *Store) OpenGame(ctx context.Context, plan *Plan) error {
	settings := &plan.Contest.Settings
	err := stored.OpenGame(ctx, settings, settings.Limits, func() (string, error) {
		path := s.gamePath(settings.Info)
		if !paths.Exists(path) {
			return "", fmt.Errorf("the stored game in %s is missing", path)
		}
		return path, nil
	})
	if err != nil {
		return fmt.Errorf("%w\nStart again with --game PATH and the other flags, to store the game anew", err)
	}
	return nil
}
