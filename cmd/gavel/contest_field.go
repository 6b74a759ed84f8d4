package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/contestfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/entry"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/gamedir"
)

// A contestField is where a contest's entrants and maps come from.
type contestField struct {
	contestfile.File
	// dir is what relative paths start from.
	dir string
	// isExport says that the entrants have come from a course platform.
	isExport bool
}

// readField reads the arguments: bots, a folder or an archive of them, or a TOML file.
func readField(c *cli.Context) (*contestField, error) {
	field, first := &contestField{dir: "."}, c.Args().First()
	if c.NArg() > 1 {
		for _, arg := range c.Args().Slice() {
			field.Entrants = append(field.Entrants, contestfile.Entrant{Bot: arg})
		}
		return field, nil
	}
	if info, err := os.Stat(first); err == nil && info.IsDir() || entry.IsPacked(first) {
		if _, err := os.Stat(filepath.Join(first, "contest.json")); err == nil {
			return nil, badinput.Errorf("%s is a contest, not a folder of entries: try gavel standings %s, or gavel contest --resume %[2]s", first, text.Shell(first))
		}
		field.Field = first
		return field, nil
	}
	if !strings.EqualFold(filepath.Ext(first), ".toml") {
		return nil, usagef(c, "%s is neither a folder of entries, a zip of them nor a .toml file, and a contest needs at least 2 bots", text.Shell(first))
	}
	file, err := contestfile.Read(first, fileSettings())
	if err != nil {
		return nil, badinput.Mark(err)
	}
	if len(file.Entrants) == 0 && file.Field == "" {
		return nil, badinput.Errorf(`%s has no entrants: add a line such as entrants = ["random", "greedy"]`, first)
	}
	field.File, field.dir = *file, filepath.Dir(first)
	return field, field.setFlags(c)
}

// fileSettings are the flags that a TOML file can set.
func fileSettings() map[string]contestfile.Type {
	known := map[string]contestfile.Type{"out": contestfile.Text, "time": contestfile.Text, "jobs": contestfile.Whole}
	for _, flag := range contestFlags() {
		switch name := flag.Names()[0]; flag.(type) {
		case *cli.BoolFlag:
			known[name] = contestfile.Switch
		case *cli.IntFlag, *cli.Int64Flag:
			known[name] = contestfile.Whole
		case *cli.StringFlag:
			known[name] = contestfile.Text
		}
	}
	return known
}

// setFlags gives the file's values to the flags that were not typed.
func (f *contestField) setFlags(c *cli.Context) error {
	if c.IsSet("format") {
		delete(f.Settings, "gauntlet")
	} else if c.Bool("gauntlet") {
		delete(f.Settings, "format")
	}
	for name, value := range f.Settings {
		if name == "out" || name == "seeding" || name == "game" && !slices.Contains(registry.Names(), value) {
			if !c.IsSet("out") && f.path(value) != value {
				warnOfTilde(value, f.path(value))
			}
			value = f.path(value)
		}
		if !c.IsSet(name) {
			if err := c.Set(name, value); err != nil {
				return badinput.Errorf("%s: %s: %w", c.Args().First(), name, err)
			}
		}
	}
	return nil
}

// blameFile names the TOML file and the key in an error about a flag that is
// set, but is not among those typed.
func blameFile(c *cli.Context, typed []string, err error) error {
	var bad *badinput.FlagError
	if !errors.As(err, &bad) || !c.IsSet(bad.Flag) || slices.Contains(typed, bad.Flag) {
		return err
	}
	return fmt.Errorf("%s: %s: %w", c.Args().First(), strings.ReplaceAll(bad.Flag, "-", "_"), err)
}

func (f *contestField) path(path string) string { return paths.Within(f.dir, path) }

// load finds the bots, and reports all that cannot play at once.
func (f *contestField) load(c *cli.Context) (bots []bot.Bot, s judge.Settings, err error) {
	defer func() {
		if badinput.Is(err) && f.hasBackslash() {
			err = fmt.Errorf("%w\nIf a path has \\ between its folders, write / there", err)
		}
	}()
	o, err := gameOptions(c, judge.Options{Maps: f.Maps, Dir: f.dir, Rules: f.Set})
	if err != nil {
		return nil, s, err
	}
	bots, broken, err := f.bots(gamedir.Resolver(o.Referee, f.dir))
	if err != nil {
		return nil, s, badinput.Mark(err)
	}
	if s, err = settingsFor(c, o, bots); err != nil {
		return nil, s, errors.Join(append(broken, err)...)
	}
	if f.isExport {
		warnOfStrangers(s.Limits)
	}
	var usable []bot.Bot
	for i, err := range bot.BuildAll(c.Context, bots, s.Limits) {
		switch {
		case err == nil:
			usable = append(usable, bots[i])
		case badinput.Is(err):
			broken = append(broken, err)
		default:
			return nil, s, err
		}
	}
	return usable, s, reportBroken(c, broken, len(usable))
}

// hasBackslash also finds one that TOML has read as an escape, as in "maps\town.json".
func (f *contestField) hasBackslash() bool {
	all := f.Field + strings.Join(f.Maps, "")
	for _, e := range f.Entrants {
		all += e.Bot
	}
	return strings.ContainsAny(all, "\\\b\t\n\f\r\x1b")
}

func (f *contestField) bots(r bot.Resolver) (bots []bot.Bot, broken []error, err error) {
	if f.Field != "" {
		class, err := entry.ReadClass(f.path(f.Field), r.Game)
		if err != nil {
			return nil, nil, err
		}
		f.isExport = class.Platform != ""
		bots, broken = class.Bots()
		return bots, broken, nil
	}
	for _, e := range f.Entrants {
		if b, err := parseEntrant(e, r); err != nil {
			broken = append(broken, err)
		} else {
			bots = append(bots, b)
		}
	}
	bot.MakeNamesUnique(bots)
	return bots, broken, nil
}

func parseEntrant(e contestfile.Entrant, r bot.Resolver) (bot.Bot, error) {
	if e.Name == "" {
		return entry.Parse(e.Bot, r)
	}
	b, err := entry.ParseSpec(e.Bot, r)
	if err == nil {
		b.Name, err = e.Name, bot.CheckName(e.Name)
	}
	if err != nil {
		return b, fmt.Errorf("entrant %s (%s): %w", text.Shell(e.Name), text.Shell(e.Bot), err)
	}
	return b, nil
}

func reportBroken(c *cli.Context, broken []error, usable int) error {
	if len(broken) == 0 {
		return nil
	}
	list := strings.TrimSuffix(text.Indent(errors.Join(broken...).Error(), "  "), "\n")
	count := fmt.Sprintf("%d of %s cannot play", len(broken), text.Count(len(broken)+usable, "entrant"))
	switch {
	case c.Bool("skip-broken"):
		notice("%s, and will be left out:\n%s", count, list)
		return nil
	case usable >= 2:
		return badinput.Errorf("%s:\n%s\nMend that, or add --skip-broken to play the other %d.", count, list, usable)
	}
	return badinput.Errorf("%s:\n%s", count, list)
}
