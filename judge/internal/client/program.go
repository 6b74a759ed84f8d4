// Package client talks to the referee programs that games bring.
package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/referee"
)

// StepLimit is the time that a referee has for each step, start-up included.
const StepLimit = 10 * time.Second

// How much of a referee's log is held, and how much of that a failure shows.
const (
	logBytes = 4 << 10
	logLines = 20
)

// A Program starts a referee's processes, and keeps those that can take another
// game. It is safe for concurrent use, and must be closed.
type Program struct {
	// Game names the game in a failure.
	Game    string
	Info    *referee.Info
	Command process.Command
	// StepLimit is the constant, except in tests.
	StepLimit time.Duration
	// GameMS is the time for a whole game, if the referee starts the bots.
	GameMS int
	// Arguments follow those of Command, with their placeholders filled in for each game.
	Arguments []string

	// takesSeed is set once a brutaltester referee is known to understand ###Seed.
	takesSeed atomic.Bool

	pool process.Pool
	mu   sync.Mutex
	idle []*connection
}

// Close ends the kept processes, and waits until they are gone.
func (p *Program) Close() {
	for c := p.takeIdle(); c != nil; c = p.takeIdle() {
		c.proc.Dismiss()
	}
	p.pool.Close()
}

func (p *Program) takeIdle() (c *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		c, p.idle = p.idle[last], p.idle[:last]
	}
	return c
}

func (p *Program) keep(c *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
}

func (p *Program) launch(command process.Command) (*connection, error) {
	proc, err := p.pool.Start(command)
	if errors.As(err, new(*process.StartError)) {
		return nil, &referee.Failure{Game: p.Game, Cause: fmt.Errorf("it could not be started: %w", err)}
	} else if err != nil {
		return nil, err
	}
	return &connection{proc: proc, limit: p.StepLimit}, nil
}

// A breach is something that a referee did wrong, as opposed to a failure of the judge.
type breach struct{ error }

func (b breach) Unwrap() error { return b.error }

func breachf(format string, args ...any) error { return breach{fmt.Errorf(format, args...)} }

func isBreach(err error) bool { return errors.As(err, new(breach)) }

// A connection is one process of a referee.
type connection struct {
	proc  *process.Process
	limit time.Duration

	// pending is the stdout that has not been taken. Its first scanned bytes hold no newline.
	pending []byte
	scanned int
	log     []byte
}

// Receive implements process.Sink.
func (c *connection) Receive(stream process.Stream, data []byte) {
	if stream == process.Stdout {
		c.pending = append(c.pending, data...)
	} else {
		c.addLog(data)
	}
}

func (c *connection) addLog(data []byte) {
	if c.log = append(c.log, data[max(0, len(data)-logBytes):]...); len(c.log) > 2*logBytes {
		c.log = append(c.log[:0], c.log[len(c.log)-logBytes:]...)
	}
}

// hasLine reports whether pending holds a whole line, or one that is too long.
func (c *connection) hasLine() bool {
	at := bytes.IndexByte(c.pending[c.scanned:], '\n')
	if at < 0 {
		c.scanned = len(c.pending)
	} else {
		c.scanned += at
	}
	return at >= 0 || c.scanned > referee.MaxStepBytes
}

// readLine returns the next line of stdout without its ending, in new memory.
func (c *connection) readLine(ctx context.Context, deadline time.Time) ([]byte, error) {
	outcome, err := c.proc.Await(ctx, deadline, c, c.hasLine)
	switch {
	case err != nil:
		return nil, err
	case c.scanned > referee.MaxStepBytes:
		c.pending = nil
		return nil, breachf("it wrote a line past the limit of %d MiB", referee.MaxStepBytes>>20)
	// A referee that logs without end always has a line ready.
	case outcome == process.Overdue || outcome == process.Done && time.Since(deadline) > c.limit:
		return nil, breachf("it took more than the limit of %v%s", c.limit, c.whyLate())
	case outcome == process.Closed && len(c.pending) == 0:
		return nil, c.ended()
	}
	line := bytes.Clone(c.pending[:c.scanned])
	c.pending, c.scanned = c.pending[min(c.scanned+1, len(c.pending)):], 0
	return bytes.TrimSuffix(bytes.TrimPrefix(line, []byte(text.BOM)), []byte("\r")), nil
}

func (c *connection) whyLate() string {
	if c.proc.WaitsForInput() {
		return ", and is waiting for input: it must answer what it was sent, and flush stdout"
	}
	return ""
}

func (c *connection) ended() error {
	ending := c.proc.Ending(c)
	if c.proc.OverMemory() {
		return breachf("it went past the limit on memory")
	}
	return breachf("it %s", ending)
}

// fail kills the process. If the referee is to blame for err, it returns a Failure.
func (c *connection) fail(game string, step int, err error) error {
	c.addLog(c.pending)
	c.proc.Kill(c)
	if !isBreach(err) {
		return err
	}
	if excuse := c.proc.Excuse(); excuse != nil {
		return fmt.Errorf("the referee of %s failed, perhaps through no fault of its own (%w): %w", game, err, excuse)
	}
	log := text.LastLines(string(bytes.ToValidUTF8(c.log, nil)), logLines)
	return &referee.Failure{Game: game, Step: step, Cause: err, Log: log}
}
