package protocol_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/protocol"
)

type state struct{ Left int }

type move struct {
	Vertex int `json:"vertex,omitempty"`
}

// A parrot answers with the turns that it has left, and notes what it heard.
type parrot struct{ heard []string }

func (p *parrot) Setup(s *protocol.Setup) (protocol.Ready, error) {
	p.heard = append(p.heard, fmt.Sprint(s.Game, s.Seat, s.Resumed, len(s.Map)))
	return protocol.Ready{Reusable: true}, nil
}

func (p *parrot) Turn(t *protocol.Turn[state, move]) (protocol.Answer[move], error) {
	p.heard = append(p.heard, fmt.Sprint(t.Moves, t.Deadline().Sub(t.Received).Round(time.Millisecond)))
	return protocol.Answer[move]{Move: move{t.State.Left}, Note: "a\nb"}, nil
}

func (p *parrot) End(e *protocol.End[move]) { p.heard = append(p.heard, fmt.Sprint(e.Scores, e.Ranks)) }

func TestServeAnswersEachRequestAndSkipsWhatItDoesNotKnow(t *testing.T) {
	in := `{"type":"setup","game":"g","seat":1,"resumed":true,"new":1,"map":"` + strings.Repeat("m", 3<<20) + "\"}\r\n\n" +
		`{"type":"later"}` + "\n" +
		`{ "turn": 3, "type": "turn", "time_ms": 500, "moves": [{"seat":0,"move":{"vertex":4}}], "state": {"left":9} }` + "\n" +
		`{"type":"end","moves":[],"scores":[5,6],"ranks":[2,1]}`
	var out strings.Builder
	bot := &parrot{}
	if err := protocol.Serve(strings.NewReader(in), &out, bot); err != nil {
		t.Fatal(err)
	}
	if want := `{"ready":true,"reusable":true}` + "\n" + `{"vertex":9,"turn":3,"note":"a\nb"}` + "\n"; out.String() != want {
		t.Errorf("got %s, want %s", &out, want)
	}
	if got, want := strings.Join(bot.heard, "|"), "g1 true 3145730|[{0 {4}}] 500ms|[5 6] [2 1]"; got != want {
		t.Errorf("it heard %s, not %s", got, want)
	}
}

func TestServeFailsOnWhatItCannotReadOrSay(t *testing.T) {
	for in, want := range map[string]string{
		"hello":                              "not a line of gavel's protocol",
		`{"type":"turn","turn":`:             "cannot read a turn",
		`{"type":"setup","seat":"one"}`:      "cannot read a setup",
		`{"type":"turn","state":{"left":0}}`: "does not encode as a JSON object with a key",
	} {
		if err := protocol.Serve(strings.NewReader(in), &strings.Builder{}, &parrot{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", in, err, want)
		}
	}
}

// A counter gives stats, one of which JSON cannot hold.
type counter struct{ parrot }

func (*counter) Turn(*protocol.Turn[state, move]) (protocol.Answer[move], error) {
	return protocol.Answer[move]{Move: move{1}, Stats: &protocol.Stats{"nodes": 81234, "depth": 7, "eval": math.Inf(1)}}, nil
}

func TestServeSendsTheStatsThatAreFinite(t *testing.T) {
	var out strings.Builder
	if err := protocol.Serve(strings.NewReader(`{"type":"turn","turn":2}`), &out, &counter{}); err != nil {
		t.Fatal(err)
	}
	if want := `{"vertex":1,"turn":2,"stats":{"depth":7,"nodes":81234}}` + "\n"; out.String() != want {
		t.Errorf("got %s, want %s", &out, want)
	}
}
