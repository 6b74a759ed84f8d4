package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A verification is what replay --verify --json prints.
type verification struct {
	OK bool `json:"ok"`
	// RulesChecked is false if some game is not repeatable, and so was not played again.
	RulesChecked bool     `json:"rules_checked"`
	Verified     int      `json:"verified"`
	Problems     []string `json:"problems"`
}

func verifyReplays(c *cli.Context) error {
	if err := needArgs(c, 1, -1); err != nil {
		return err
	}
	game, err := openGivenGame(c)
	if err != nil {
		return err
	}
	v := verification{RulesChecked: true, Problems: []string{}}
	var problems []error
	for _, path := range c.Args().Slice() {
		if err := c.Err(); err != nil {
			return err
		}
		r, err := verifyReplay(c, game, path)
		if err != nil {
			problems, v.Problems = append(problems, err), append(v.Problems, err.Error())
			continue
		}
		v.Verified, v.RulesChecked = v.Verified+1, v.RulesChecked && r.Header.Info().Repeatable
		if !c.Bool("json") {
			printVerified(path, r)
		}
	}
	if v.OK, err = len(problems) == 0, errors.Join(problems...); c.Bool("json") && !badinput.Is(err) {
		return errors.Join(err, printJSON(v))
	}
	return err
}

func verifyReplay(c *cli.Context, game referee.Referee, path string) (*replay.Replay, error) {
	r, err := readReplay(path)
	if damage := new(replay.LineError); errors.As(err, &damage) || errors.As(err, new(*strictjson.KeyError)) {
		return nil, err
	} else if err != nil {
		return nil, badinput.Mark(err)
	}
	if err = checkStored(c, game, r.Header.Game, r.Header.Rules); err == nil {
		err = r.VerifyWith(c.Context, game, nil)
	}
	if errors.Is(err, referee.ErrAbsent) {
		err = badinput.Errorf("%s is not built in, and gavel runs no program that a stored file names. %s", text.Clip(r.Header.Game, 64), gameHint(path))
	}
	if err != nil {
		return nil, fmt.Errorf("replay %s: %w", path, err)
	}
	return r, nil
}

// gameHint names the copy of the game, if the replay is in a contest's folder.
func gameHint(replayPath string) string {
	if folder, err := contest.Open(filepath.Join(filepath.Dir(replayPath), "..")); err == nil && folder.GameDir() != "" {
		return "To check it with the contest's own copy of the referee, add --game " + text.Shell(folder.GameDir())
	}
	return "To check it, add --game PATH with the game's folder"
}

func printVerified(path string, r *replay.Replay) {
	finding := fmt.Sprintf("its moves give the scores %v.", r.Result.Scores)
	if !r.Header.Info().Repeatable {
		finding = "its records agree with each other. The rules were not checked, as the game is not repeatable."
	}
	if r.Header.Unofficial {
		finding += " It is unofficial: a seat had no clock."
	}
	printf("%s verifies: %s\n", text.Line(path), finding)
}
