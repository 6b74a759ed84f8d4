package paths

import (
	"path/filepath"
	"strings"
)

// IsLitter reports whether a file is one that macOS or Windows leaves in a
// folder that someone has looked at or copied.
func IsLitter(path string) bool {
	name := filepath.Base(path)
	return name == ".DS_Store" || name == "Thumbs.db" || name == "desktop.ini" || strings.HasPrefix(name, "._")
}
