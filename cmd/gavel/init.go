package main

import (
	"os/exec"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/starter"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game/registry"
)

func init() { commands = append(commands, initCommand) }

func initCommand() *cli.Command {
	var languages []string
	for _, kit := range starter.All() {
		languages = append(languages, kit.Language)
	}
	return &cli.Command{
		Name: "init", ArgsUsage: "LANG DIR",
		Usage:  "write a starter bot in " + text.List(languages, "or"),
		Flags:  []cli.Flag{gameFlag()},
		Action: writeKit,
	}
}

func writeKit(c *cli.Context) error {
	if err := needArgs(c, 2, 2); err != nil {
		return err
	}
	g, err := registry.Find(c.String("game"))
	if err != nil {
		return badinput.Mark(err)
	}
	kit, err := starter.Find(c.Args().Get(0))
	if err != nil {
		return err
	}
	if c.Args().Get(1) == "" {
		return usagef(c, "the folder's name is empty")
	}
	dir := filepath.Clean(c.Args().Get(1))
	names, err := kit.Write(g.Name(), dir)
	if err != nil {
		return err
	}
	printf("Wrote a %s bot to %s: %s\n\n", g.Name(), text.Shell(dir), text.List(names, "and"))
	printf("Edit:   %s, at EDIT HERE\n", text.Shell(filepath.Join(dir, kit.Edit)))
	// A bare name could be taken for a bundled bot's, or for a flag.
	spec, game := text.Shell(dir), ""
	if filepath.IsLocal(dir) && dir != "." {
		spec = text.Shell("./" + dir)
	}
	if g.Name() != registry.Names()[0] {
		game = " --game " + g.Name()
	}
	if kit.Build != "" {
		printf("Build:  (cd %s && %s)\n", spec, kit.Build)
	}
	printf("Check:  gavel check %s%s\nPlay:   gavel play %[1]s greedy%[2]s\nRate:   gavel match %[1]s greedy%[2]s\n", spec, game)
	if _, err := exec.LookPath(kit.Needs); err != nil {
		notice("warning: this kit needs %s, which is not installed or not on PATH", kit.Needs)
	}
	return nil
}
