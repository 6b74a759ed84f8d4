// Package games holds the sources of the example games that "gavel init --example" writes.
//
// Go embeds no file of another module, so a game in Go is stored as the kits are:
// its go.mod is go.mod.txt, and its Go files are marked to be ignored.
package games

import (
	"embed"
	"io/fs"
)

//go:embed connect4 liarsdice goldrush chess chess/.gitignore
var sources embed.FS

// Sources returns a folder for each game.
func Sources() fs.FS { return sources }
