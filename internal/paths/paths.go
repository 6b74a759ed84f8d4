// Package paths answers the questions about a path that several packages ask.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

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

// Within returns the path that a person means, where relative ones start from dir.
func Within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	// On Windows, \bots and D:bots are not absolute, and do not start from dir either.
	if path != "" && os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != "" {
		if absolute, err := filepath.Abs(path); err == nil {
			return absolute
		}
	}
	return filepath.Join(dir, path)
}

// HasSeparator reports whether a word is written as a path, with a folder in it.
func HasSeparator(word string) bool { return strings.Contains(filepath.ToSlash(word), "/") }

// IsAbsAnywhere reports whether a stored path is absolute on the system that wrote it.
func IsAbsAnywhere(path string) bool { return strings.HasPrefix(path, "/") || isAbsOnWindows(path) }

func isAbsOnWindows(path string) bool {
	return strings.HasPrefix(path, `\\`) || len(path) > 2 && path[1:3] == `:\`
}

// Native writes an absolute path that any system has stored with this one's separators.
func Native(path string) string {
	if isAbsOnWindows(path) {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	return filepath.FromSlash(path)
}
