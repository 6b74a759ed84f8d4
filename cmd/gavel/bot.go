package main

import (
	"os"

	"github.com/urfave/cli/v2"

	_ "github.com/gavel-judge/gavel/cmd/gavel/internal/quickbot" // It serves this command when the name comes first.
	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/text"
)

func init() { commands = append(commands, botCommand) }

func botCommand() *cli.Command {
	return &cli.Command{
		Name: "bot", ArgsUsage: "[NAME [its flags]]",
		Usage:       "list the bundled bots, or run one on stdin and stdout",
		Description: "To see a bot's own flags:\n\n  gavel bot search --help",
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return examples.Serve(c.Args().First(), c.Args().Tail(), os.Stdin, os.Stdout)
			}
			rows := [][]string{{"Game", "Bot", "Plays"}}
			for _, b := range examples.List() {
				rows = append(rows, []string{b.Game, b.Name, b.About})
			}
			printf("%s", text.Table("lll", rows))
			return nil
		},
	}
}
