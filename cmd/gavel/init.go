package main

import (
	"cmp"
	"os/exec"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/examples/starter"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/gamedir"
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
		Usage:  "write a starter bot in " + text.List(languages, "or") + ", or a starter game",
		Flags:  []cli.Flag{gameFlag(), boolFlag("referee", "write a small game of your own, with its referee in python or go")},
		Action: writeStarter,
	}
}

func writeStarter(c *cli.Context) error {
	if err := cmp.Or(needArgs(c, 2, 2), atMostOne(c, "referee", "game")); err != nil {
		return err
	}
	if c.Args().Get(1) == "" {
		return usagef(c, "the folder's name is empty")
	}
	language, dir := c.Args().Get(0), filepath.Clean(c.Args().Get(1))
	if c.Bool("referee") {
		return writeGame(language, dir)
	}
	g, err := gamedir.Find(c.String("game"))
	if err != nil {
		return err
	}
	defer g.Close()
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
	if _, err := exec.LookPath(program); err != nil {
		notice("warning: this %s needs %s, which is not installed or not on PATH", what, program)
	}
}
