package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

func gameFlag() cli.Flag {
	usage := "which `GAME`: " + text.List(append(registry.Names(), "the path of a folder with a game.toml"), "or")
	return &cli.StringFlag{Name: "game", Value: registry.Names()[0], Usage: usage}
}

func setFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "set", KeepSpace: true, Usage: "change one of the game's options, as `KEY=VALUE`"}
}

// storedGameFlags are for a command that reads what has been played.
func storedGameFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "game", Usage: "the `PATH` of the game's folder, which --verify needs unless the game is built in"},
		&cli.StringSliceFlag{Name: "set", KeepSpace: true, Usage: "fail unless the games were played with this option, given as `KEY=VALUE`"},
	}
}

// foundGames are closed when the command ends.
var foundGames []referee.Referee

func closeGames() {
	for _, game := range foundGames {
		game.Close()
	}
}

// findGame returns the game that a name or a path means. It runs nothing.
func findGame(spec string) (referee.Referee, error) {
	game, err := gamedir.Find(spec)
	if slices.Contains(exampleNames(), spec) && !paths.Exists(spec) {
		err = fmt.Errorf(`there is no folder called %s here: "gavel init --example %[1]s" writes that example game`, spec)
	}
	if err != nil {
		return nil, badinput.Flag("game", err)
	}
	foundGames = append(foundGames, game)
	return game, nil
}

// openGivenGame returns the game of --game ready to be started, or nil if that
// flag is left out.
func openGivenGame(c *cli.Context) (referee.Referee, error) {
	if !c.IsSet("game") {
		return nil, nil
	}
	var limits replay.Limits
	if err := readSandbox(c, &limits); err != nil {
		return nil, err
	}
	game, err := findGame(c.String("game"))
	if err != nil {
		return nil, err
	}
	return game, gamedir.Build(c.Context, game, limits)
}

// readRules returns base with the values of --set, and of the built-in games'
// own flags, laid over it.
func readRules(c *cli.Context, base map[string]string) (map[string]string, error) {
	rules := map[string]string{}
	maps.Copy(rules, base)
	for _, g := range registry.All() {
		for _, option := range g.Options() {
			if c.IsSet(option.Name) {
				rules[option.Name] = c.String(option.Name)
			}
		}
	}
	for _, pair := range c.StringSlice("set") {
		key, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, badinput.Flagf("set", "takes KEY=VALUE, as in --set width=8, not %q", text.Clip(pair, 60))
		}
		rules[strings.TrimSpace(key)] = value
	}
	return rules, nil
}

// checkStored refuses a --game or a --set that differs from what was played.
// A game that is not built in is compared by its hash only when it is run.
func checkStored(c *cli.Context, given referee.Referee, name string, played ...[]byte) error {
	if given != nil && given.Name() != name {
		return badinput.Errorf("the game that was played is %s, and --game gives %s", text.Clip(name, 64), given.Name())
	}
	wanted, err := readRules(c, nil)
	for key, value := range wanted {
		for _, rules := range played {
			has := strictjson.Value(rules).Get(key)
			typed, isText := has.Text()
			a, isNumber := has.Float()
			b, _ := strictjson.Value(value).Float()
			switch {
			case has == nil:
				return badinput.Errorf("--set cannot change what was played, and its rules have no %q", text.Clip(key, 60))
			case string(has) != value && (!isText || typed != value) && (!isNumber || a != b):
				return badinput.Errorf("--set cannot change what was played, and its %s is %s", key, text.Clip(string(has), 60))
			}
		}
	}
	return err
}
