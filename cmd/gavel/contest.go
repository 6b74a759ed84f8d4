package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

func init() { commands = append(commands, contestCommand) }

func contestCommand() *cli.Command {
	return &cli.Command{
		Name: "contest", ArgsUsage: "BOT BOT…",
		Usage: "play a round robin",
		Flags: gameFlags(
			&cli.StringFlag{Name: "out", Usage: "keep the contest in `DIR`", DefaultText: "a new folder in " + outDir},
			&cli.IntFlag{Name: "games", Value: 20, Usage: "`N` games at each table"},
			jobsFlag(), jsonFlag(),
		),
		Action: runContest,
	}
}

func runContest(c *cli.Context) (err error) {
	if err := needArgs(c, 2, -1); err != nil {
		return err
	}
	var spec contest.Spec
	if spec.Entrants, spec.Settings, err = botsAndSettings(c, c.Args().Slice()); err != nil {
		return err
	}
	if spec.Seed, err = readSeed(c); err != nil {
		return err
	}
	if err := readCount(c, "games", &spec.Games); err != nil {
		return err
	}
	jobs, err := readJobs(c)
	if err != nil {
		return err
	}
	dir := c.String("out")
	if dir == "" {
		if dir, err = newOutput("contest", "", func(path string) error { return os.Mkdir(path, 0o755) }); err != nil {
			return err
		}
	}
	folder, err := contest.Create(dir, spec)
	if err != nil {
		return err
	}
	progressf("Playing %s, seed %d, into %s", text.Count(folder.Planned(), "game"), spec.Seed, dir)
	if err := folder.Run(c.Context, contest.Options{Jobs: jobs}); err != nil {
		return err
	}
	return printStandings(c, folder)
}
