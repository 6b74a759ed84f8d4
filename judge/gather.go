package judge

import (
	"io"
	"time"
)

// A record waits for others for at most this long, or until they are this many bytes.
const (
	longestGathered = 20 * time.Millisecond
	mostGathered    = 64 << 10
)

// A gatherer passes a quick game's records on in one write. The table flushes
// it before anything that could keep a record waiting.
type gatherer struct {
	out    io.Writer
	held   []byte
	oldest time.Time
	// err is the first failure, which every later call returns.
	err error
}

func (g *gatherer) reset(out io.Writer) { *g = gatherer{out: out, held: g.held[:0]} }

func (g *gatherer) Write(record []byte) (int, error) {
	if len(record) > mostGathered {
		if g.flush() == nil {
			_, g.err = g.out.Write(record)
		}
		return len(record), g.err
	}
	if len(g.held) == 0 {
		g.oldest = time.Now()
	}
	if g.held = append(g.held, record...); len(g.held) > mostGathered || time.Since(g.oldest) > longestGathered {
		return len(record), g.flush()
	}
	return len(record), g.err
}

func (g *gatherer) flush() error {
	if len(g.held) > 0 && g.err == nil {
		_, g.err = g.out.Write(g.held)
	}
	g.held = g.held[:0]
	return g.err
}
