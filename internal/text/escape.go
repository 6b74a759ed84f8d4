// Package text keeps what users wrote as text: on its way in from a file, and
// on its way out to a terminal, a path or a spreadsheet.
package text

import (
	"strconv"
	"strings"
	"unicode"
)

// IsUnsafe reports whether r could move the cursor, start an escape sequence
// or reorder what a terminal shows.
func IsUnsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}

// Line makes s safe to print within one line of a terminal, by writing out
// its control characters as Go escapes.
func Line(s string) string { return escape(s, "") }

// Lines is Line, but keeps newlines and tabs.
func Lines(s string) string { return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

func escape(s, keep string) string {
	var b strings.Builder
	for _, r := range s {
		if IsUnsafe(r) && !strings.ContainsRune(keep, r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Indent returns s, made safe, with prefix before each line and a newline after.
func Indent(s, prefix string) string {
	var b strings.Builder
	for line := range strings.SplitSeq(strings.TrimRight(Lines(s), "\n"), "\n") {
		b.WriteString(prefix + line + "\n")
	}
	return b.String()
}
