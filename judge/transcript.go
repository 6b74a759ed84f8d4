package judge

import (
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// A transcript writes each line that passes to or from a bot after its seat
// and a mark: > for stdin, < for stdout, ! for stderr. Bytes that did not end
// in a newline get one, and their mark is doubled.
type transcript struct {
	mu  sync.Mutex
	out io.Writer
}

func newTranscript(out io.Writer) *transcript {
	if out == nil {
		return nil
	}
	return &transcript{out: out}
}

func (t *transcript) tap(seat int) func(process.Stream, []byte) {
	if t == nil {
		return nil
	}
	return func(stream process.Stream, data []byte) {
		mark := "><!"[stream]
		var out []byte
		for line := range bytes.Lines(data) {
			if bytes.HasSuffix(line, []byte("\n")) {
				out = fmt.Appendf(out, "%d%c %s", seat, mark, line)
			} else {
				out = fmt.Appendf(out, "%d%c%c %s\n", seat, mark, mark, line)
			}
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		// The writer's owner hears of a failure; the game must not depend on it.
		_, _ = t.out.Write(out)
	}
}
