package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/entry"
	"github.com/gavel-judge/gavel/judge/gamedir"
)

func addFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "add", KeepSpace: true, Usage: "with --resume: add a late `BOT`, and play only its games"}
}

// readGrowth reads what a resume adds to a folder.
func readGrowth(c *cli.Context, folder *contest.Folder) (g contest.Growth, err error) {
	if err := readCount(c, "games", &g.Games); err != nil || !c.IsSet("add") {
		return g, err
	}
	if folder.Spec.Kind == contest.Grade {
		return g, usagef(c, "%s is a grade: add a hand-in with gavel grade HANDINS --resume %[1]s", text.Shell(folder.Dir))
	}
	if err := folder.Spec.CheckLate(); err != nil {
		return g, err
	}
	resolver, err := folderResolver(folder)
	if err != nil {
		return g, err
	}
	bots, err := entry.ParseAll(c.StringSlice("add"), resolver)
	if err != nil {
		return g, badinput.Mark(err)
	}
	for _, b := range bots {
		if b.Notice != "" {
			notice("%s", b.Notice)
		}
		switch at := slices.IndexFunc(folder.Spec.Entrants, func(e bot.Bot) bool { return text.NameKey(e.Name) == text.NameKey(b.Name) }); {
		case at < 0:
			g.Entrants = append(g.Entrants, b)
		case folder.Spec.Entrants[at].SHA256 == b.SHA256:
			// So the same command goes on after an interrupt.
			notice("%s has entered already", b.Name)
		default:
			return g, badinput.Errorf("another bot has entered as %s: give this one a name of its own, as in --add NAME=BOT", b.Name)
		}
	}
	return g, errors.Join(bot.BuildAll(c.Context, g.Entrants, folder.Spec.Settings.Limits)...)
}

// folderResolver finds bots for the game of a contest, with that game's baselines.
func folderResolver(folder *contest.Folder) (bot.Resolver, error) {
	game, err := findGame(cmp.Or(folder.GameDir(), folder.Spec.Settings.Game))
	if err != nil {
		return bot.Resolver{}, err
	}
	return gamedir.Resolver(game, "."), nil
}
