package text

import (
	"strings"
	"unicode"

	"github.com/gavel-judge/gavel/internal/paths"
)

// Cell makes s safe as a CSV cell: a spreadsheet will not run it as a formula.
func Cell(s string) string {
	s = Line(s)
	if trimmed := strings.TrimSpace(s); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + s
	}
	return s
}

// Slug makes s safe as one element of a path or URL. Different texts can have
// the same slug.
func Slug(s string) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_'
	})
	slug := strings.Join(words, "-")
	if slug == "" {
		return "x"
	}
	return paths.Portable(slug[:min(len(slug), 40)])
}

// POSIX quotes s, if need be, as sh would have it. It is for what is stored, and
// must be the same on every system. Shell is for what is shown.
func POSIX(s string) string {
	if isPlain(s, "_-./:=,+@") {
		return s
	}
	return "'" + strings.ReplaceAll(Line(s), "'", `'\''`) + "'"
}

// isPlain reports whether s is a word of only letters, digits and those signs.
func isPlain(s, signs string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(signs, r)
	})
}
