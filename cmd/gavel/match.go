package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/rating"
)

func init() { commands = append(commands, matchCommand) }

func matchCommand() *cli.Command {
	return &cli.Command{
		Name: "match", ArgsUsage: "A B",
		Usage: "find out whether bot A is stronger than bot B",
		Flags: slices.Concat(gameFlags(
			&cli.IntFlag{Name: "games", DefaultText: "20, or enough for every map; no cap with --sprt", Usage: "play `N` games; with --resume, the new total"},
			&cli.StringFlag{Name: "sprt", Usage: "stop as soon as a sequential test picks one of `ELO0,ELO1`, such as 0,20"},
			&cli.Float64Flag{Name: "alpha", Value: 0.05, Usage: "the `RISK` that the test picks ELO1 when ELO0 is true"},
			&cli.Float64Flag{Name: "beta", Value: 0.05, Usage: "the `RISK` that the test picks ELO0 when ELO1 is true"},
			playersFlag(),
			&cli.StringSliceFlag{Name: "field", KeepSpace: true, Usage: "a `BOT` for the other seats; A and B then take turns in the same seat"},
			keepFlag(), compressFlag(),
		), reportFlags(), runFlags()),
		Action: func(c *cli.Context) error { return createOrResume(c, "match", readMatch) },
	}
}

func readMatch(c *cli.Context) (spec contest.Spec, err error) {
	spec.Kind, spec.Keep = contest.Match, readKeep(c)
	if err := cmp.Or(needArgs(c, 2, 2), readCount(c, "games", &spec.Games), readCount(c, "players", &spec.Players)); err != nil {
		return spec, err
	}
	if spec.SPRT, err = readSPRT(c); err != nil {
		return spec, err
	}
	spec.Entrants, spec.Settings, err = botsAndSettings(c, slices.Concat(c.Args().Slice(), c.StringSlice("field")))
	return spec, err
}

func readSPRT(c *cli.Context) (*rating.SPRT, error) {
	if !c.IsSet("sprt") {
		if c.IsSet("alpha") || c.IsSet("beta") {
			return nil, usagef(c, "--alpha and --beta go with --sprt")
		}
		return nil, nil
	}
	first, second, _ := strings.Cut(c.String("sprt"), ",")
	elo0, err0 := strconv.ParseFloat(strings.TrimSpace(first), 64)
	elo1, err1 := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if err0 != nil || err1 != nil {
		return nil, badinput.Errorf("--sprt takes two Elo values, such as 0,20, not %q", c.String("sprt"))
	}
	test := &rating.SPRT{Elo0: elo0, Elo1: elo1, Alpha: c.Float64("alpha"), Beta: c.Float64("beta")}
	return test, badinput.Mark(test.Check())
}
