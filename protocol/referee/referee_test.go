package referee

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

// echo tells seat 1 what seat 0 answered, and ends at a fault.
type echo struct{ turns int64 }

func beginEcho(s *Start) (Game, Step, error) {
	if s.Players != 2 {
		return nil, Step{}, errors.New("echo is for two")
	}
	return &echo{}, Step{Setup: []any{s.Map, s.Rules}, Ask: []Ask{{Seat: 0, State: []int64{s.Seed, s.Clock.BankMS}}}}, nil
}

func (e *echo) Next(answers []Answer) (Step, error) {
	e.turns++
	a := answers[0]
	if a.Fault != "" {
		return Step{Over: true, Scores: []int64{e.turns, a.BankMS}, Reason: a.Fault, Moves: []Move{{Move: 0, To: []int{}}, {Move: "<"}}}, nil
	}
	return Step{Moves: []Move{{Move: a.Move, To: []int{1}}}, Ask: []Ask{{Seat: 0, Text: a.Text, Lines: new(0)}}}, nil
}

const start = `{"type":"start","protocol":1,"players":2,"seed":9007199254740991,"rules":{"n":1},"map":null,"clock":{"bank_ms":5},"new":1}` + "\n"

func TestServePlaysGameAfterGame(t *testing.T) {
	game := start + "\r\n" +
		`{"type":"answers","answers":[{"seat":0,"move":{"a":[1]},"text":"b\n","ms":1.5}]}` + "\r\n" +
		`{"type":"answers","answers":[{"seat":0,"fault":"timeout","ms":9,"bank_ms":3}]}` + "\n"
	want := `{"reusable":true,"setup":[null,{"n":1}],"ask":[{"seat":0,"state":[9007199254740991,5]}]}
{"moves":[{"seat":0,"move":{"a":[1]},"to":[1]}],"ask":[{"seat":0,"text":"b\n","lines":0}]}
{"moves":[{"seat":0,"move":0,"to":[]},{"seat":0,"move":"<"}],"over":true,"scores":[2,3],"reason":"timeout"}
`
	var out strings.Builder
	if err := Serve(strings.NewReader(game+game), &out, beginEcho); err != nil || out.String() != want+want {
		t.Errorf("got %v and\n%s\nwant twice\n%s", err, &out, want)
	}
}

func TestServeNamesWhatItCannotAnswer(t *testing.T) {
	lost := `{"type":"answers","answers":[{"fault":"crash"}]}` + "\n"
	for in, want := range map[string]string{
		"7 6\n":                         "not a line of gavel's referee protocol",
		`{"type":"setup"}`:              `not "setup"`,
		`{"type":"start","protocol":2}`: "the judge speaks protocol 2",
		`{"type":"start","protocol":1}`: "echo is for two",
		lost:                            "no game in progress",
		start + lost + lost:             "no game in progress",
	} {
		if err := Serve(strings.NewReader(in), io.Discard, beginEcho); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", in, err, want)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	in := start + strings.Repeat(`{"type":"answers","answers":[{"seat":0,"move":{"column":3},"ms":0.05}]}`+"\n", b.N)
	b.ResetTimer()
	if err := Serve(strings.NewReader(in), io.Discard, beginEcho); err != nil {
		b.Fatal(err)
	}
}
