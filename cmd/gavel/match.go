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
			&cli.IntFlag{Name: "games", DefaultText: "20, or enough for every map; no limit with --sprt", Usage: "play `N` games; with --resume, the new total"},
			&cli.StringFlag{Name: "sprt", Usage: "play until it is clear which of `ELO0,ELO1` is nearer to A's lead in Elo points: 0,20 asks whether A is stronger"},
			&cli.Float64Flag{Name: "alpha", Value: 0.05, Usage: "with --sprt: the `RISK` of choosing ELO1 when the lead is really ELO0"},
			&cli.Float64Flag{Name: "beta", Value: 0.05, Usage: "with --sprt: the `RISK` of choosing ELO0 when the lead is really ELO1"},
			playersFlag(),
			&cli.StringSliceFlag{Name: "field", KeepSpace: true, Usage: "fill the other seats with this `BOT`; each game is then played once with A and once with B"},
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
