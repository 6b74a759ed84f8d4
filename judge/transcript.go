package judge

import (
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// longestHeld bounds the start of a line that a transcript holds back.
const longestHeld = 1 << 20

// A transcript writes each line that passes to or from a bot after its seat
// and a mark: > for stdin, < for stdout, ! for stderr. Bytes that have no
// newline by the end of their turn get one, and their mark is doubled. A nil
// transcript records nothing.
type transcript struct {
	mu    sync.Mutex
	out   io.Writer
	held  [][3][]byte // by seat and stream
	ended bool
}

func newTranscript(out io.Writer, seats int) *transcript {
	if out == nil {
		return nil
	}
	return &transcript{out: out, held: make([][3][]byte, seats)}
}

func (t *transcript) tap(seat int) func(process.Stream, []byte) {
	if t == nil {
		return nil
	}
	return func(stream process.Stream, data []byte) {
		t.mu.Lock()
		defer t.mu.Unlock()
		held := &t.held[seat][stream]
		for line := range bytes.Lines(data) {
			if *held = append(*held, line...); line[len(line)-1] == '\n' || len(*held) > longestHeld || t.ended {
				t.write(seat, stream)
			}
		}
	}
}

// flush writes the lines that have not ended. After the last flush, none is
// held back.
func (t *transcript) flush(last bool) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended = last
	for seat := range t.held {
		for stream, held := range t.held[seat] {
			if len(held) > 0 {
				t.write(seat, process.Stream(stream))
			}
		}
	}
}

func (t *transcript) write(seat int, stream process.Stream) {
	mark, line := "><!"[stream:][:1], t.held[seat][stream]
	if line[len(line)-1] != '\n' {
		mark, line = mark+mark, append(line, '\n')
	}
	// The writer's owner hears of a failure; the game must not depend on it.
	_, _ = fmt.Fprintf(t.out, "%d%s %s", seat, mark, line)
	t.held[seat][stream] = line[:0]
}
