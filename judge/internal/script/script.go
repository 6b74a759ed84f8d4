// Package script writes scripts for the system's shell, which is sh or cmd.
package script

import "strings"

// Quote writes words as a command for sh. It takes any bytes, where text.Shell is
// for people and spells out some. It adds no backslash, so handin.Split gives the
// words back on Windows too.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
	}
	return strings.Join(quoted, " ")
}
