package link

import (
	"bytes"
	"fmt"

	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// The limits on a 2017 entry's message.
const (
	maxFrame       = 256 << 20
	maxFrameDigits = 9
)

// maxAhead is how much is kept of what follows a message that has not been
// taken yet, and of output that is not a message.
const maxAhead = 64 << 10

// A framer finds the N:JSON messages in a 2017 entry's stdout, and logs its stderr.
type framer struct {
	log *Log

	digits, length int
	open           bool // the colon has been read
	body           []byte
	ahead          []byte // what came after the whole body

	fault  replay.Fault
	detail string
	junk   []byte // the output that is at fault
}

// whole reports whether body is a whole message.
func (f *framer) whole() bool { return f.open && len(f.body) == f.length }

// begun reports whether a message has started.
func (f *framer) begun() bool { return f.digits > 0 }

// next drops the present message, and starts on what came after it.
func (f *framer) next() {
	ahead := f.ahead
	*f = framer{log: f.log, body: f.body[:0]}
	f.Receive(process.Stdout, ahead)
}

// reset starts on the output of a new process.
func (f *framer) reset(log *Log) { *f = framer{log: log, body: f.body[:0]} }

// Receive implements process.Sink.
func (f *framer) Receive(stream process.Stream, data []byte) {
	if stream != process.Stdout {
		f.log.Add(data)
		return
	}
	for len(data) > 0 && !f.open && f.fault == "" {
		if f.readLength(data[0]); f.fault == "" {
			data = data[1:]
		}
	}
	if f.fault != "" {
		f.junk = appendUpTo(f.junk, data, maxAhead)
		return
	}
	// The body grows with what arrives, so a length alone takes no memory.
	n := min(len(data), f.length-len(f.body))
	if len(f.body)+n > cap(f.body) {
		f.body = append(make([]byte, 0, min(f.length, max(2*cap(f.body), len(f.body)+n))), f.body...)
	}
	f.body, f.ahead = append(f.body, data[:n]...), appendUpTo(f.ahead, data[n:], maxAhead)
}

func (f *framer) readLength(c byte) {
	switch isDigit := '0' <= c && c <= '9'; {
	case isDigit && f.digits == maxFrameDigits:
		f.fail(replay.Malformed, "a message's length has more than nine digits")
	case isDigit:
		f.digits, f.length = f.digits+1, 10*f.length+int(c-'0')
	case c == ':' && f.length > maxFrame:
		f.fail(replay.Flood, fmt.Sprintf("a message is longer than the limit of %d MiB", maxFrame>>20))
	case c == ':' && f.begun():
		f.open = true
	case !f.begun() && bytes.IndexByte([]byte(" \t\r\n"), c) >= 0:
	case !f.begun() && c == '{':
		f.fail(replay.Malformed, "a message has no length before it: write N:JSON, or leave out icfp: if the bot speaks gavel's own protocol")
	default:
		f.fail(replay.Malformed, "stdout holds text that is not an N:JSON message: write logs to stderr, and count N in bytes")
	}
}

func (f *framer) fail(fault replay.Fault, detail string) {
	if f.fault, f.detail = fault, detail; f.begun() {
		f.junk = fmt.Appendf(nil, "%0*d", f.digits, f.length)
	}
}

func appendUpTo(dst, data []byte, limit int) []byte {
	return append(dst, data[:min(len(data), max(0, limit-len(dst)))]...)
}

// appendFrame appends a message made of parts. The newline after it is counted
// in its length: real entries crash on one that is not.
func appendFrame(dst []byte, parts ...[]byte) []byte {
	length := len("\n")
	for _, part := range parts {
		length += len(part)
	}
	dst = append(appendInt(dst, "", length), ':')
	for _, part := range parts {
		dst = append(dst, part...)
	}
	return append(dst, '\n')
}
