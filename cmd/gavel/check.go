package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/check"
	"github.com/gavel-judge/gavel/judge/replay"
)

func init() { commands = append(commands, checkCommand) }

func checkCommand() *cli.Command {
	return &cli.Command{
		Name: "check", ArgsUsage: "BOT",
		Usage: "try a bot in short games, and explain what is wrong with it",
		Flags: checkFlags(),
		Action: func(c *cli.Context) error {
			if err := needArgs(c, 1, 1); err != nil {
				return err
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
	return gameFlags(append(own, &cli.IntFlag{Name: "players", DefaultText: "2, or the nearest that the game allows", Usage: "check at a table of `N` seats"}, jsonFlag())...)
}

func checkBot(c *cli.Context, b bot.Bot, settings judge.Settings) (report *check.Report, err error) {
	seed := int64(check.DefaultSeed)
	if c.IsSet("seed") {
		if seed, err = readSeed(c); err != nil {
			return nil, err
		}
	}
	seats := settings.UsualSeats()
	if c.IsSet("players") {
		seats = c.Int("players")
	}
	return check.RunSeed(c.Context, b, settings, seats, seed)
}

// printReport prints a report, and fails if the bot did.
func printReport(c *cli.Context, report *check.Report) (err error) {
	if c.Bool("json") {
		err = printJSON(report)
	} else {
		printf("%s", report)
	}
	if err != nil || report.OK {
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
