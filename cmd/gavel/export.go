package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/export"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

func init() { commands = append(commands, exportCommand) }

func exportCommand() *cli.Command {
	return &cli.Command{
		Name: "export", ArgsUsage: "DIR | REPLAY…",
		Usage: "print results as CSV, with a row for each bot in each game",
		Flags: []cli.Flag{
			boolFlag("turns", "print a row for each turn, with the numbers that the bot reported"),
			boolFlag("jsonl", "print JSON Lines in place of CSV"),
		},
		Action: func(c *cli.Context) error {
			source, err := exportSource(c)
			if err != nil {
				return err
			}
			return export.Write(c.Context, stdout, source, export.Options{
				Turns: c.Bool("turns"), JSONL: c.Bool("jsonl"), Notice: func(sentence string) { notice("%s", sentence) },
			})
		},
	}
}

func exportSource(c *cli.Context) (export.Source, error) {
	if err := needArgs(c, 1, -1); err != nil {
		return nil, err
	}
	for _, path := range c.Args().Slice() {
		switch info, err := os.Stat(path); {
		case err != nil: // Reading it says why.
		case info.IsDir() && c.NArg() == 1:
			return folderSource(path)
		case !info.Mode().IsRegular():
			return nil, usagef(c, "export takes one folder, or replays that are ordinary files, and %s is neither", path)
		}
	}
	return export.Files(c.Args().Slice()), nil
}

func folderSource(dir string) (export.Source, error) {
	folder, err := contest.Open(dir)
	if err != nil {
		return nil, err
	}
	s, err := folder.Standings()
	if err != nil {
		return nil, err
	}
	if noteTorn(folder, s); s.Games < s.Planned {
		progressf("%s is not over: it has %s so far.", dir, text.Count(s.Games, "game"))
	}
	if keep := folder.Spec.Keep; keep != contest.KeepAll {
		notice("warning: %s was played with --keep %s, so the games without a replay have no turns, times or stats", dir, keep)
	}
	return export.Folder(folder), nil
}
