package main

import (
	"strings"
	"testing"
)

func TestOnlyEnterMakesTheWipeGoUpALine(t *testing.T) {
	for line, want := range map[string]bool{"\n": true, "f\n": true, "": false, "f": false} {
		if up := strings.Contains(wipePrompt(line), "\x1b[A"); up != want {
			t.Errorf("after %q, the cursor goes up: %v", line, up)
		}
	}
}
