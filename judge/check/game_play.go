package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
)

// gameBudget is how long a game between baselines may go on.
const gameBudget = budget / 4

const (
	mendStart = "Check that the referee starts when you run it yourself. It must answer each line of stdin with one step on one line, and flush stdout."
	mendRules = "Find the cause in the referee's log, or in the step that it wrote. docs/referees.md lists what a step may hold."
)

// tryBaselines moves the baselines round the table, until each has had each seat twice.
func (c *gameChecker) tryBaselines(ctx context.Context) error {
	var bots []bot.Bot
	for _, named := range c.info.Baselines {
		b, err := c.baseline(ctx, named.Name)
		if err != nil {
			return err
		}
		bots = append(bots, b)
	}
	for round := range 2 * len(bots) {
		table := make([]bot.Bot, c.seats)
		for seat := range table {
			table[seat] = bots[(round+seat)%len(bots)]
		}
		if err := c.playOut(ctx, round, table, "when the baselines played, with "+table[0].Name+" in seat 0"); err != nil {
			return err
		}
	}
	return nil
}

func (c *gameChecker) baseline(ctx context.Context, name string) (bot.Bot, error) {
	b, err := gamedir.Resolver(c.referee, "").Resolve(ctx, name, c.settings.Limits)
	return b, c.blameFiles(err, "while finding and building the baseline "+name, "Mend it, or its line under [bots] in game.toml.")
}

// tryKits plays each kit as an entrant would have it: as a bot of its own, without the game's folder.
func (c *gameChecker) tryKits(ctx context.Context) error {
	for _, kit := range c.info.Kits {
		b, err := bot.Resolver{Game: c.settings.Game}.FindSpec(filepath.Join(c.info.Dir, kit.Spec))
		if err = badinput.Mark(err); err == nil {
			err = b.Build(ctx, c.settings.Limits)
		}
		if handin.CauseOf(err) == handin.MissingTool {
			c.report.warn(fmt.Sprintf("The %s kit was not tried: %v", kit.Name, err))
			continue
		} else if err != nil {
			return c.blameFiles(err, "while finding and building the "+kit.Name+" kit", "Mend it, or its line under [kits] in game.toml. A kit must work by itself.")
		}
		b.Name = kit.Name + "-kit"
		if err := c.playOut(ctx, 0, slices.Repeat([]bot.Bot{b}, c.seats), "when the "+kit.Name+" kit played"); err != nil {
			return err
		}
	}
	return nil
}

// blameFiles ends a trial with a problem, if err is about the game's files and not the machine.
func (c *gameChecker) blameFiles(err error, when, advice string) error {
	if !isOwnFault(err) {
		return err
	}
	return c.report.fail(GameProblem{When: when, Detail: err.Error(), Advice: advice})
}

func isOwnFault(err error) bool {
	cause := handin.CauseOf(err)
	return cause != "" && cause != handin.MissingTool
}

// playOut plays a real game, in which no bot may have a fault. The first becomes the sample.
func (c *gameChecker) playOut(ctx context.Context, round int, bots []bot.Bot, when string) error {
	deal, err := c.deal(round)
	if err == nil {
		err = c.report.nextGame()
	}
	if err != nil {
		return err
	}
	bot.MakeNamesUnique(bots)
	recorded := &recording{}
	g := &judge.Game{Deal: deal, Bots: bots, Limits: c.settings.Limits}
	g.Game = recorder{c.referee, recorded}
	start, errTooLong := time.Now(), errors.New("the game has had its time")
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		switch r := record.(type) {
		case *replay.Setup:
			return c.blameBot(bots[r.Seat], nil, r.Exchange, when)
		case *replay.Turn:
			return c.blameBot(bots[r.Seat], &r.Turn, r.Exchange, when)
		case *replay.Step:
			c.observe(&r.Step, deal.Seed)
			if !r.Over && r.Number >= minTurns && time.Since(start) > gameBudget {
				return errTooLong
			}
		}
		return nil
	}
	if _, err = c.judge.Play(ctx, g, io.Discard); errors.Is(err, errTooLong) {
		c.report.current().Finished, err = false, nil
	}
	if err == nil && c.sample == nil {
		c.sample = recorded
	}
	advice := mendRules
	if failure, ok := errors.AsType[*referee.Failure](err); ok && failure.Step == 0 {
		advice = mendStart
	}
	return c.blame(err, when, advice)
}

func (c *gameChecker) blameBot(b bot.Bot, turn *int, e replay.Exchange, when string) error {
	if !e.Fault.Counts() {
		return nil
	}
	advice := `Mend that bot. For more detail, run "gavel check" on it with --game.`
	switch e.Fault {
	case replay.Illegal:
		advice = "That bot and the referee disagree about the rules: mend the one that is wrong."
	case replay.Timeout:
		advice = "Make that bot flush stdout after each answer. If it already does, it needs more time than game.toml allows."
	}
	return c.report.fail(GameProblem{When: when, Detail: b.Name + " had a fault: " + narrate.Fault(turn, e), Advice: advice})
}

func (c *gameChecker) observe(step *referee.Step, seed int64) {
	c.drew = c.drew || step.Picture != nil
	told, _ := json.Marshal(referee.Step{Setup: step.Setup, Moves: step.Moves, Ask: step.Ask}) // It was read from JSON.
	if bytes.Contains(told, strconv.AppendInt(nil, seed, 10)) {
		c.report.warn(`A bot is sent the referee's "seed", so it can predict everything random in the game. Do not send it: each bot already gets its own seed in "setup".`)
	}
}
