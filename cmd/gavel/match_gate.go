package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/rating"
)

func byFlag() cli.Flag {
	return &cli.StringFlag{Name: "by", Usage: "split a match's results by `KEY`: a property of the map or the rules, or a number that the referee reports"}
}

// reportFlags say what to make of a match's games. They go with --resume too.
func reportFlags() []cli.Flag {
	return []cli.Flag{boolFlag("gate", "with --sprt: exit with status 0 if the test chooses ELO1, and otherwise with 1"), byFlag()}
}

// checkReportFlags refuses, before any game, what would fail after the last.
func checkReportFlags(c *cli.Context, spec *contest.Spec) error {
	switch {
	case c.Bool("gate") && spec.SPRT == nil && c.IsSet("resume"):
		return usagef(c, "--gate goes with --sprt, and %s was started without it", c.String("resume"))
	case c.Bool("gate") && spec.SPRT == nil:
		return usagef(c, "--gate goes with --sprt: add --sprt 0,10 to demand a gain, or --sprt -10,0 to demand no loss")
	case !c.IsSet("by"):
		return nil
	case spec.Kind != contest.Match:
		return usagef(c, "--by slices the report of a match, and this is a %s: gavel export gives every game's numbers", spec.Kind)
	case strings.TrimSpace(c.String("by")) == "":
		return usagef(c, "--by takes a key, such as vertices")
	}
	return spec.CheckKey(c.String("by"))
}

// gate fails unless the match's test has accepted H1, if --gate asks for that.
func gate(c *cli.Context, r *contest.Report) error {
	switch {
	case !c.Bool("gate") || r.SPRT.Verdict == rating.H1:
		return nil
	case r.SPRT.Verdict == rating.H0:
		return fmt.Errorf("%s fails the gate: the test accepts H0", text.Line(r.A))
	}
	return fmt.Errorf("%s fails the gate: the test is undecided after %s", text.Line(r.A), text.Count(r.Games, "game"))
}
