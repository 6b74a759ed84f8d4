package text

import "testing"

func TestWordsAreQuotedForCmdAndPowerShell(t *testing.T) {
	for word, want := range map[string]string{
		`C:\bots\red.exe`: `C:\bots\red.exe`, `my bot`: `"my bot"`, `it's`: `"it's"`, `a,b`: `"a,b"`, `@a`: `"@a"`, ``: `""`,
		`my bots\`: `"my bots\."`, `$HOME's`: `'$HOME''s'`, `50%`: `'50%'`,
	} {
		if got := Shell(word); got != want {
			t.Errorf("%s is written as %s, not %s", word, got, want)
		}
	}
}
