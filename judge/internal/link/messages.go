package link

import (
	"strconv"

	"github.com/gavel-judge/gavel/protocol"
)

// The judge's messages are put together by hand, because their bulk is JSON
// already and an encoder would check and copy it again each turn.

func appendInt[N int | int64](dst []byte, prefix string, n N) []byte {
	return strconv.AppendInt(append(dst, prefix...), int64(n), 10)
}

func appendInts[N int | int64](dst []byte, prefix string, list []N) []byte {
	dst = append(append(dst, prefix...), '[')
	for i, n := range list {
		dst = appendInt(dst, ","[:min(i, 1)], n)
	}
	return append(dst, ']')
}

func appendSetup(dst []byte, s *Setup) []byte {
	dst = appendInt(dst, `{"type":"setup","protocol":`, protocol.Version)
	dst = strconv.AppendQuote(append(dst, `,"game":`...), s.Game)
	dst = appendInt(dst, `,"seat":`, s.Seat)
	dst = appendInt(dst, `,"players":`, s.Players)
	dst = appendInt(dst, `,"seed":`, s.Seed)
	dst = appendInt(dst, `,"time_ms":`, s.Limit.Milliseconds())
	dst = appendInt(dst, `,"turn_ms":`, s.TurnLimit.Milliseconds())
	if s.banked() {
		dst = appendInt(dst, `,"bank_ms":`, s.Bank.Milliseconds())
		dst = appendInt(dst, `,"increment_ms":`, s.Increment.Milliseconds())
	}
	if s.Resumed {
		dst = append(dst, `,"resumed":true`...)
	}
	if len(s.Bound) > len("{}") {
		dst = append(append(dst, ','), s.Bound[1:len(s.Bound)-1]...)
	}
	dst = append(append(dst, `,"rules":`...), s.Rules...)
	return append(append(append(dst, `,"map":`...), s.Map...), "}\n"...)
}

// appendTurn appends a turn for a bot that has been told the history up to told.
func appendTurn(dst []byte, s *Setup, t *Turn, told int) ([]byte, error) {
	dst = appendInt(dst, `{"type":"turn","turn":`, t.Number)
	dst = appendInt(dst, `,"time_ms":`, s.TurnLimit.Milliseconds())
	if s.banked() {
		dst = appendInt(dst, `,"bank_ms":`, t.Bank.Milliseconds())
	}
	dst, err := t.History.appendMoves(dst, s.Seat, told)
	return append(append(append(dst, `,"state":`...), t.State...), "}\n"...), err
}

func appendEnd(dst []byte, s *Setup, e *End, told int) ([]byte, error) {
	dst, err := e.History.appendMoves(append(dst, `{"type":"end"`...), s.Seat, told)
	dst = appendInts(dst, `,"scores":`, e.Scores)
	return append(appendInts(dst, `,"ranks":`, e.Ranks), "}\n"...), err
}

// Opening returns the lines that put a new bot of the line protocol at a turn.
func Opening(s *Setup, t *Turn) ([]byte, error) { return appendTurn(appendSetup(nil, s), s, t, 0) }
