package main

import (
	"cmp"
	"errors"
	"runtime"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/entry"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/gamedir"
)

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func seedFlag() cli.Flag {
	return &cli.Int64Flag{Name: "seed", DefaultText: "a random one", Usage: "base every random choice on the number `N`, so that a run can be repeated"}
}

// gameFlags returns own, followed by the flags of every command that plays.
func gameFlags(own ...cli.Flag) []cli.Flag { return slices.Concat(own, dealFlags(), limitFlags()) }

// dealFlags say what is played.
func dealFlags() []cli.Flag {
	flags := []cli.Flag{
		gameFlag(), setFlag(),
		&cli.StringSliceFlag{Name: "map", KeepSpace: true, Usage: "play on this `MAP`: a file, a folder of maps, a built-in map's name, or a generator such as grid:rows=4,cols=4"},
		seedFlag(),
	}
	for _, g := range registry.All() {
		for _, o := range g.Options() {
			flags = append(flags, &cli.StringFlag{Name: o.Name, DefaultText: o.Default, Usage: g.Name() + ": " + o.Usage})
		}
	}
	return flags
}

// limitFlags say how bots are run.
func limitFlags() []cli.Flag {
	return slices.Concat(clockFlags(), []cli.Flag{
		boolFlag("ponder", "let bots think during their opponents' turns, when they would otherwise be paused"),
		boolFlag("fresh", "start each bot anew for every game, even one that says it is reusable"),
	}, sandboxFlags())
}

// gameOptions returns base with the game flags that were given laid over it.
func gameOptions(c *cli.Context, base judge.Options) (o judge.Options, err error) {
	if o = base; c.IsSet("game") || o.Referee == nil {
		if o.Referee, err = findGame(c.String("game")); err != nil {
			return o, err
		}
	}
	o.Game = o.Referee.Name()
	if c.IsSet("map") {
		o.Maps, o.Dir = c.StringSlice("map"), ""
	}
	for name, into := range map[string]*bool{"ponder": &o.Limits.Ponder, "fresh": &o.Limits.Fresh} {
		if c.IsSet(name) {
			*into = c.Bool(name)
		}
	}
	o.Rules, err = readRules(c, base.Rules)
	return o, cmp.Or(err, readClock(c, o.Referee.Info().Clock, &o.Limits), readSandbox(c, &o.Limits))
}

// readCount reads a flag that must be positive, if it was given.
func readCount(c *cli.Context, name string, into *int) error {
	if !c.IsSet(name) {
		return nil
	}
	if *into = c.Int(name); *into < 1 {
		return badinput.Flagf(name, "must be at least 1, not %d", *into)
	}
	return nil
}

// settingsFor fills in the defaults, tells the user of any surprise, and builds
// the game's referee.
func settingsFor(c *cli.Context, o judge.Options, bots []bot.Bot) (judge.Settings, error) {
	settings, notices, err := o.Settings(bots)
	for _, n := range notices {
		notice("%s", n)
	}
	if err != nil {
		return settings, badinput.Mark(err)
	}
	if settings.Referee.Info().StartsBots() {
		warnIgnored(c, "this game's referee starts and times the bots itself", "turn-ms", "setup-ms", "bank-ms", "increment-ms", "ponder", "transcript", "debug")
	}
	return settings, gamedir.Build(c.Context, settings.Referee, settings.Limits)
}

// botsAndSettings reads BOT arguments and the game flags.
func botsAndSettings(c *cli.Context, args []string) ([]bot.Bot, judge.Settings, error) {
	return botsOver(c, judge.Options{}, args)
}

// botsOver is botsAndSettings with other defaults.
func botsOver(c *cli.Context, base judge.Options, args []string) ([]bot.Bot, judge.Settings, error) {
	o, err := gameOptions(c, base)
	if err != nil {
		return nil, judge.Settings{}, err
	}
	bots, err := entry.ParseAll(args, gamedir.Resolver(o.Referee, "."))
	if err != nil {
		return nil, judge.Settings{}, badinput.Mark(err)
	}
	settings, err := settingsFor(c, o, bots)
	if err == nil {
		err = errors.Join(bot.BuildAll(c.Context, bots, settings.Limits)...)
	}
	return bots, settings, err
}

// drawSeed is a variable so that no test depends on chance.
var drawSeed = judge.NewSeed

// readSeed returns --seed, or draws one.
func readSeed(c *cli.Context) (int64, error) {
	if !c.IsSet("seed") {
		return drawSeed(), nil
	}
	seed := c.Int64("seed")
	if seed < 0 || seed > judge.MaxSeed {
		return 0, badinput.Flagf("seed", "must be from 0 to %d, not %d", judge.MaxSeed, seed)
	}
	return seed, nil
}

// cores is how many this process may use, by its affinity and its cgroup.
func cores() int { return runtime.GOMAXPROCS(0) }

func jobsFlag() cli.Flag {
	return &cli.IntFlag{Name: "jobs", DefaultText: "one for each core", Usage: "play `N` games at once"}
}

// readJobs returns --jobs, and warns if bots will have to share cores.
func readJobs(c *cli.Context) (int, error) {
	jobs := cores()
	if err := readCount(c, "jobs", &jobs); err != nil {
		return 0, err
	}
	if jobs > cores() {
		notice("warning: --jobs %d is more than the %s here, so bots share cores and honest ones may time out", jobs, text.Count(cores(), "core"))
	}
	return jobs, nil
}
