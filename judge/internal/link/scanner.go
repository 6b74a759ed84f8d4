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

// The remarks in the log of a bot that goes on after its answer. The pause may
// hold such a line back until the bot's next turn, which makes it unasked.
const (
	surplus = `a second line that starts with { followed the answer; unless it echoes "turn", such a line can be taken for the next answer`
	unasked = "this answer came before the request was read, as a second line that starts with { from the turn before does"
)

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

	// What else came while listening, to explain a timeout.
	chatter, buried, stale, framed, onStderr bool

	midLine  bool // in what has followed the answer
	remarked bool // on a surplus line, in this game
}

// listen starts looking for the answer to a turn.
func (s *scanner) listen(turn int) {
	*s = scanner{log: s.log, listening: true, turn: turn, partial: s.partial[:0], answer: s.answer[:0], remarked: s.remarked}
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
	if stream == process.Stderr && s.listening {
		s.onStderr = s.onStderr || holdsAnswer(data)
	}
	if stream == process.Stdout && s.answered && s.invalid == nil {
		data = s.logUpToSurplus(data)
	}
	if len(data) > 0 {
		s.log.Add(data)
	}
}

// logUpToSurplus logs what follows an answer as far as the game's first line
// that looks like another, remarks on that one, and returns the rest.
func (s *scanner) logUpToSurplus(data []byte) []byte {
	for len(data) > 0 && !s.remarked {
		if s.remarked = !s.midLine && data[0] == '{'; s.remarked {
			s.log.Remark(surplus)
			break
		}
		_, rest, ended := bytes.Cut(data, []byte("\n"))
		s.log.Add(data[:len(data)-len(rest)])
		s.midLine, data = !ended, rest
	}
	return data
}

// holdsAnswer reports whether a log ends in what may be an answer, rather than
// a copy of the request.
func holdsAnswer(log []byte) bool {
	log = bytes.TrimSpace(log)
	last := log[bytes.LastIndexByte(log, '\n')+1:]
	return bytes.HasPrefix(last, []byte(`{"`)) && !bytes.Contains(last, []byte(`"type"`))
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
