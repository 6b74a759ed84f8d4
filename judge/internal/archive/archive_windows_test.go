package archive

import (
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/badinput"
)

func TestNamesThatWindowsCannotHoldAreTheArchivesFault(t *testing.T) {
	for name, want := range map[string]string{
		"src/aux.c": "means a device", "what?.txt": "cannot hold ?", "bot.py:stream": "cannot hold :", "notes./a": "cannot end in a dot",
		"BOT.py": "upper and lower case",
	} {
		if _, err := unpack(t, zipOf(t, nil, "bot.py", name)); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
