//go:build unix

package process

import (
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// closed stands for a pipe that has been closed. poll skips it.
const closed = -1

// pump waits for the pipes once, and serves those that are ready. It reports
// whether more may be ready at once.
func (p *Process) pump(wait time.Duration, sink Sink) (more bool, err error) {
	ready, err := p.poll(wait, 0, 0)
	return err == nil && p.serve(&ready, sink), err
}

// A readiness is the result of a poll.
type readiness struct {
	fds         [4]unix.PollFd
	interrupted bool
}

// poll waits for the pipes once. busy, unless 0, and until are as for pollOrKill.
func (p *Process) poll(wait, busy, until time.Duration) (_ readiness, err error) {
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
		p.killedBusy, err = pollOrKill(fds[:], wait, p.pid, busy, until)
	}
	if err != nil && !errors.Is(err, unix.EINTR) {
		return readiness{}, fmt.Errorf("cannot wait for a bot: %w", err)
	}
	return readiness{fds, err != nil}, nil
}

// serve reads and writes the pipes that are ready, and reports whether more may be at once.
func (p *Process) serve(ready *readiness, sink Sink) (more bool) {
	if ready.interrupted {
		return true
	}
	fds := &ready.fds
	if fds[3].Revents != 0 {
		p.sendMore()
	}
	if fds[2].Revents != 0 {
		more = p.read(&p.stderr, Stderr, readSize, sink) == readSize || fds[2].Revents&unix.POLLHUP != 0
	}
	if fds[1].Revents != 0 {
		more = p.read(&p.stdout, Stdout, readSize, sink) == readSize || fds[1].Revents&unix.POLLHUP != 0 || more
	}
	if fds[0].Revents != 0 {
		p.noteGone(p.keeper.readReport())
	}
	return more
}

// readUpTo reads the first size bytes of those that are in a pipe.
func (p *Process) readUpTo(stream Stream, size int, sink Sink) {
	fd := &p.stdout
	if stream == Stderr {
		fd = &p.stderr
	}
	for n := 1; n > 0 && size > 0 && *fd != closed; size -= n {
		n = p.read(fd, stream, min(size, readSize), sink)
	}
}

// read reads at most size bytes at once, and returns how many it got.
func (p *Process) read(fd *int, stream Stream, size int, sink Sink) int {
	n, err := unix.Read(*fd, p.buffer[:size])
	if n <= 0 {
		if !isTemporary(err) {
			closePipe(fd)
		}
		return 0
	}
	if p.Tap != nil {
		p.Tap(stream, p.buffer[:n])
	}
	sink.Receive(stream, p.buffer[:n])
	return n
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

func (p *Process) closeStdin() { closePipe(&p.stdin) }

func closePipe(fd *int) {
	if *fd != closed {
		_ = unix.Close(*fd)
		*fd = closed
	}
}
