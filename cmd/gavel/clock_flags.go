package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

func clockFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "turn-ms", Value: judge.DefaultTurnMS, Usage: "give a bot `MS` milliseconds for each turn; with 0 it has only its --bank-ms, as on a chess clock"},
		&cli.IntFlag{Name: "setup-ms", Value: judge.DefaultSetupMS, Usage: "give a bot `MS` milliseconds to start and get ready"},
		&cli.IntFlag{Name: "bank-ms", DefaultText: "none", Usage: "give each bot a bank of `MS` milliseconds for the whole game, which pays for turns that run past --turn-ms"},
		&cli.IntFlag{Name: "increment-ms", DefaultText: "none", Usage: "add `MS` milliseconds to a bot's bank after each of its turns"},
		boolFlag("forfeit", "put a bot out of the game at its first fault, such as a timeout or a crash, and rank it last"),
	}
}

// readClock lays the clock's flags over limits. If those have no clock yet, the
// game's defaults come first.
func readClock(c *cli.Context, usual referee.Clock, limits *replay.Limits) error {
	if limits.SetupMS == 0 {
		limits.TurnMS, limits.SetupMS, limits.Forfeit = usual.TurnMS, usual.SetupMS, usual.Forfeit
		limits.BankMS, limits.IncrementMS = usual.BankMS, usual.IncrementMS
	}
	chessClock := limits.BankMS > 0 && limits.TurnMS == 0
	if c.IsSet("turn-ms") {
		chessClock = c.Int("turn-ms") == 0
	}
	if c.IsSet("forfeit") {
		limits.Forfeit = c.Bool("forfeit")
	}
	for name, into := range map[string]*int{"turn-ms": &limits.TurnMS, "bank-ms": &limits.BankMS, "increment-ms": &limits.IncrementMS} {
		if c.IsSet(name) {
			*into = c.Int(name)
		}
	}
	switch {
	case c.IsSet("turn-ms") && limits.TurnMS < 1 && limits.BankMS == 0:
		return badinput.Flagf("turn-ms", "must be at least 1, not %d, unless there is a --bank-ms", limits.TurnMS)
	case limits.BankMS > 0 && !chessClock:
		limits.TurnMS = cmp.Or(limits.TurnMS, judge.DefaultTurnMS)
	}
	return readCount(c, "setup-ms", &limits.SetupMS)
}
