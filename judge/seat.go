package judge

import (
	"fmt"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/internal/bank"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A bot is retired after this many failures in a row.
const (
	maxLostTurns    = 10
	maxFailedSetups = 2
)

// How much of a bot's own words a record keeps.
const (
	maxRaw  = 4 << 10
	maxNote = 1 << 10
)

// A seat is one bot's place at a table.
type seat struct {
	link  link.Link
	setup link.Setup // the next one that it would be sent
	bank  bank.Bank
	// speaksText is set for a text bot, and told is what it has yet to be sent.
	speaksText bool
	told       []byte

	// turn and reply are of its latest turn.
	turn  *replay.Turn
	reply link.Reply

	// illegalIsFree is set for a 2017 entry: that contest retired none for illegal moves.
	illegalIsFree bool
	// statsRemarked is set once its log says that some of its stats were left out.
	statsRemarked bool

	tried                   bool // to set it up
	lostTurns, failedSetups int  // in a row
}

// conclude returns the record of the seat's turn, given the referee's objection
// to it, if there is one.
func (s *seat) conclude(move []byte, illegal *referee.Illegal) *replay.Turn {
	reply := s.reply
	switch {
	case illegal == nil || reply.Fault != "":
	case illegal.Malformed:
		reply.Fault, reply.Detail = replay.Malformed, illegal.Detail
		// A real answer behind this one would put the bot a turn out of step.
		s.link.Kill()
	default:
		reply.Fault, reply.Detail = replay.Illegal, illegal.Detail
	}
	if reply.Fault == replay.Illegal && s.illegalIsFree {
		s.lostTurns = 0
	} else if reply.Fault != replay.Retired {
		s.lostTurns = inARow(s.lostTurns, reply)
	}
	s.turn.Stats = s.statsIn(reply.Answer)
	s.turn.Move, s.turn.Exchange = move, s.exchange(reply)
	return s.turn
}

// retirement says why the seat is retired, or is "" if it is not.
func (s *seat) retirement(forfeited bool) string {
	switch {
	case forfeited:
		return "its first fault put it out of the game"
	case s.speaksText && s.setup.Resumed && !s.link.Ready():
		return "it was killed, and a bot that speaks text cannot be brought up to date"
	case s.failedSetups >= maxFailedSetups:
		return fmt.Sprintf("it failed %d setups in a row", maxFailedSetups)
	case s.lostTurns >= maxLostTurns:
		return fmt.Sprintf("it lost %d turns in a row", maxLostTurns)
	}
	return ""
}

func (s *seat) exchange(reply link.Reply) replay.Exchange {
	e := replay.Exchange{
		MS: replay.Milliseconds(reply.Elapsed), StalledMS: replay.Milliseconds(reply.Stalled),
		Fault: reply.Fault, Cause: reply.Cause, Detail: reply.Detail,
		Note: noteIn(reply.Answer), Log: s.setup.Log.Take(),
	}
	if reply.Fault != "" {
		e.Raw = text.Clip(string(reply.Raw[:min(len(reply.Raw), maxRaw+1)]), maxRaw)
	}
	return e
}

// noteIn returns an answer's note. One that is not a string is kept as JSON.
func noteIn(answer strictjson.Value) string {
	value := answer.Get("note")
	note, ok := value.Text()
	if !ok && !value.IsNull() {
		note = string(value)
	}
	return text.Clip(note, maxNote)
}

// inARow counts on a run of faults, or ends it.
func inARow(count int, reply link.Reply) int {
	if reply.Fault == "" {
		return 0
	}
	return count + 1
}
