//go:build unix

package text

import (
	"os/exec"
	"testing"
)

func TestAShellReadsAQuotedWordBack(t *testing.T) {
	for _, word := range []string{"", "a b", "it's", "$(echo x)`echo y`", "*", "~", "a;b", `\`} {
		if out, err := exec.Command("sh", "-c", "printf %s "+Shell(word)).Output(); err != nil || string(out) != word {
			t.Errorf("%q came back as %q, %v", word, out, err)
		}
	}
}
