package main

import (
	"os"
	"os/signal"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/served"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/game/registry"
)

func init() { commands = append(commands, refereeCommand) }

func refereeCommand() *cli.Command {
	return &cli.Command{
		Name: "referee", ArgsUsage: strings.Join(registry.Names(), "|"),
		Usage: "run a built-in game as a referee, on stdin and stdout",
		Action: func(c *cli.Context) error {
			if err := needArgs(c, 1, 1); err != nil {
				return err
			}
			g, err := registry.Find(c.Args().First())
			if err != nil {
				return badinput.Mark(err)
			}
			// Reading stdin does not watch the context, so Ctrl-C must end the process itself.
			signal.Reset()
			return badinput.Mark(served.Serve(g, os.Stdin, os.Stdout))
		},
	}
}
