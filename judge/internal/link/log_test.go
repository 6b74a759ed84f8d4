package link

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

func TestALogKeepsTheHeadAndTheTailOfATurn(t *testing.T) {
	var source []byte
	for i := 0; len(source) < 10*maxTurnLog; i++ {
		source = fmt.Appendln(source, i)
	}
	const half = maxTurnLog / 2
	size := rapid.OneOf(rapid.IntRange(0, maxTurnLog+1), rapid.IntRange(half-1, half+1))
	testenv.Property(t, func(t *rapid.T) {
		var log Log
		for range 2 {
			var written int
			for _, n := range rapid.SliceOfN(size, 0, 8).Draw(t, "writes") {
				log.Add(source[written : written+n])
				written += n
			}
			want := string(source[:written])
			if written > maxTurnLog {
				want = fmt.Sprintf("%s\n[gavel: %d bytes cut: the limit is 16 KiB a turn]\n%s", want[:half], written-maxTurnLog, want[written-half:])
			}
			if held := len(log.head) + len(log.tail); held > 2*maxTurnLog {
				t.Fatalf("it holds %d bytes", held)
			}
			if got := log.Take(); got != want {
				t.Fatalf("of %d bytes it kept %d, and they are not the %d wanted", written, len(got), len(want))
			}
		}
	})
}

func TestALogEndsAtTheLimitForAGame(t *testing.T) {
	for _, perTurn := range []int{10_000, maxTurnLog, 100_000} {
		var log Log
		var all strings.Builder
		for range 200 {
			log.Add(bytes.Repeat([]byte("x"), perTurn))
			all.WriteString(log.Take())
		}
		if kept, marks := strings.Count(all.String(), "x"), strings.Count(all.String(), "1 MiB a game"); kept != maxGameLog || marks != 1 {
			t.Errorf("at %d bytes a turn it kept %d, and marked the end %d times", perTurn, kept, marks)
		}
	}
}

func TestALogIsAlwaysUTF8(t *testing.T) {
	for _, text := range []string{"a\xffb", strings.Repeat("€", maxTurnLog)} {
		var log Log
		log.Add([]byte(text))
		if got := log.Take(); !utf8.ValidString(got) || !strings.Contains(got, "\uFFFD") {
			t.Errorf("%.10q became %.10q", text, got)
		}
	}
}
