package process

import (
	"sync"
)

// readSize is a pipe's default capacity, so one read empties it.
const readSize = 64 << 10

// drainReads lets Drain empty a pipe that the bot has enlarged to the usual
// maximum of 1 MiB, and yet end while the bot goes on writing.
const drainReads = 17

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

// Send writes to the bot's stdin without ever blocking. What does not fit is
// written during the next wait. What a bot will never read is dropped.
func (p *Process) Send(message []byte) {
	if len(p.outbox) == 0 && len(message) > 0 {
		message = message[p.write(message):]
	}
	if len(message) > 0 {
		p.outbox = append(p.outbox, message...)
	}
}

// sendRequest is Send. If the request is the last, stdin closes behind it.
func (p *Process) sendRequest(request []byte, last bool) {
	p.Send(request)
	if p.lastSent = last; last && p.Unsent() == 0 {
		p.closeStdin()
	}
}

// EndInput closes the program's stdin, once all is sent.
func (p *Process) EndInput() { p.sendRequest(nil, true) }

// sendMore writes from the outbox, now that stdin has room.
func (p *Process) sendMore() {
	if p.outbox = p.outbox[p.write(p.outbox):]; len(p.outbox) == 0 {
		if p.outbox = nil; p.lastSent {
			p.closeStdin()
		}
	}
}

// Unsent returns how many of the bytes sent are not in the pipe yet.
func (p *Process) Unsent() int { return len(p.outbox) }

// Drain passes to sink the output that is already in the pipes.
func (p *Process) Drain(sink Sink) {
	for range drainReads {
		if more, _ := p.pump(0, sink); !more {
			return
		}
	}
}
