// Package kits holds the sources of the starter bots that "gavel init" writes.
package kits

import (
	"embed"
	"io/fs"
)

//go:embed go python java cpp js rust
var sources embed.FS

// Sources returns a folder for each language. It has the files that all of the
// language's kits share, and a folder for each game with the rest.
func Sources() fs.FS { return sources }
