package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/entry"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/maps"
)

// A storeFunc writes a league as the command line has it, once all of that has been checked.
type storeFunc func() (*contest.Folder, error)

func readNewLeague(c *cli.Context, scratch string) (_ []bot.Bot, _ storeFunc, err error) {
	dir, args := c.Args().First(), c.Args().Tail()
	if len(args) == 0 {
		return nil, nil, usagef(c, "%s holds no league: to start one, name its folder and then its bots", text.Shell(dir))
	}
	spec := contest.Spec{Kind: contest.League, Keep: readKeep(c), Compress: c.Bool("compress"), Retired: c.StringSlice("retire")}
	if spec.Seed, err = readSeed(c); err != nil {
		return nil, nil, err
	}
	if err := readCount(c, "players", &spec.Players); err != nil {
		return nil, nil, err
	}
	o, err := gameOptions(c, judge.Options{})
	if err != nil {
		return nil, nil, err
	}
	if spec.Entrants, err = gatherBots(args, gamedir.Resolver(o.Referee, "."), scratch); err != nil {
		return nil, nil, err
	}
	if spec.Settings, err = settingsFor(c, o, spec.Entrants); err != nil {
		return nil, nil, err
	}
	if _, isBaseline := gamedir.Resolver(o.Referee, ".").Baselines[dir]; isBaseline || slices.Contains(examples.Names(o.Game), dir) {
		return nil, nil, usagef(c, "%s is a bot, and the league's folder comes first: for a folder of that name, write ./%[1]s", dir)
	}
	warnOfTilde(dir, dir)
	return spec.Entrants, func() (*contest.Folder, error) { return contest.Create(dir, spec) },
		errors.Join(bot.BuildAll(c.Context, spec.Entrants, spec.Settings.Limits)...)
}

func readLeague(c *cli.Context, scratch string) ([]bot.Bot, storeFunc, error) {
	folder, err := contest.Open(c.Args().First())
	if err != nil {
		return nil, nil, err
	} else if folder.Spec.Kind != contest.League {
		return nil, nil, badinput.Errorf("%s holds a %s, and not a league: choose a new folder, or go on with %s", folder.Dir, folder.Spec.Kind, resumeCommand(folder))
	}
	resolver, err := folderResolver(folder)
	if err != nil {
		return nil, nil, err
	}
	bots, err := gatherBots(c.Args().Tail(), resolver, scratch)
	if err != nil {
		return nil, nil, err
	}
	if err := checkSameLeague(c, folder, bots); err != nil {
		return nil, nil, err
	}
	growth := contest.Growth{Retire: c.StringSlice("retire")}
	if growth.Entrants, err = newcomers(folder.Spec.Entrants, bots, c.Args().Tail()); err != nil {
		return nil, nil, err
	}
	store := func() (*contest.Folder, error) {
		grown, err := folder.Extend(growth)
		for at := 0; at < len(growth.Entrants) && err == nil; at++ {
			progressf("Added %s", text.Line(growth.Entrants[at].Name))
		}
		return grown, err
	}
	return slices.Concat(folder.Spec.Entrants, growth.Entrants), store, errors.Join(bot.BuildAll(c.Context, growth.Entrants, folder.Spec.Settings.Limits)...)
}

// gatherBots reads BOT arguments, as bots that a copy can freeze.
func gatherBots(args []string, resolver bot.Resolver, scratch string) ([]bot.Bot, error) {
	bots, err := entry.ParseAll(args, resolver)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	for i := range bots {
		if bots[i], err = bots[i].Gather(filepath.Join(scratch, strconv.Itoa(i))); err != nil {
			return nil, fmt.Errorf("cannot keep a copy of %s: %w", text.Shell(args[i]), err)
		}
	}
	return bots, nil
}

// newcomers leaves out the bots that a league has, so that the same command can
// be run again. A new version of one gets a number, unless its name was typed.
func newcomers(present, bots []bot.Bot, args []string) (added []bot.Bot, err error) {
	for i, b := range bots {
		all, isNamed := slices.Concat(present, added), strings.HasPrefix(args[i], b.Name+"=")
		sameName := func(e bot.Bot) bool { return text.NameKey(e.Name) == text.NameKey(b.Name) }
		if at := slices.IndexFunc(present, func(e bot.Bot) bool { return e.SHA256 == b.SHA256 && (sameName(e) || !isNamed) }); at >= 0 {
			notice("%s is in the league already, as %s", text.Shell(args[i]), present[at].Name)
			continue
		}
		if isNamed && slices.ContainsFunc(all, sameName) {
			return nil, badinput.Errorf("the league has another bot called %s: give this version a name of its own", b.Name)
		}
		all = append(all, b)
		bot.MakeNamesUnique(all)
		added = append(added, all[len(all)-1])
	}
	return added, nil
}

// checkSameLeague refuses any flag that differs from what the league began with.
func checkSameLeague(c *cli.Context, folder *contest.Folder, bots []bot.Bot) error {
	spec, stored := &folder.Spec, &folder.Spec.Settings
	refuse := func(what, has string) error {
		return badinput.Errorf("%s is a league with other settings: its %s %s. Leave that flag out, or start a league in a new folder", folder.Dir, what, text.Clip(has, 300))
	}
	own, err := findGame(cmp.Or(folder.GameDir(), stored.Game))
	if err != nil {
		return err
	}
	o, err := gameOptions(c, judge.Options{Referee: own, Limits: stored.Limits})
	if err != nil {
		return err
	}
	if o.Game != stored.Game {
		return refuse("--game is", stored.Game)
	} else if c.IsSet("game") && stored.Info != nil && o.Referee.Info().SHA256 != stored.Info.SHA256 {
		return refuse("--game is", "an earlier version, kept in "+folder.GameDir())
	}
	given, notices, err := o.Settings(bots)
	if err != nil {
		return badinput.Mark(err)
	}
	var rules [][]byte
	var mapNames []string
	for _, v := range stored.Variants {
		rules = append(rules, v.Rules)
	}
	for _, m := range stored.Maps {
		mapNames = append(mapNames, m.Name)
	}
	sameRules := slices.EqualFunc(given.Variants, stored.Variants, func(a, b game.Variant) bool { return bytes.Equal(a.Rules, b.Rules) })
	sameMaps := slices.EqualFunc(given.Maps, stored.Maps, func(a, b maps.Source) bool { return a.Generator == b.Generator && a.SHA256 == b.SHA256 })
	now, was := given.Limits, stored.Limits
	for _, setting := range []struct {
		what    string
		differs bool
		has     string
	}{
		{"rules are", !sameRules && checkStored(c, nil, "", rules...) != nil, string(bytes.Join(rules, []byte(" ")))},
		{"--map is", c.IsSet("map") && !sameMaps, text.List(mapNames, "and")},
		{"--players is", c.IsSet("players") && c.Int("players") != spec.Players, strconv.Itoa(spec.Players)},
		{"--seed is", c.IsSet("seed") && c.Int64("seed") != spec.Seed, fmt.Sprint(spec.Seed)},
		{"--keep is", c.IsSet("keep") && readKeep(c) != spec.Keep, cmp.Or(string(spec.Keep), "all")},
		{"--compress is", c.IsSet("compress") && c.Bool("compress") != spec.Compress, fmt.Sprint(spec.Compress)},
		{"--turn-ms is", now.TurnMS != was.TurnMS, strconv.Itoa(was.TurnMS)},
		{"--setup-ms is", now.SetupMS != was.SetupMS, strconv.Itoa(was.SetupMS)},
		{"--bank-ms is", now.BankMS != was.BankMS, strconv.Itoa(was.BankMS)},
		{"--increment-ms is", now.IncrementMS != was.IncrementMS, strconv.Itoa(was.IncrementMS)},
		{"--forfeit is", now.Forfeit != was.Forfeit, fmt.Sprint(was.Forfeit)},
		{"--ponder is", now.Ponder != was.Ponder, fmt.Sprint(was.Ponder)},
		{"--sandbox is", now.Sandbox != was.Sandbox, fmt.Sprint(was.Sandbox)},
		{"--memory is", now.Memory != was.Memory, fmt.Sprint(was.Memory>>20, "M")},
		{"--fresh is", now.Fresh != was.Fresh, fmt.Sprint(was.Fresh)},
	} {
		if setting.differs {
			return refuse(setting.what, setting.has)
		}
	}
	for _, n := range notices {
		notice("%s", n)
	}
	return nil
}
