package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

func init() { commands = append(commands, standingsCommand) }

func standingsCommand() *cli.Command {
	return &cli.Command{
		Name: "standings", ArgsUsage: "DIR",
		Usage: "show a contest's table, from its replays",
		Flags: []cli.Flag{jsonFlag()},
		Action: func(c *cli.Context) error {
			if err := needArgs(c, 1, 1); err != nil {
				return err
			}
			folder, err := contest.Open(c.Args().First())
			if err != nil {
				return err
			}
			return printStandings(c, folder)
		},
	}
}

func printStandings(c *cli.Context, folder *contest.Folder) error {
	s, err := folder.Standings()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(s)
	}
	rows := [][]string{{"Rank", "Entrant", "Games", "Won", "Drawn", "Lost", "Points", "Score", "Faults"}}
	for _, r := range s.Rows {
		rows = append(rows, []string{
			text.Number(r.Rank), r.Name, text.Number(r.Games), text.Number(r.Wins), text.Number(r.Draws),
			text.Number(r.Losses), fmt.Sprint(r.Points), text.Number(r.Score), text.Number(r.Faults),
		})
	}
	printf("%s", text.Table("rl", rows))
	return nil
}
