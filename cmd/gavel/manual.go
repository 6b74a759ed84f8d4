package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/manual"
)

// manWord is the hidden command that prints the man page, for the packages.
const manWord = "__man"

// flagGroups are the flags that the manual lists once, and not with each command.
func flagGroups() []manual.Group {
	return []manual.Group{
		{Title: "Game flags", Flags: dealFlags()},
		{Title: "Time and sandbox flags", Flags: limitFlags()},
		{Title: "Format flags", Flags: planFlags()},
		{Title: "Run flags", Flags: localRunFlags()},
		{Title: "Cluster flags", Flags: clusterFlags()},
	}
}

func printMan(app *cli.App) { printf("%s", manual.Man(app, flagGroups())) }
