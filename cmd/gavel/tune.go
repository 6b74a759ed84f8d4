package main

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/entry"
	"github.com/gavel-judge/gavel/judge/gamedir"
)

func init() { commands = append(commands, tuneCommand) }

func tuneCommand() *cli.Command {
	return &cli.Command{
		Name: "tune", ArgsUsage: `"BOT --flag {NAME}"`,
		Usage: "find good values for a bot's numbers, and test them against the starting ones",
		Description: `  gavel tune "./bot --discount {d} --width {w}" --param d=0.5..1 --param w=2..24` + "\n\n" +
			"If a range's ends are written as whole numbers and are 3 or more apart, only whole numbers are tried.\n" +
			"To choose yourself, write w=1..2,int or w=2..24,real. To start from 8, write w=2..24,start=8.",
		Flags: slices.Concat(gameFlags(
			&cli.StringSliceFlag{Name: "param", Usage: "try values for {NAME} in the bot's command, within the range `NAME=MIN..MAX`"},
			&cli.IntFlag{Name: "games", DefaultText: "1,000", Usage: "tune for `N` games"},
			&cli.IntFlag{Name: "match-games", DefaultText: "a quarter of --games", Usage: "afterwards, play `N` games with the tuned values against the starting ones"},
			&cli.IntFlag{Name: "window", DefaultText: "a 32nd of --games, from 4 to 512", Usage: "play at most `N` games at once, counting those on workers; raise it if you have many cores"},
			playersFlag(),
			&cli.StringSliceFlag{Name: "field", KeepSpace: true, Usage: "fill the other seats with this `BOT`"},
			keepFlag(), compressFlag(),
		), slices.DeleteFunc(runFlags(), func(f cli.Flag) bool { return f.Names()[0] == "watch" || f.Names()[0] == "title" })),
		Action: func(c *cli.Context) error { return createOrResume(c, "tune", readTune) },
	}
}

func readTune(c *cli.Context) (spec contest.Spec, err error) {
	t := &contest.Tuning{Command: c.Args().First()}
	spec.Kind, spec.Tuning, spec.Keep = contest.Tune, t, readKeep(c)
	if c.NArg() > 1 {
		return spec, usagef(c, `tune takes one command, in quotes with its arguments, as in "./bot --width {w}"`)
	}
	err = cmp.Or(needArgs(c, 1, 1), readCount(c, "games", &spec.Games), readCount(c, "players", &spec.Players),
		readCount(c, "match-games", &t.MatchGames), readCount(c, "window", &t.Window))
	for _, word := range c.StringSlice("param") {
		p, problem := parseParam(word)
		t.Params, err = append(t.Params, p), errors.Join(err, problem)
	}
	if err != nil {
		return spec, err
	}
	o, err := gameOptions(c, judge.Options{})
	if err != nil {
		return spec, err
	}
	resolver := gamedir.Resolver(o.Referee, ".")
	tuned, tunedErr := resolver.FindWithFlags(t.Command, func(word string) bool { return contest.Placeholders(word) != nil })
	field, fieldErr := entry.ParseAll(c.StringSlice("field"), resolver)
	if err := errors.Join(tunedErr, fieldErr); err != nil {
		return spec, badinput.Mark(err)
	}
	spec.Entrants = append([]bot.Bot{tuned, tuned}, field...)
	spec.Entrants[0].Name, spec.Entrants[1].Name, spec.Entrants[1].Notice = "plus", "minus", ""
	bot.MakeNamesUnique(spec.Entrants)
	if spec.Settings, err = settingsFor(c, o, spec.Entrants); err != nil {
		return spec, err
	}
	return spec, errors.Join(bot.BuildAll(c.Context, slices.Delete(slices.Clone(spec.Entrants), 1, 2), spec.Settings.Limits)...)
}

// playTune plays the games that a tune lacks, and then those of its closing match.
func playTune(c *cli.Context, folder *contest.Folder, o contest.Options) (err error) {
	if o.Remote != nil {
		relay := &contest.Relay{Remote: o.Remote}
		defer func() { err = errors.Join(err, relay.Close()) }()
		o.Remote = relay
	}
	if window := folder.Spec.Tuning.Window; o.Jobs > window {
		notice("warning: the tune's --window lets %d games be under way, so some of the %d jobs will idle", window, o.Jobs)
	}
	began, tuning := time.Now(), o
	tuning.Progress = (&tuneProgress{folder: folder}).update
	if _, err := runFolder(c, folder, tuning, resumeCommand(folder)); err != nil {
		return err
	}
	match, err := folder.Closing()
	if err != nil {
		return err
	}
	limited := o.Time > 0
	if limited {
		o.Time -= time.Since(began)
	}
	if match != nil && (!limited || o.Time > 0) {
		progressf("The tune has played its %s. Now its values meet the starting ones, on fresh seeds.", text.Count(folder.Planned(), "game"))
		if _, err := runFolder(c, match, o, resumeCommand(folder)); err != nil {
			return err
		}
	}
	return printTune(c, folder)
}
