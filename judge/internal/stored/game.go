package stored

import (
	"context"
	"fmt"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// OpenGame sets s.Referee, ready to be started under the limits. It must be
// closed. For a game with a folder, it calls locate for the copy of that folder,
// which must have the hash that s names.
func OpenGame(ctx context.Context, s *judge.Settings, limits replay.Limits, locate func() (dir string, err error)) error {
	if s.Info == nil {
		builtIn, err := s.FindGame()
		if err == nil {
			s.Referee = referee.For(builtIn)
		}
		return err
	}
	if err := s.Info.Check(); err != nil {
		return err
	}
	dir, err := locate()
	if err != nil {
		return err
	}
	game, err := gamedir.Find(dir)
	if err != nil {
		return fmt.Errorf("the stored game %s: %w", s.Game, err)
	}
	if game.Info().SHA256 != s.Info.SHA256 {
		return fmt.Errorf("the stored game in %s has been altered: it does not have the hash %s", dir, s.Info.SHA256)
	}
	if err := gamedir.Build(ctx, game, limits); err != nil {
		return err
	}
	s.Referee, s.Info = game, game.Info()
	return nil
}
