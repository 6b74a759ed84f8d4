//go:build unix

package process

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// A judge that wakes late cannot tell by itself whether the bot ran meanwhile,
// nor when an answer came. So the bot's keeper is a witness: when a look is
// overdue, it runs the clock until the judge is back. The two share a page of
// memory, so that a turn in which nothing goes wrong takes no system call more.

// The phases of a request.
const (
	idle     = iota
	resuming // the bot may be paused still
	feeding  // the bot may be waiting for the rest of the request
	waiting
)

// A board is the memory that the judge and a keeper share. Its times are
// readings of now.
type board struct {
	// The judge writes these, looked last.
	phase       atomic.Int64
	pipes       [3]atomic.Int64 // the judge's descriptors, by Stream
	limit, left atomic.Int64
	due, looked atomic.Int64

	// rest is when the bot began to rest, or else awake, stopping or stopped. Both write it.
	rest atomic.Int64

	// The keeper writes these. about is the look after which it saw them, and
	// asOf is when it last did. The rest are a testimony's.
	about, asOf                         atomic.Int64
	ran                                 atomic.Int64
	output, ranToOutput, missedToOutput atomic.Int64
}

// A testimony is what a keeper has seen since the judge's last look.
type testimony struct {
	// ran is for how long it saw the bot free to run.
	ran time.Duration
	// output is how many bytes were in stdout before ran reached the limit. Of
	// the time until the last came, ranToOutput is in ran and missedToOutput is not.
	output                      int
	ranToOutput, missedToOutput time.Duration
}

func load(field *atomic.Int64) time.Duration { return time.Duration(field.Load()) }

// announce tells the keeper how the clock stands, and when the next look is due.
func (p *Process) announce(c *clock, phase int64, due time.Duration) {
	b := p.keeper.board
	if c.limit == NoLimit {
		return
	} else if p.Unsent() > 0 {
		phase = feeding
	}
	// Most of these seldom change, and a load costs less than a store.
	set := func(field *atomic.Int64, value int64) {
		if field.Load() != value {
			field.Store(value)
		}
	}
	for stream, fd := range [...]int{p.stdin, p.stdout, p.stderr} {
		set(&b.pipes[stream], int64(fd))
	}
	set(&b.limit, int64(c.limit))
	set(&b.left, int64(c.left()))
	set(&b.due, int64(due))
	set(&b.looked, int64(c.looked))
	set(&b.phase, phase)
}

// testimony asks what the keeper has seen since a look, at which the bot had
// left to run.
func (k *keeper) testimony(looked, left time.Duration) (seen testimony, ok bool) {
	const tries, pause = 400, 500 * time.Microsecond
	b, asked := k.board, now()
	if !k.witnesses {
		return seen, false
	}
	k.order(orderLook, nil, nil)
	// A bot outside the sandbox can stop its parent.
	_ = unix.Kill(k.pid, unix.SIGCONT)
	for try := 0; try < tries && !k.lost; try++ {
		if load(&b.about) == looked && (load(&b.asOf) >= asked || load(&b.ran) >= left) {
			break
		}
		time.Sleep(pause)
	}
	if load(&b.about) != looked {
		return seen, false
	}
	// The keeper may go on writing, in the opposite order.
	seen.ran, seen.output = load(&b.ran), int(b.output.Load())
	seen.ranToOutput, seen.missedToOutput = load(&b.ranToOutput), load(&b.missedToOutput)
	return seen, true
}
