package text

import (
	"strings"
	"testing"
)

func TestDecodeReadsFilesAsTheyAreSaved(t *testing.T) {
	late := strings.Repeat("a", 5000)
	for saved, want := range map[string]string{
		"é€":                       "é€",
		BOM + "é€":                 "é€",
		"\xe9\x80":                 "é€",
		"\xff\xfe\xe9\x00\xac\x20": "é€",
		"\xfe\xff\x00\xe9\x20\xac": "é€",
		late + "é":                 late + "é",
		late + "\xe9":              late + "é",
		"":                         "",
	} {
		if got := string(Decode([]byte(saved))); got != want {
			t.Errorf("%q reads as %q, not %q", Clip(saved, 20), Clip(got, 20), Clip(want, 20))
		}
	}
}
