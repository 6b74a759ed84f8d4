package link

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// framesIn feeds a stream to a framer in pieces, and returns its messages.
func framesIn(stream []byte, piece int) (messages []string, fault replay.Fault) {
	f := framer{log: &Log{}}
	for chunk := range slices.Chunk(stream, piece) {
		for f.Receive(process.Stdout, chunk); f.whole(); f.next() {
			messages = append(messages, string(f.body))
		}
	}
	return messages, f.fault
}

func TestFramesSurviveAnySplit(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		sent := rapid.SliceOf(rapid.String()).Draw(t, "messages")
		var stream []byte
		for _, message := range sent {
			stream = append(stream, rapid.StringOf(rapid.RuneFrom([]rune(" \t\r\n"))).Draw(t, "space")...)
			stream = append(stream, strconv.Itoa(len(message))+":"+message...)
		}
		if got, fault := framesIn(stream, rapid.IntRange(1, 50).Draw(t, "piece")); fault != "" || !slices.Equal(got, sent) {
			t.Fatalf("got %q, with the fault %q", got, fault)
		}
	})
}

func TestTheLongestFrameIsAllowedAndCostsNothingUntilItComes(t *testing.T) {
	f := framer{log: &Log{}}
	if f.Receive(process.Stdout, []byte("268435456:{")); f.fault != "" || cap(f.body) > 1<<10 {
		t.Errorf("the fault is %q, and %d bytes are held", f.fault, cap(f.body))
	}
}

func TestTheHandshakeHasItsOwnLimit(t *testing.T) {
	var pool process.Pool
	defer pool.Close()
	link := &offline{program: Program{Pool: &pool, Command: scripted("read")}, handshake: 200 * time.Millisecond}
	reply, err := link.Setup(t.Context(), &Setup{Conditions: Conditions{Log: &Log{}}, Limit: time.Hour})
	if err != nil || reply.Fault != replay.Timeout || !strings.HasPrefix(reply.Detail, "no handshake within 200 ms") || link.Ready() {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func FuzzOfflineFrames(f *testing.F) {
	for _, seed := range []string{
		`10:{"me":"a"} 21:{"ready":0,"state":1}`, `31:{"state":[{"a":"]"}],"pass":{}}`, `12:{"state":,1}`,
		`22:{"st\u0061te":1,"\n":2}`, `4:{"\u`, "999999999:", "0:0:", "1x",
	} {
		f.Add([]byte(seed), uint8(3))
	}
	f.Fuzz(func(t *testing.T, stream []byte, piece uint8) {
		stream = stream[:min(len(stream), maxAhead)]
		messages, fault := framesIn(stream, int(piece)+1)
		if again, sameFault := framesIn(stream, len(stream)+1); !slices.Equal(messages, again) || fault != sameFault {
			t.Fatalf("in pieces it is %q (%s), and whole %q (%s)", messages, fault, again, sameFault)
		}
		for _, message := range append(messages, string(stream)) {
			rest, state, err := splitState([]byte(message))
			trimmed := trim([]byte(message))
			isObject := json.Valid(trimmed) && trimmed[0] == '{'
			shallow := strings.Count(message, "[")+strings.Count(message, "{") <= 64
			if err == nil && !isObject || err != nil && isObject && shallow {
				t.Fatalf("%q gives the error %v", message, err)
			}
			if err == nil && (!json.Valid(lineAnswer(rest)) || state != nil && (!json.Valid(state) || !bytes.Contains(trimmed, state))) {
				t.Fatalf("%q gives the answer %s and the state %s", message, lineAnswer(rest), state)
			}
		}
	})
}
