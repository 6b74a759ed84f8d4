package paths

import (
	"path/filepath"
	"testing"
)

func TestAPortableNameIsOneThatWindowsAllows(t *testing.T) {
	for name, want := range map[string]string{
		"red": "red", "console": "console", "com10": "com10", "aux-2": "aux-2",
		"Aux": "_Aux", "nul.tar.gz": "_nul.tar.gz", "con .txt": "_con .txt", "COM1": "_COM1", "lpt²": "_lpt²",
		"Team: why?": "Team_ why_", "Jr.": "Jr._", "end ": "end _",
	} {
		if got := Portable(name); got != want || CheckName(got) != nil {
			t.Errorf("%q becomes %q, not %q: %v", name, got, want, CheckName(got))
		}
	}
}

func TestPathsFromOtherSystemsAreKnownAsAbsolute(t *testing.T) {
	for stored, want := range map[string]string{"/home/a/bot.py": "/home/a/bot.py", `C:\a b\bot.py`: "C:/a b/bot.py", `\\host\share\bot`: "//host/share/bot"} {
		if got := Native(stored); !IsAbsAnywhere(stored) || got != filepath.FromSlash(want) {
			t.Errorf("%s is read as %s", stored, got)
		}
	}
	if IsAbsAnywhere("bots/0-red/bot") {
		t.Error("a stored copy's path is taken for absolute")
	}
}
