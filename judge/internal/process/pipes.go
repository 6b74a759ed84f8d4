package process

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// closed stands for a pipe that has been closed. poll skips it.
const closed = -1

// readSize is a pipe's default capacity, so one read empties it.
const readSize = 64 << 10

// drainReads lets Drain empty a pipe that the bot has enlarged to the usual
// maximum of 1 MiB, and yet end while the bot goes on writing.
const drainReads = 17

// longestPoll bounds how late a cancelled context is noticed. It also keeps
// the deadline sharp, since the kernel lets a poll overrun by 0.1% of its length.
const longestPoll = 50 * time.Millisecond

var buffers = sync.Pool{New: func() any { return new([readSize]byte) }}

// A Stream is one of a bot's standard files.
type Stream int

// The streams.
const (
	Stdin Stream = iota
	Stdout
	Stderr
)

// A Sink receives a bot's output. It must not keep the bytes.
type Sink interface {
	Receive(Stream, []byte)
}

// Discard is a Sink that drops everything.
var Discard Sink = discard{}

type discard struct{}

func (discard) Receive(Stream, []byte) {}

// An Outcome is why Await returned.
type Outcome int

// The outcomes.
const (
	Done    Outcome = iota
	Overdue         // the deadline passed
	Closed          // the bot exited, or closed its stdout
)

// Send writes to the bot's stdin without ever blocking. What does not fit is
// written during Await. What a bot will never read is dropped.
func (p *Process) Send(message []byte) {
	if len(p.outbox) == 0 {
		message = message[p.write(message):]
	}
	if len(message) > 0 {
		p.outbox = append(p.outbox, message...)
	}
}

// Unsent returns how many of the bytes sent are not in the pipe yet.
func (p *Process) Unsent() int { return len(p.outbox) }

// Await passes output to sink, and writes what is unsent, until done reports
// true. A zero deadline is none. What is in the pipes at the deadline still
// counts, so that the judge's own delay costs the bot nothing. A bot that is
// Overdue may have been sent its SIGKILL already, and is fit only for Kill.
func (p *Process) Await(ctx context.Context, deadline time.Time, sink Sink, done func() bool) (Outcome, error) {
	var busy time.Duration
	for looked := time.Now(); !done(); {
		// Cgroup v1 kills only the largest process, and the rest may wait for it.
		if p.cell != nil && time.Since(looked) >= longestPoll {
			if looked = time.Now(); p.OverMemory() {
				p.signal(unix.SIGKILL)
			}
		}
		wait := longestPoll
		if !deadline.IsZero() {
			wait = min(wait, time.Until(deadline))
		}
		if ended := p.gone || p.stdout == closed; ended || wait <= 0 {
			switch p.Drain(sink); {
			case done():
				return Done, nil
			case p.gone || p.stdout == closed:
				return Closed, nil
			}
			return Overdue, nil
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		// A bot that computes for a third of the last stretch dies at the deadline.
		// An idle one is in nobody's way, and lives until WaitsForInput has seen it.
		if wait < longestPoll && busy == 0 {
			busy = processorTime(p.pid) + wait/3
		}
		if _, err := p.pump(wait, busy, sink); err != nil {
			return 0, err
		}
		if p.killedBusy {
			return Overdue, nil
		}
	}
	return Done, nil
}

// Drain passes to sink the output that is already in the pipes.
func (p *Process) Drain(sink Sink) {
	for range drainReads {
		if more, _ := p.pump(0, 0, sink); !more {
			return
		}
	}
}

// pump waits for the pipes once, and serves those that are ready. It reports
// whether more may be ready at once. busy, unless 0, is as for pollOrKill.
func (p *Process) pump(wait, busy time.Duration, sink Sink) (more bool, err error) {
	// The kernel looks at these in order, so what the bot did first shows
	// whenever what it did later does: it logs, then answers, then exits.
	fds := [...]unix.PollFd{
		{Fd: int32(p.keeper.socket), Events: unix.POLLIN},
		{Fd: int32(p.stdout), Events: unix.POLLIN},
		{Fd: int32(p.stderr), Events: unix.POLLIN},
		{Fd: closed, Events: unix.POLLOUT},
	}
	if p.gone {
		fds[0].Fd = closed
	}
	if len(p.outbox) > 0 {
		fds[3].Fd = int32(p.stdin)
	}
	if busy == 0 {
		_, err = poll(fds[:], wait)
	} else {
		p.killedBusy, err = pollOrKill(fds[:], wait, p.pid, busy)
	}
	if errors.Is(err, unix.EINTR) {
		return true, nil
	} else if err != nil {
		return false, fmt.Errorf("cannot wait for a bot: %w", err)
	}
	if fds[3].Revents != 0 {
		if p.outbox = p.outbox[p.write(p.outbox):]; len(p.outbox) == 0 {
			p.outbox = nil
		}
	}
	if fds[2].Revents != 0 {
		more = p.read(&p.stderr, Stderr, sink) || fds[2].Revents&unix.POLLHUP != 0
	}
	if fds[1].Revents != 0 {
		more = p.read(&p.stdout, Stdout, sink) || fds[1].Revents&unix.POLLHUP != 0 || more
	}
	if fds[0].Revents != 0 {
		p.noteGone(p.keeper.readReport())
	}
	return more, nil
}

// read reads once, and reports whether the pipe may hold more.
func (p *Process) read(fd *int, stream Stream, sink Sink) bool {
	n, err := unix.Read(*fd, p.buffer[:])
	if n <= 0 {
		if !isTemporary(err) {
			closePipe(fd)
		}
		return false
	}
	if p.Tap != nil {
		p.Tap(stream, p.buffer[:n])
	}
	sink.Receive(stream, p.buffer[:n])
	return n == readSize
}

// write writes once, and returns how much of data is dealt with.
func (p *Process) write(data []byte) int {
	if p.stdin == closed {
		return len(data)
	}
	n, err := unix.Write(p.stdin, data)
	switch {
	case isTemporary(err):
		return 0
	case err != nil:
		closePipe(&p.stdin)
		return len(data)
	case p.Tap != nil:
		p.Tap(Stdin, data[:n])
	}
	return n
}

func isTemporary(err error) bool {
	return err != nil && (errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR))
}

// openPipes makes the three pipes, and returns the bot's ends.
func (p *Process) openPipes() (theirs []int, err error) {
	p.buffer = buffers.Get().(*[readSize]byte)
	for stream, ours := range []*int{&p.stdin, &p.stdout, &p.stderr} {
		ends, err := pipe()
		if err != nil {
			return theirs, err
		}
		if Stream(stream) == Stdin {
			ends[0], ends[1] = ends[1], ends[0]
		}
		*ours, theirs = ends[0], append(theirs, ends[1])
		if _, err := unix.FcntlInt(uintptr(*ours), unix.F_SETFL, unix.O_NONBLOCK); err != nil {
			return theirs, err
		}
	}
	return theirs, nil
}

func (p *Process) closePipes() {
	closePipe(&p.stdin)
	closePipe(&p.stdout)
	closePipe(&p.stderr)
	buffers.Put(p.buffer)
	p.buffer = nil
}

func closePipe(fd *int) {
	if *fd != closed {
		_ = unix.Close(*fd)
		*fd = closed
	}
}
