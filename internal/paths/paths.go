// Package paths answers the questions about a path that several packages ask.
package paths

import "os"

// Exists reports whether anything is at path, be it only a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsLeftOut reports whether a folder of that name is no part of the bot that
// holds it. These change without its author: __pycache__ when the bot runs, and
// gavel-out when gavel does.
func IsLeftOut(name string) bool {
	return name == ".git" || name == "__pycache__" || name == "gavel-out"
}
