package link

import (
	"bytes"
	"fmt"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/protocol"
)

// anyTurn is the turn of a request whose answer echoes none.
const anyTurn = -1

// A scanner finds the answer in a bot's output, and logs all the rest.
type scanner struct {
	log *Log

	listening bool // for an answer
	turn      int
	partial   []byte // the line of stdout that has not ended yet

	answered bool
	answer   []byte
	invalid  error // why the answer is not JSON
	flooded  bool

	// What else came on stdout while listening, to explain a timeout.
	chatter, buried, stale, framed bool
}

// listen starts looking for the answer to a turn.
func (s *scanner) listen(turn int) {
	*s = scanner{log: s.log, listening: true, turn: turn, partial: s.partial[:0], answer: s.answer[:0]}
}

// stop logs the line in progress, and all output from now on.
func (s *scanner) stop() {
	s.framed = s.framed || isHandshake(s.partial)
	s.log.Add(s.partial)
	s.listening, s.partial = false, s.partial[:0]
}

// Receive implements process.Sink.
func (s *scanner) Receive(stream process.Stream, data []byte) {
	for stream == process.Stdout && s.listening && len(data) > 0 {
		line, rest, ended := bytes.Cut(data, []byte("\n"))
		if len(s.partial)+len(line) > protocol.MaxLine {
			s.flooded = true
			s.stop()
			break
		}
		s.partial, data = append(s.partial, line...), rest
		if ended {
			s.endLine()
		}
	}
	if len(data) > 0 {
		s.log.Add(data)
	}
}

// opensAnswer reports whether the line in progress starts as an answer does.
func (s *scanner) opensAnswer() bool { return bytes.HasPrefix(trim(s.partial), []byte("{")) }

func (s *scanner) endLine() {
	line := trim(s.partial)
	switch {
	case len(line) == 0:
	case line[0] != '{':
		s.chatter = true
		s.framed = s.framed || isHandshake(line)
		s.buried = s.buried || line[len(line)-1] == '}' && bytes.Contains(line, []byte(`{"`))
		s.log.Add(append(s.partial, '\n'))
	default:
		s.consider(line)
	}
	s.partial = s.partial[:0]
}

func (s *scanner) consider(line []byte) {
	object, err := strictjson.Parse(line)
	if echoed, ok := object.Get("turn").Int(); ok && s.turn != anyTurn && echoed != int64(s.turn) {
		s.stale = true
		s.log.Remark(fmt.Sprintf("skipped in turn %d, as it answers turn %d", s.turn, echoed))
		s.log.Add(append(line, '\n'))
		return
	}
	s.listening, s.answered = false, true
	s.answer, s.invalid = append(s.answer, line...), err
}

// endOutput takes the end of stdout as the end of a whole answer's line.
func (s *scanner) endOutput() {
	if _, err := strictjson.Parse(trim(s.partial)); s.listening && s.opensAnswer() && err == nil {
		s.endLine()
	}
}

func trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte(text.BOM)))
}
