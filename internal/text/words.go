package text

import (
	"strconv"
	"strings"
)

// Number writes n with a comma between thousands.
func Number[N int | int64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count writes "1 game" or "1,200 games", for a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins words as "a, b and c", with the given last conjunction.
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// Millis writes a time in milliseconds, with as many decimals as are of use.
func Millis(ms float64) string {
	decimals := 1
	if ms < 1 {
		decimals = 2
	}
	return strconv.FormatFloat(ms, 'f', decimals, 64) + " ms"
}
