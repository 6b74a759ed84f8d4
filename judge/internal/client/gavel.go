package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
)

// version is the number that a start carries in "protocol".
const version = 1

// A session is one game with a referee that speaks gavel's own protocol.
type session struct {
	conversation
	reusable, over bool
	// futures holds, by seat, what has been declared and not yet passed on.
	futures [][]byte
	message []byte
}

func (p *Program) startGavel(ctx context.Context, deal *referee.Deal) (referee.Session, *referee.Step, error) {
	for {
		s := &session{conversation: conversation{program: p, deal: deal, conn: p.takeIdle()}, futures: make([][]byte, deal.Seats)}
		kept := s.conn != nil
		if !kept {
			var err error
			if s.conn, err = p.launch(p.Command); err != nil {
				return nil, nil, err
			}
		}
		s.conn.log, s.message = s.conn.log[:0], appendStart(nil, deal)
		step, err := s.exchange(ctx, nil)
		if err == nil {
			s.reusable = step.Reusable
			return s, step, nil
		}
		// A kept process that fails is replaced, so that a game never depends on those before it.
		if !kept || !errors.As(err, new(*referee.Failure)) {
			return nil, nil, err
		}
	}
}

func appendStart(dst []byte, d *referee.Deal) []byte {
	dst = strconv.AppendInt(append(dst, `{"type":"start","protocol":`...), version, 10)
	dst = strconv.AppendInt(append(dst, `,"players":`...), int64(d.Seats), 10)
	dst = strconv.AppendInt(append(dst, `,"seed":`...), d.Seed, 10)
	clock, _ := json.Marshal(d.Clock) // It holds only numbers.
	return slices.Concat(dst, []byte(`,"rules":`), d.Rules, []byte(`,"clock":`), clock, []byte(`,"map":`), d.Board.Map().JSON(), []byte("}\n"))
}

// Declare passes on the one member of a ready answer that is not for the judge.
func (s *session) Declare(seat int, ready []byte) game.Declaration {
	futures := strictjson.Value(ready).Get("futures")
	if !futures.IsList() {
		return game.Declaration{}
	}
	declared := referee.Answer{Move: slices.Concat([]byte(`{"futures":`), futures, []byte("}"))}
	declared.Tidy()
	s.futures[seat] = declared.Move
	return game.Declaration{Bound: declared.Move}
}

func (s *session) Next(ctx context.Context, answers []referee.Answer) (*referee.Step, error) {
	s.message = append(s.message[:0], `{"type":"answers","answers":[`...)
	for i := range answers {
		answers[i].Tidy()
		s.message = s.appendAnswer(append(s.message, ","[:min(i, 1)]...), &answers[i])
	}
	s.message = append(s.message, "]}\n"...)
	return s.exchange(ctx, answers)
}

func (s *session) appendAnswer(dst []byte, a *referee.Answer) []byte {
	inside := func(object []byte) []byte { return object[1 : len(object)-1] }
	dst = strconv.AppendInt(append(dst, `{"seat":`...), int64(a.Seat), 10)
	switch {
	case a.Fault != "":
		dst = strconv.AppendQuote(append(dst, `,"fault":`...), a.Fault)
	case s.program.Info.Dialect == referee.Text && len(a.Move) > len("{}"):
		dst = append(append(dst, ','), inside(a.Move)...)
	default:
		dst = append(append(dst, `,"move":`...), a.Move...)
	}
	dst = strconv.AppendFloat(append(dst, `,"ms":`...), a.MS, 'f', -1, 64)
	if clock := s.deal.Clock; clock.BankMS > 0 || clock.IncrementMS > 0 {
		dst = strconv.AppendInt(append(dst, `,"bank_ms":`...), a.BankMS, 10)
	}
	if futures := s.futures[a.Seat]; futures != nil {
		dst, s.futures[a.Seat] = append(append(dst, ','), inside(futures)...), nil
	}
	return append(dst, '}')
}

// exchange sends the message, and returns the step that answers it.
func (s *session) exchange(ctx context.Context, answers []referee.Answer) (*referee.Step, error) {
	step, err := s.readStep(ctx)
	if err == nil && s.conn.hasUnaskedStep() {
		err = errUnasked
	}
	if step, err = s.accept(step, answers, err); err == nil {
		s.over = step.Over
	}
	return step, err
}

func (s *session) readStep(ctx context.Context) (*referee.Step, error) {
	if s.conn.proc.Drain(s.conn); s.steps > 0 && s.conn.hasUnaskedStep() {
		return nil, errUnasked
	}
	s.conn.proc.Send(s.message)
	for deadline := time.Now().Add(s.conn.limit); ; {
		line, err := s.conn.readLine(ctx, deadline)
		if err != nil {
			return nil, err
		}
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] == '{' {
			s.size += len(line)
			return parseStep(line)
		}
		s.conn.addLog(append(line, '\n'))
	}
}

var errUnasked = breach{errors.New("it wrote a second line that starts with {: answer each line with exactly one step")}

// hasUnaskedStep reports whether a step waits that would be taken for the next.
func (c *connection) hasUnaskedStep() bool {
	return bytes.HasPrefix(c.pending, []byte("{")) || bytes.Contains(c.pending, []byte("\n{"))
}

func parseStep(line []byte) (*referee.Step, error) {
	if _, err := strictjson.ParseDepth(line, referee.MaxDepth); err != nil {
		return nil, breachf("its step is not one line of JSON: %w\nIt wrote: %s", err, text.Clip(string(line), 200))
	}
	// Parts of it go to bots as they are, and a replay must give the same bytes again.
	if bytes.ContainsAny(line, " \t\r") {
		var compact bytes.Buffer
		_ = json.Compact(&compact, line) // It is valid.
		line = compact.Bytes()
	}
	step, err := referee.ParseStep(bytes.ToValidUTF8(line, []byte("\uFFFD")))
	if err != nil {
		return nil, breachf("its step is not valid: %w", err)
	}
	// The judge keeps the moves for the whole game. Copy them, so that the rest of
	// the line can be freed.
	for i := range step.Moves {
		step.Moves[i].Move = bytes.Clone(step.Moves[i].Move)
	}
	return step, nil
}

func (s *session) Close() {
	switch {
	case s.conn == nil:
	case s.over && s.reusable:
		s.program.keep(s.conn)
	case s.over:
		s.conn.proc.Dismiss()
	default:
		s.conn.proc.Kill(s.conn)
	}
	s.conn = nil
}
