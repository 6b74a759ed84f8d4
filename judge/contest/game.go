package contest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// gameDir holds the copy of a game that is not built in.
	gameDir = "game"
	// failureFile is there while the last run is one that the referee ended.
	failureFile = "referee-failure.txt"
)

// GameDir returns where the contest's copy of its game is, or "" for a built-in game.
func (f *Folder) GameDir() string {
	if f.Spec.Settings.Info == nil {
		return ""
	}
	return f.path(gameDir)
}

// storeGame copies the game, which is then played from the copy.
func (f *Folder) storeGame() error {
	s := &f.Spec.Settings
	if s.Info == nil {
		return nil
	}
	if s.Info.Dir == "" {
		return badinput.Mark(referee.ErrAbsent)
	}
	f.Spec.GameOrigin = s.Info.Dir
	return gamedir.Copy(s.Info, f.GameDir())
}

// copies returns the entrants, and the game's copy as one more stored folder.
func (f *Folder) copies() []bot.Bot {
	if f.GameDir() == "" {
		return f.Spec.Entrants
	}
	return append(slices.Clone(f.Spec.Entrants), f.gameAt(f.GameDir()))
}

func (f *Folder) gameAt(dir string) bot.Bot {
	return bot.Bot{Name: "the game", Kind: bot.Folder, Path: dir, SHA256: f.Spec.Settings.Info.SHA256, Stored: true}
}

// openGame gets the contest's copy of its game ready to be started.
func (r *run) openGame(ctx context.Context) (err error) {
	info := r.Spec.Settings.Info
	if info == nil {
		return nil
	}
	if err := r.mendGame(ctx); err != nil {
		return err
	}
	if r.game, err = gamedir.Find(r.GameDir()); err != nil {
		return fmt.Errorf("%w\nPut the contest's copy of its game back, or give the game with --game PATH", err)
	}
	if r.game.Info().SHA256 != info.SHA256 {
		return badinput.Errorf("%s has changed since the contest began: put it back as it was, or if it has been mended, add --game %s", r.GameDir(), text.Shell(r.GameDir()))
	}
	r.game.Info().Earlier = info.Earlier
	if err := gamedir.Build(ctx, r.game, r.Spec.Settings.Limits); err != nil {
		return err
	}
	r.playing.Store(&r.game)
	return nil
}

// closeGame notes whether it was the referee that ended the run with err.
func (r *run) closeGame(err error) error {
	if r.game == nil {
		return err
	}
	r.playing.Store(nil)
	r.game.Close()
	if errors.As(err, new(*referee.Failure)) {
		return errors.Join(err, atomicfile.Write(r.path(failureFile), []byte(err.Error()+"\n"), 0o644))
	}
	if r.played > 0 {
		_ = os.Remove(r.path(failureFile)) // There is seldom one.
	}
	return err
}

// Referee returns the contest's own referee while Run has it open, and otherwise nil.
func (f *Folder) Referee() referee.Referee {
	if game := f.playing.Load(); game != nil {
		return *game
	}
	return nil
}

// findMended returns the game that is to replace the contest's copy, or nil. After
// the referee has failed, that is the copy or the original, whichever has changed.
func (r *run) findMended() (referee.Referee, error) {
	if r.MendedGame != "" {
		return gamedir.Find(r.MendedGame)
	}
	info := r.Spec.Settings.Info
	if !paths.Exists(r.path(failureFile)) {
		return nil, nil
	}
	for _, dir := range []string{r.GameDir(), r.Spec.GameOrigin} {
		if game, err := gamedir.Find(dir); err == nil && game.Info().Dir != "" && game.Info().SHA256 != info.SHA256 {
			// The original is stale if the copy was mended in place after an earlier failure.
			if dir == r.GameDir() || !slices.Contains(info.Earlier, game.Info().SHA256) {
				return game, nil
			}
		}
	}
	return nil, nil
}

// mendGame makes a mended game the contest's, if it rules every finished game
// as before. The contest keeps the hashes that its game has had.
func (r *run) mendGame(ctx context.Context) error {
	mended, err := r.findMended()
	if mended == nil {
		return err
	}
	defer mended.Close()
	info, now := r.Spec.Settings.Info, mended.Info()
	if mended.Name() != r.Spec.Settings.Game || !now.Agrees(info) {
		return badinput.Errorf("%s cannot take the place of the contest's game: its name, seats, best, hidden, dialect, protocol or repeatable differs", now.Dir)
	}
	if now.SHA256 == info.SHA256 {
		return r.replaceGame(now)
	}
	now.Earlier = append(slices.Clone(info.Earlier), info.SHA256)
	if err := gamedir.Build(ctx, mended, r.Spec.Settings.Limits); err != nil {
		return err
	}
	err = r.Outcomes(func(o Outcome) error {
		if !r.HasReplay(o) {
			return nil
		}
		_, _, err := r.examine(ctx, mended, o.Index, r.ReplayPath(o.Index))
		if errors.As(err, new(*replay.LineError)) {
			return badinput.Errorf("the game in %s disagrees with the finished game %s: %w\nMend it so that it gives the same results, or start a new contest", now.Dir, r.ReplayPath(o.Index), err)
		}
		return err
	})
	if err == nil {
		err = r.replaceGame(now)
	}
	if err == nil {
		err = r.recordGame(now)
	}
	if err == nil {
		r.Notice(fmt.Sprintf("the game in %s has been mended, and plays from now on; the %s", now.Dir, r.standing()))
	}
	return err
}

func (r *run) standing() string {
	if !r.Spec.Settings.Info.Repeatable {
		return "finished games could not be checked against it, as it is not repeatable"
	}
	return "finished games verify against it"
}

// replaceGame makes the contest's copy one of the game, and sets the old one aside.
func (r *run) replaceGame(info *referee.Info) error {
	if held, err := gamedir.Find(r.GameDir()); err == nil && held.Info().SHA256 == info.SHA256 {
		return nil
	}
	if paths.Exists(r.GameDir()) {
		aside, err := r.asidePath(gameDir)
		for paths.Exists(aside) {
			aside += "+"
		}
		if err == nil {
			err = atomicfile.Rename(r.GameDir(), aside)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(gamedir.Copy(info, r.GameDir()), atomicfile.Sync(r.Dir))
}

func (r *run) recordGame(now *referee.Info) error {
	var stored Spec
	if err := readJSON(r.path(specFile), &stored); err != nil {
		return fmt.Errorf("%s: %w", r.path(specFile), err)
	}
	info := r.Spec.Settings.Info
	info.SHA256, info.Earlier, stored.Settings.Info = now.SHA256, now.Earlier, info
	if held, _ := filepath.Abs(r.GameDir()); now.Dir != held {
		stored.GameOrigin = now.Dir
	}
	return errors.Join(r.storeLayouts(r.copies()), writeJSON(r.path(specFile), &stored))
}

// auditGame makes sure that game is the contest's own.
func (f *Folder) auditGame(game referee.Referee) error {
	info := f.Spec.Settings.Info
	switch {
	case info == nil:
		return nil
	case game == nil:
		return badinput.Errorf("%s is not built in, and gavel runs no program that a stored file names. To check the games with the contest's own copy of the referee, add --game %s",
			text.Clip(f.Spec.Settings.Game, 64), text.Shell(f.GameDir()))
	}
	// A copy that has been through a zip file has lost its run bits.
	given := f.gameAt(game.Info().Dir)
	if err := f.auditCopy(&given, f.readLayouts()[info.SHA256]); err != nil {
		return fmt.Errorf("%s is not the game that was played: its hash is %.12s, and the contest's game has %.12s", game.Info().Dir, game.Info().SHA256, info.SHA256)
	}
	game.Info().Earlier = append(slices.Clone(info.Earlier), info.SHA256)
	return nil
}
