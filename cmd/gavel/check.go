package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/check"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/replay"
)

func init() { commands = append(commands, checkCommand) }

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", ArgsUsage: "BOT|HANDINS|GAME_FOLDER",
		Usage: "try a bot, a class's hand-ins or a game, and say what to mend",
		Flags: checkFlags(boolFlag("class", "treat the folder or zip as a whole class, and check each student's hand-in")),
		Action: func(c *cli.Context) error {
			if err := needArgs(c, 1, 1); err != nil {
				return err
			}
			if !c.IsSet("game") && gamedir.Is(c.Args().First()) {
				return checkGame(c)
			}
			if c.Bool("class") || isClass(c) {
				return checkClass(c)
			}
			bots, settings, err := botsAndSettings(c, c.Args().Slice())
			if err != nil {
				return err
			}
			report, err := checkBot(c, bots[0], settings)
			if err != nil {
				return err
			}
			return printReport(c, report)
		},
	}
}

func checkFlags(own ...cli.Flag) []cli.Flag {
	return gameFlags(append(own, &cli.IntFlag{Name: "players", DefaultText: "2, or the nearest that the game allows", Usage: "check in games with `N` seats"}, jsonFlag())...)
}

func checkSeed(c *cli.Context) (int64, error) {
	if c.IsSet("seed") {
		return readSeed(c)
	}
	return check.DefaultSeed, nil
}

func checkGame(c *cli.Context) error {
	if c.IsSet("players") {
		return usagef(c, "a game is checked at its smallest and its largest table, so --players is only for a bot")
	}
	seed, err := checkSeed(c)
	if err != nil {
		return err
	}
	// The folder may have a built-in game's name.
	path := c.Args().First()
	if slices.Contains(registry.Names(), path) {
		path = "./" + path
	}
	var o judge.Options
	if o.Referee, err = findGame(path); err != nil {
		return err
	}
	if o, err = gameOptions(c, o); err != nil {
		return err
	}
	settings, _, err := o.Settings(nil) // Its notices are about bots.
	if err != nil {
		return badinput.Mark(err)
	}
	report, err := check.RunGame(c.Context, settings, seed)
	if err == nil {
		err = showReport(c, report)
	}
	if err == nil && !report.OK {
		return errReported
	}
	return err
}

func showReport(c *cli.Context, report fmt.Stringer) error {
	if c.Bool("json") {
		return printJSON(report)
	}
	printf("%s", report)
	return nil
}

func checkBot(c *cli.Context, b bot.Bot, settings judge.Settings) (*check.Report, error) {
	seed, err := checkSeed(c)
	if err != nil {
		return nil, err
	}
	seats := settings.UsualSeats()
	if c.IsSet("players") {
		seats = c.Int("players")
	}
	return check.RunSeed(c.Context, b, settings, seats, seed)
}

// printReport prints a report, and fails if the bot did.
func printReport(c *cli.Context, report *check.Report) error {
	if err := showReport(c, report); err != nil || report.OK {
		return err
	}
	if p := report.Problems[0]; p.Turn == nil && p.Fault == replay.Crash && !c.IsSet("game") {
		progressf("If it is written for another game than %s, add --game.", report.Game)
	}
	if path, err := keepReplay(report.Replay); err != nil {
		notice("%v", err)
	} else {
		progressf("To see the game that failed: gavel replay %s", text.Shell(path))
	}
	return errReported
}

func keepReplay(data []byte) (string, error) {
	f, err := createOutput("check")
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	return f.Name(), errors.Join(err, f.Close())
}
