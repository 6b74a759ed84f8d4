package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/maps"
)

func init() { commands = append(commands, mapsCommand) }

func mapsCommand() *cli.Command {
	anyGame := func() cli.Flag {
		return &cli.StringFlag{Name: "game", DefaultText: "any", Usage: "only maps for this `GAME`: " + text.List(registry.Names(), "or")}
	}
	return &cli.Command{
		Name: "maps", Usage: "list, generate and validate maps",
		Flags: []cli.Flag{anyGame()}, Action: listMaps,
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the generators and the built-in maps", Flags: []cli.Flag{anyGame()}, Action: listMaps},
			{
				Name: "generate", ArgsUsage: "MAP", Usage: "print as JSON the map that gavel play would use with this MAP and --seed",
				Flags:  []cli.Flag{anyGame(), seedFlag(), &cli.StringFlag{Name: "out", Usage: "write the map to `FILE`"}},
				Action: generateMap,
			},
			{Name: "validate", ArgsUsage: "MAP…", Usage: "check map files, or folders of them", Flags: []cli.Flag{anyGame()}, Action: validateMaps},
		},
	}
}

// chosenGames returns the game that --game names, or else all.
func chosenGames(c *cli.Context) ([]game.Game, error) {
	if !c.IsSet("game") {
		return registry.All(), nil
	}
	g, err := registry.Find(c.String("game"))
	return []game.Game{g}, badinput.Mark(err)
}

func listMaps(c *cli.Context) error {
	games, err := chosenGames(c)
	if err != nil {
		return err
	}
	rows := [][]string{{"Game", "Map", "What it is"}}
	for _, g := range games {
		kind := g.Maps()
		add := func(name, spec, about string) {
			if name == kind.Default {
				about += " (the default)"
			}
			rows = append(rows, []string{g.Name(), spec, about})
		}
		for _, generator := range kind.Generators {
			add(generator.Name, generator.DefaultSpec(), generator.About)
		}
		for _, name := range kind.EmbeddedNames() {
			sources, err := kind.Resolve(name, "")
			if err != nil {
				return err
			}
			add(name, name, sources[0].Map.Summary())
		}
	}
	printf("%s", text.Table("lll", rows))
	return nil
}

// resolveMap reads a spec as a map of the first of games that it can be one of.
func resolveMap(games []game.Game, spec string) (game.Game, []maps.Source, error) {
	g := games[max(0, slices.IndexFunc(games, func(g game.Game) bool { return g.Maps().Has(spec) }))]
	sources, err := g.Maps().Resolve(spec, "")
	if owner, ok := registry.OwnerOfMap(err); ok && len(sources) == 0 && slices.Contains(games, owner) {
		g = owner
		sources, err = g.Maps().Resolve(spec, "")
	}
	return g, sources, badinput.Mark(err)
}

func generateMap(c *cli.Context) error {
	games, err := chosenGames(c)
	if err = errors.Join(err, needArgs(c, 1, 1)); err != nil {
		return err
	}
	g, sources, err := resolveMap(games, c.Args().First())
	if err != nil {
		return err
	}
	if len(sources) > 1 {
		return badinput.Errorf("%s holds %d maps: name one", c.Args().First(), len(sources))
	}
	seed, err := readSeed(c)
	if err != nil {
		return err
	}
	m, err := g.Maps().Draw(sources[0], judge.MapSeed(seed))
	if err != nil {
		return badinput.Mark(err)
	}
	if line := slices.Concat(m.JSON(), []byte("\n")); !c.IsSet("out") {
		printf("%s", line)
	} else if err := writeNew(c.String("out"), line); err != nil {
		return err
	}
	if sources[0].Generator != "" {
		progressf("%s with seed %d: %s", sources[0].Generator, seed, m.Summary())
	}
	return nil
}

func validateMaps(c *cli.Context) error {
	games, err := chosenGames(c)
	if err = errors.Join(err, needArgs(c, 1, -1)); err != nil {
		return err
	}
	var rows [][]string
	var problems []error
	for _, spec := range c.Args().Slice() {
		g, sources, err := resolveMap(games, spec)
		problems = append(problems, err)
		for _, source := range sources {
			m, err := g.Maps().Draw(source, 0)
			if problems = append(problems, badinput.Mark(err)); err == nil {
				rows = append(rows, []string{source.Name, "valid", g.Name(), m.Summary()})
			}
		}
	}
	printf("%s", text.Table("llll", rows))
	return errors.Join(problems...)
}
