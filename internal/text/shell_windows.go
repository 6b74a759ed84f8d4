package text

import "strings"

// Shell quotes s, if need be, for a command that the user is told to type. Both
// PowerShell and cmd read double quotes. Where one of them would expand or end
// what is in those, it is written for PowerShell, in single quotes.
func Shell(s string) string {
	if isPlain(s, `_-./:=+~\`) {
		return s
	}
	s = Line(s)
	// Before a closing quote, a backslash would reach the program as a quote.
	if strings.HasSuffix(s, `\`) {
		s += "."
	}
	if !strings.ContainsAny(s, "\"$`%“”„") {
		return `"` + s + `"`
	}
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(s) + "'"
}
