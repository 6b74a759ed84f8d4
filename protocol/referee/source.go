package referee

import _ "embed" // for source

//go:embed referee.go
var source string

// Source returns the loop as one Go file, to be copied into a game's folder.
func Source() string { return source }
