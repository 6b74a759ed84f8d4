package link

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/protocol"
)

// scan gives a scanner that listens for turn 4 the output, in pieces of a size.
func scan(output []byte, piece int) (*scanner, string) {
	var all bytes.Buffer
	s := &scanner{log: &Log{Live: &all}}
	s.listen(4)
	for ; len(output) > 0; output = output[min(piece, len(output)):] {
		s.Receive(process.Stdout, output[:min(piece, len(output))])
	}
	s.endOutput()
	s.stop()
	return s, all.String()
}

func TestTheScannerFindsTheAnswer(t *testing.T) {
	for _, c := range []struct{ output, answer, log string }{
		{"{\"a\":1}\n", `{"a":1}`, ""},
		{"\xef\xbb\xbf\r\n \t{\"a\":1}\r\n", `{"a":1}`, ""},
		{"thinking\n{\"a\":1}\nso {\"a\":1}\nmore", `{"a":1}`, "thinking\nso {\"a\":1}\nmore"},
		{"{\"a\":1}\nand\n{\"a\":2}\n{\"a\":3}", `{"a":1}`, "and\n[gavel: " + surplus + "]\n{\"a\":2}\n{\"a\":3}"},
		{"{\"turn\":2}\n{\"turn\":4}\n", `{"turn":4}`, "[gavel: skipped in turn 4, as it answers turn 2]\n{\"turn\":2}\n"},
		{`{"a":1}`, `{"a":1}`, ""},
		{`{"a":`, "", `{"a":`},
		{"best: {\"a\":1}\n", "", "best: {\"a\":1}\n"},
	} {
		if s, log := scan([]byte(c.output), 3); string(s.answer) != c.answer || log != c.log || s.invalid != nil {
			t.Errorf("%q: answer %q, log %q, error %v", c.output, s.answer, log, s.invalid)
		}
	}
}

func TestALineMayBeAsLongAsTheLimit(t *testing.T) {
	for extra, floods := range []bool{false, true} {
		line := `{"note":"` + strings.Repeat("x", protocol.MaxLine-len(`{"note":""}`)+extra) + "\"}\n"
		if s, _ := scan([]byte(line), 64<<10); s.flooded != floods || s.answered == floods {
			t.Errorf("%d bytes past the limit: flooded %v, answered %v", extra, s.flooded, s.answered)
		}
	}
}

func TestAnswersThatAreNotJSONAreExplained(t *testing.T) {
	for line, want := range map[string]string{
		`{'vertex': 3}`: "Python dict", `{"pass": True}`: "Python dict", `{`: "pretty-printed",
		`{"a":1}{"a":2}`: "two objects", `{"\u`: "not JSON", `{"\29\`: "not JSON",
	} {
		s, _ := scan([]byte(line+"\n"), 1)
		if s.invalid == nil || !strings.Contains(whyNotJSON(s.answer, s.invalid), want) {
			t.Errorf("%s: error %v, and want %q", line, s.invalid, want)
		}
	}
}

// How output is cut into reads must change nothing.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{"log\r\n{\"turn\":2}\n{\"turn\":4,\"vertex\":1}\nrest {\n{}\n{", "\xef\xbb\xbf{\"\\u\n", `12:{"me":"a"}`, "{\"turn\":\n"} {
		f.Add([]byte(seed), uint8(2))
	}
	f.Fuzz(func(t *testing.T, output []byte, piece uint8) {
		whole, wholeLog := scan(output, len(output))
		cut, cutLog := scan(output, int(piece)+1)
		if !bytes.Equal(whole.answer, cut.answer) || wholeLog != cutLog || (whole.invalid == nil) != (cut.invalid == nil) {
			t.Fatalf("whole: %q, log %q; in pieces: %q, log %q", whole.answer, wholeLog, cut.answer, cutLog)
		}
		if whole.answered && (whole.answer[0] != '{' || !bytes.Contains(output, whole.answer) || bytes.Contains(whole.answer, []byte("\n"))) {
			t.Fatalf("the answer is %q", whole.answer)
		}
		if whole.invalid != nil && whyNotJSON(whole.answer, whole.invalid) == "" {
			t.Fatal("there is no explanation")
		}
	})
}
