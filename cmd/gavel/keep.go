package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/judge/contest"
)

func keepFlag() cli.Flag {
	return &cli.StringFlag{Name: "keep", Value: "all", Usage: "`WHICH` replays to keep: all, faults (games with one), losses (the first or newest bot's) or none; results are always kept"}
}

// readKeep returns --keep, which a Spec checks.
func readKeep(c *cli.Context) contest.Keep {
	if keep := c.String("keep"); keep != "all" {
		return contest.Keep(keep)
	}
	return contest.KeepAll
}
