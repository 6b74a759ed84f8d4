package link

import (
	"bytes"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/protocol"
)

// maxText is the longest answer of a text bot.
const maxText = 8 << 20

// A textScanner cuts a text bot's stdout into answers, and logs its stderr.
type textScanner struct {
	log *Log

	// pending is the stdout that no answer has taken. The answer has found lines
	// so far, which are the first scanned bytes.
	pending        []byte
	found, scanned int
	flooded        bool

	// The answer is so many lines, or ends with the first that starts with until.
	lines     int
	until     string
	listening bool
}

// Receive implements process.Sink.
func (s *textScanner) Receive(stream process.Stream, data []byte) {
	if stream == process.Stderr {
		s.log.Add(data)
	} else if s.flooded = s.flooded || len(s.pending)+len(data) > maxText; !s.flooded {
		s.pending = append(s.pending, data...)
		s.scan()
	}
}

// listen starts looking for an answer.
func (s *textScanner) listen(lines int, until string) {
	s.lines, s.until, s.listening = lines, until, true
	s.scan()
}

func (s *textScanner) scan() {
	for s.listening && !s.flooded {
		line, _, ended := bytes.Cut(s.pending[s.scanned:], []byte("\n"))
		if s.flooded = len(line) > protocol.MaxLine; s.flooded || !ended {
			return
		}
		s.found, s.scanned = s.found+1, s.scanned+len(line)+1
		if s.until == "" {
			s.listening = s.found < s.lines
		} else {
			s.listening = !bytes.HasPrefix(bytes.TrimPrefix(line, []byte(text.BOM)), []byte(s.until))
		}
	}
}

// whole reports whether the answer is all there.
func (s *textScanner) whole() bool { return !s.listening }

// endOutput takes the end of stdout as the end of a line.
func (s *textScanner) endOutput() {
	if s.listening && len(s.pending) > s.scanned {
		s.Receive(process.Stdout, []byte("\n"))
	}
}

// take returns a whole answer in new memory, with LF for CRLF.
func (s *textScanner) take() []byte {
	answer := bytes.TrimPrefix(s.pending[:s.scanned], []byte(text.BOM))
	s.pending, s.found, s.scanned = s.pending[s.scanned:], 0, 0
	return bytes.ReplaceAll(answer, []byte("\r\n"), []byte("\n"))
}
