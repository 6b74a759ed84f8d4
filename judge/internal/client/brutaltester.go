package client

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/referee"
)

// MaxBrutalSeats is the largest table of cg-brutaltester, where a seat is one digit.
const MaxBrutalSeats = 10

// forfeitLine stands in for each line of a seat that has forfeited. The protocol
// has no word for that, so it is meant to be a move in no game.
const forfeitLine = "FORFEIT\n"

// A brutalSession is one game with a referee for cg-brutaltester's old mode.
// Each ###Output becomes a step, which brings the seat its ###Input so far.
type brutalSession struct {
	conversation
	// input is, by seat, the text that it has yet to be sent.
	input [][]byte
	// asked is the latest ask, and heard the answer to it.
	asked referee.Ask
	heard string

	// forfeited holds the seats that are out, in the order that they went.
	forfeited []int
	// stoodIn is set once the referee has been sent a forfeitLine.
	stoodIn bool
	// words holds, by seat, why it lost. errors are the ###Error lines of this step.
	words  []string
	errors []seatError
	// logLine is the start of the line of stderr that has not ended.
	logLine []byte
}

func (p *Program) startBrutal(ctx context.Context, deal *referee.Deal) (referee.Session, *referee.Step, error) {
	conn, err := p.launch(p.Command)
	if err != nil {
		return nil, nil, err
	}
	s := &brutalSession{
		conversation: conversation{program: p, deal: deal, conn: conn},
		input:        make([][]byte, deal.Seats), words: make([]string, deal.Seats), asked: referee.Ask{Seat: -1},
	}
	conn.proc.Tap = s.watchLog
	if p.Info.Repeatable {
		err = s.sendSeed(ctx)
	}
	var step *referee.Step
	if err == nil {
		conn.proc.Send(fmt.Appendf(nil, "###Start %d\n", deal.Seats))
		step, err = s.readStep(ctx)
	}
	if step, err = s.accept(step, nil, err); err != nil {
		return nil, nil, err
	}
	return s, step, nil
}

func (*brutalSession) Declare(int, []byte) game.Declaration { return game.Declaration{} }

// otherBreaks are what Java or C# would take for the end of a line. The rest of
// such a line would be read as the next seat's answer.
var otherBreaks = []string{"\r", " ", "\u0085", " ", "\u2028", " ", "\u2029", " "}

func (s *brutalSession) Next(ctx context.Context, answers []referee.Answer) (*referee.Step, error) {
	answer := &answers[0]
	answer.Tidy()
	s.heard, _ = strictjson.Value(answer.Move).Get("text").Text()
	if strings.ContainsAny(s.heard, "\r\u0085\u2028\u2029") {
		s.heard = strings.NewReplacer(otherBreaks...).Replace(s.heard)
	}
	var illegal []referee.Illegal
	switch {
	case answer.Fault != "":
		s.forfeit(answer.Seat, answer.Fault)
	case holdsCommand(s.heard):
		illegal = []referee.Illegal{{Seat: answer.Seat, Detail: "a line starts with ###, which only the referee may write"}}
		s.forfeit(answer.Seat, "illegal")
	default:
		s.conn.proc.Send([]byte(s.heard))
	}
	step, err := s.playOn(ctx)
	if err == nil && illegal != nil {
		step.Illegal = illegal
	}
	return s.accept(step, answers, err)
}

// holdsCommand reports whether a bot's line starts with ###. If the referee passed
// such a line on to another seat, the judge would read it as the referee's own command.
func holdsCommand(lines string) bool {
	for line := range strings.Lines(lines) {
		if strings.HasPrefix(strings.TrimSpace(line), "###") {
			return true
		}
	}
	return false
}

func (s *brutalSession) forfeit(seat int, fault string) {
	s.forfeited, s.words[seat] = append(s.forfeited, seat), "forfeits by a fault: "+fault
}

func (s *brutalSession) isOut(seat int) bool { return slices.Contains(s.forfeited, seat) }

// playOn returns the step that follows an answer. After a forfeit, the seats
// that stay play for the other places, as far as the referee lets them.
func (s *brutalSession) playOn(ctx context.Context) (*referee.Step, error) {
	seat, tied := s.asked.Seat, slices.Repeat([]int{1}, s.deal.Seats)
	if s.isOut(seat) {
		if s.deal.Seats-len(s.forfeited) < 2 {
			return s.end(tied, ""), nil
		}
		s.standIn(*s.asked.Lines)
	}
	step, err := s.readStep(ctx)
	switch {
	case !isBreach(err):
		return step, err
	case s.stoodIn:
		return s.end(tied, "the referee could not go on after a forfeit, so the other seats tie"), nil
	}
	return nil, breachf("%w\nThe last thing that it was sent was seat %d's answer %q", err, seat, text.Clip(s.heard, 200))
}

func (s *brutalSession) standIn(lines int) {
	s.stoodIn = true
	s.conn.proc.Send(bytes.Repeat([]byte(forfeitLine), lines))
}

// readStep reads up to the end of the game, or to a request for a seat that still plays.
func (s *brutalSession) readStep(ctx context.Context) (*referee.Step, error) {
	deadline, inputFor, size := time.Now().Add(s.conn.limit), -1, 0
	for {
		line, err := s.conn.readLine(ctx, deadline)
		if err != nil {
			return nil, err
		}
		if !bytes.HasPrefix(line, []byte("###")) {
			if inputFor < 0 {
				s.conn.addLog(append(line, '\n'))
			} else if !s.isOut(inputFor) {
				s.input[inputFor] = append(append(s.input[inputFor], line...), '\n')
				s.size, size = s.size+len(line)+1, size+len(line)+1
			}
			if size > referee.MaxStepBytes {
				return nil, breachf("it wrote more than the limit of %d MiB without an ###Output", referee.MaxStepBytes>>20)
			}
			continue
		}
		c, err := parseCommand(string(line), s.deal.Seats)
		if err != nil {
			return nil, breachf("it wrote %q: %w", text.Clip(string(line), 200), err)
		}
		switch inputFor = -1; {
		case c.name == inputCommand:
			inputFor = c.seat
		case c.name == errorCommand:
			s.noteError(c)
		case c.name == endCommand:
			illegal := s.takeErrors()
			step := s.end(c.ranks, "")
			step.Illegal = illegal
			return step, nil
		case c.lines == 0:
		case s.isOut(c.seat):
			s.standIn(c.lines)
		default:
			illegal := s.takeErrors()
			s.asked = referee.Ask{Seat: c.seat, Text: strings.ToValidUTF8(string(s.input[c.seat]), "\uFFFD"), Lines: &c.lines}
			s.input[c.seat] = s.input[c.seat][:0]
			return &referee.Step{Illegal: illegal, Ask: []referee.Ask{s.asked}}, nil
		}
	}
}

// end returns the last step. A seat that forfeited ranks below all that stayed longer.
func (s *brutalSession) end(ranks []int, remark string) *referee.Step {
	for order, seat := range s.forfeited {
		ranks[seat] = 2*MaxBrutalSeats - order
	}
	step := &referee.Step{Over: true, Ranks: placesOf(ranks)}
	var reasons []string
	for seat, words := range s.words {
		if words != "" {
			reasons = append(reasons, "seat "+strconv.Itoa(seat)+" "+words)
		}
	}
	if remark != "" {
		reasons = append(reasons, remark)
	}
	step.Reason = text.Clip(strings.Join(reasons, "; "), maxReason)
	return step
}

// watchLog finds the ###Error lines on stderr.
func (s *brutalSession) watchLog(stream process.Stream, data []byte) {
	if stream != process.Stderr {
		return
	}
	for part := range bytes.Lines(data) {
		s.logLine = append(s.logLine, part[:min(len(part), logBytes-len(s.logLine))]...)
		if part[len(part)-1] != '\n' {
			continue
		}
		if bytes.HasPrefix(s.logLine, []byte(errorCommand)) {
			if c, err := parseCommand(string(s.logLine), s.deal.Seats); err == nil {
				s.noteError(c)
			}
		}
		s.logLine = s.logLine[:0]
	}
}

// A seatError is the first ###Error about a seat in one step.
type seatError struct {
	seat  int
	words string
	lost  bool
}

func (s *brutalSession) noteError(c command) {
	if !s.isOut(c.seat) && !slices.ContainsFunc(s.errors, func(e seatError) bool { return e.seat == c.seat }) {
		s.errors = append(s.errors, seatError{c.seat, text.Clip(strings.ToValidUTF8(c.words, "\uFFFD"), 200), c.lost})
	}
}

// takeErrors keeps the step's errors for the result, and returns the objection
// to the answer just given, if one of them is that.
func (s *brutalSession) takeErrors() (illegal []referee.Illegal) {
	// What it logged before its last line may not have been read yet.
	s.conn.proc.Drain(s.conn)
	for _, e := range s.errors {
		if s.words[e.seat] = "(" + e.words + ")"; e.seat == s.asked.Seat && !e.lost {
			illegal = []referee.Illegal{{Seat: e.seat, Detail: e.words}}
		}
	}
	s.errors = s.errors[:0]
	return illegal
}

// Close kills the referee, which plays one game and may not know how to stop.
func (s *brutalSession) Close() {
	if s.conn != nil {
		s.conn.proc.Kill(process.Discard)
		s.conn = nil
	}
}
