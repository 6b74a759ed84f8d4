package main

import (
	"cmp"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/examples/starter"
	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/referee"
)

func init() { commands = append(commands, initCommand) }

func initCommand() *cli.Command {
	var languages []string
	for _, kit := range starter.All() {
		languages = append(languages, kit.Language)
	}
	return &cli.Command{
		Name: "init", ArgsUsage: "LANG DIR",
		Usage: "write a starter bot in " + text.List(languages, "or") + ", or a game",
		Description: "  gavel init python mybot             # a bot to start from\n" +
			"  gavel init --referee python mygame  # a small game to start from\n" +
			"  gavel init --example connect4       # an example game, in the folder connect4",
		Flags: []cli.Flag{
			gameFlag(),
			boolFlag("referee", "write a small game of your own, with its referee in python or go"),
			&cli.StringFlag{Name: "example", Usage: "write the example game `NAME` to DIR, or to a folder of its name: " + text.List(exampleNames(), "or")},
		},
		Action: writeStarter,
	}
}

func exampleNames() (names []string) {
	for _, example := range starter.Examples() {
		names = append(names, example.Name)
	}
	return names
}

func writeStarter(c *cli.Context) error {
	if err := atMostOne(c, "example", "referee", "game"); err != nil {
		return err
	}
	if c.NArg() > 0 && c.Args().Get(c.NArg()-1) == "" {
		return usagef(c, "the folder's name is empty")
	}
	if c.IsSet("example") {
		return writeExample(c)
	}
	if err := needArgs(c, 2, 2); err != nil {
		return err
	}
	language, dir := c.Args().Get(0), filepath.Clean(c.Args().Get(1))
	if c.Bool("referee") {
		return writeGame(language, dir)
	}
	g, err := findGame(c.String("game"))
	if err != nil {
		return err
	}
	if g.Info().Stored() != nil {
		return handOutKit(g, c.String("game"), language, dir)
	}
	return writeKit(g.Name(), language, dir)
}

func writeKit(game, language, dir string) error {
	kit, err := starter.Find(language)
	if err != nil {
		return err
	}
	names, err := kit.Write(game, dir)
	if err != nil {
		return err
	}
	printWritten("a "+game+" bot", dir, names, kit.Edit)
	if kit.Build != "" {
		printf("Build:  (cd %s && %s)\n", asPath(dir), kit.Build)
	}
	flag := ""
	if game != registry.Names()[0] {
		flag = " --game " + game
	}
	printBotCommands(dir, "greedy", flag)
	warnIfMissing("kit", kit.Needs)
	return nil
}

func handOutKit(g referee.Referee, path, language, dir string) error {
	names, edit, err := starter.HandOut(g.Name(), g.Info(), language, dir)
	if err != nil {
		return err
	}
	printWritten("a "+g.Name()+" bot", dir, names, edit)
	opponent := asPath(dir)
	if baselines := g.Info().Baselines; len(baselines) > 0 {
		opponent = text.Shell(baselines[len(baselines)-1].Name)
	}
	printBotCommands(dir, opponent, " --game "+text.Shell(path))
	return nil
}

func writeGame(language, dir string) error {
	g, err := starter.FindGame(language)
	if err != nil {
		return err
	}
	names, err := g.Write(dir)
	if err != nil {
		return err
	}
	printWritten("a game", dir, names, g.Edit)
	printf("Check:  gavel check %s\nPlay:   gavel play random greedy --game %[1]s\nA bot:  gavel init %s mybot --game %[1]s\n", asPath(dir), g.Language)
	warnIfMissing("game", g.Needs)
	return nil
}

func writeExample(c *cli.Context) error {
	if c.NArg() > 1 {
		return usagef(c, "init --example NAME takes one folder at most, and got %d arguments", c.NArg())
	}
	example, err := starter.FindExample(c.String("example"))
	if err != nil {
		return err
	}
	dir := filepath.Clean(cmp.Or(c.Args().First(), example.Name))
	names, err := example.Write(dir)
	if err != nil {
		return err
	}
	g, err := findGame(filepath.Join(dir, "game.toml"))
	if err != nil {
		return err
	}
	printWritten("the game "+example.Name, dir, names, "")
	printf("Rules:  %s\n", text.Shell(filepath.Join(dir, "RULES.md")))
	if example.Prepare != "" {
		printf("First:  run %q in %s, to download the library that it uses\n", example.Prepare, asPath(dir))
	}
	info := g.Info()
	printf("Play:   gavel play %s %s --game %s\n", info.Baselines[0].Name, info.Baselines[1].Name, asPath(dir))
	if len(info.Kits) > 0 {
		printf("A bot:  gavel init %s mybot --game %s\n", info.Kits[0].Name, asPath(dir))
	}
	warnIfMissing("game", example.Needs)
	return nil
}

func printWritten(what, dir string, names []string, edit string) {
	printf("Wrote %s to %s: %s\n\n", what, text.Shell(dir), text.Line(text.List(names, "and")))
	if edit != "" {
		printf("Edit:   %s, at EDIT HERE\n", text.Shell(filepath.Join(dir, edit)))
	}
}

func printBotCommands(dir, opponent, flags string) {
	printf("Check:  gavel check %s%s\nPlay:   gavel play %[1]s %[3]s%[2]s\nRate:   gavel match %[1]s %[3]s%[2]s\n", asPath(dir), flags, opponent)
}

// asPath writes a folder as an argument. A bare name could be taken for a
// bundled bot's, a built-in game's or a flag.
func asPath(dir string) string {
	if filepath.IsLocal(dir) && dir != "." {
		dir = "./" + dir
	}
	return text.Shell(dir)
}

func warnIfMissing(what, program string) {
	if _, err := programs.Find(program); err != nil {
		notice("warning: this %s needs %s, which is not installed or not on PATH", what, program)
	}
}
