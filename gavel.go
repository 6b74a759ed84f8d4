// Package gavel holds the pages of the manual that an arena shows its entrants.
// The judge is package judge, and the command is cmd/gavel.
package gavel

import (
	"embed"
	"io/fs"
)

//go:embed PROTOCOL.md docs/voronoi.md docs/punter.md
var manual embed.FS

// Manual holds PROTOCOL.md, and docs/NAME.md for each built-in game.
func Manual() fs.FS { return manual }
