package main

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/contest"
)

func init() { commands = append(commands, contestCommand) }

func contestCommand() *cli.Command {
	return &cli.Command{
		Name: "contest", ArgsUsage: "BOT BOT… | DIR | ZIP | FILE.toml",
		Usage:       "play many games between bots, and rank them",
		Description: "Name the bots, or give a folder of entries, a class's zip, or a TOML file that describes the contest.",
		Flags:       slices.Concat(contestFlags(), runFlags(), []cli.Flag{addFlag()}),
		Action: func(c *cli.Context) error {
			typed := c.LocalFlagNames()
			return blameFile(c, typed, createOrResume(c, "contest", readContest))
		},
	}
}

// contestFlags are those that say what a new contest is.
func contestFlags() []cli.Flag {
	return slices.Concat(planFlags(), gameFlags(
		boolFlag("gauntlet", "play only the games that the first bot is in"),
		boolFlag("skip-broken", "leave out the entries that cannot play, rather than stop"),
		seedingFlag(), compressFlag(),
	))
}

// planFlags say who plays whom, how often and for what.
func planFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "games", DefaultText: "20, or enough for every map", Usage: "play `N` games between each set of bots that meets, or in a swiss N for each bot; with --resume, the new total"},
		playersFlag(),
		&cli.StringFlag{Name: "format", Value: string(contest.RoundRobin), Usage: "who meets whom, as a `FORMAT`: round-robin (everyone), swiss (those of similar rank) or knockout (winners go on)"},
		extraPairsFlag(),
		&cli.IntFlag{Name: "tables", DefaultText: "chosen by the number of bots", Usage: "with 3 or more seats, have about `N` different sets of bots meet in each round"},
		&cli.StringFlag{Name: "points", Value: contest.PointsStandard, Usage: "award points by this `RULE`: standard, or icfp as in the contest of 2017"},
	}
}

func playersFlag() cli.Flag {
	return &cli.IntFlag{Name: "players", DefaultText: "2, or the nearest that the game allows", Usage: "put `N` bots in each game"}
}

func compressFlag() cli.Flag { return boolFlag("compress", "compress the replays, as .jsonl.gz files") }

// readPlan reads planFlags.
func readPlan(c *cli.Context, spec *contest.Spec) error {
	spec.Kind, spec.Points = contest.Kind(c.String("format")), c.String("points")
	if spec.Kind == contest.Match {
		return badinput.Flag("format", usagef(c, "--format takes round-robin, swiss or knockout; a match is played by gavel match"))
	}
	if spec.Kind == contest.League {
		return badinput.Flag("format", usagef(c, "--format takes round-robin, swiss or knockout; a league is played by gavel league"))
	}
	if spec.Kind == contest.Grade {
		return badinput.Flag("format", usagef(c, "--format takes round-robin, swiss or knockout; a class is graded by gavel grade"))
	}
	if c.IsSet("extra-pairs") {
		spec.ExtraPairs = new(c.Int("extra-pairs"))
	}
	return cmp.Or(readCount(c, "games", &spec.Games), readCount(c, "players", &spec.Players), readCount(c, "tables", &spec.Tables))
}

func readContest(c *cli.Context) (spec contest.Spec, err error) {
	if err := needArgs(c, 1, -1); err != nil {
		return spec, err
	}
	field, err := readField(c)
	if err != nil {
		return spec, err
	}
	if err := readPlan(c, &spec); err != nil {
		return spec, err
	}
	if c.Bool("gauntlet") {
		if spec.Kind == contest.Swiss || spec.Kind == contest.Knockout {
			return spec, badinput.Flag("gauntlet", usagef(c, "--gauntlet and --format %s do not go together", spec.Kind))
		}
		warnIgnored(c, "--gauntlet chooses the tables", "format")
		spec.Kind = contest.Gauntlet
	}
	earlier, err := readSeeding(c, spec.Kind)
	if err != nil {
		return spec, err
	}
	if spec.Entrants, spec.Settings, err = field.load(c); err == nil && earlier != nil {
		err = seedBy(earlier, c.String("seeding"), spec.Entrants)
	}
	return spec, err
}
