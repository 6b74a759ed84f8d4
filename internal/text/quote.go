package text

import (
	"strings"
	"unicode"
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
	return slug[:min(len(slug), 40)]
}

// Shell quotes s, if need be, for a command that the user is told to type.
func Shell(s string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:=,+@", r)
	}
	if s != "" && strings.IndexFunc(s, func(r rune) bool { return !plain(r) }) < 0 {
		return s
	}
	return "'" + strings.ReplaceAll(Line(s), "'", `'\''`) + "'"
}
