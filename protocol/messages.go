// Package protocol is version 1 of gavel's wire protocol, as PROTOCOL.md
// describes it, and the loop that a Go bot runs.
//
// The type parameters S and M are a game's state and its move.
package protocol

import (
	"time"

	json "github.com/goccy/go-json"
)

// Version is the number that a setup carries in "protocol".
const Version = 1

// MaxLine is the most bytes that a bot may write in one line.
const MaxLine = 1 << 20

// Setup starts a game, or brings a restarted bot back into one.
type Setup struct {
	Protocol int    `json:"protocol"`
	Game     string `json:"game"`
	Seat     int    `json:"seat"`
	Players  int    `json:"players"`
	Seed     int64  `json:"seed"`
	// TimeMS is the time for this setup, and TurnMS the time for each turn.
	TimeMS int `json:"time_ms"`
	TurnMS int `json:"turn_ms"`
	// BankMS is what a seat's time bank starts with, and IncrementMS what each turn adds.
	BankMS      int `json:"bank_ms,omitempty"`
	IncrementMS int `json:"increment_ms,omitempty"`
	// Resumed says that the next turn brings the whole history.
	Resumed bool `json:"resumed,omitempty"`
	// Futures are those that a resumed bot named at the start of the game.
	Futures json.RawMessage `json:"futures,omitempty"`
	Rules   json.RawMessage `json:"rules"`
	Map     json.RawMessage `json:"map"`
	// Received is when Serve had read the message.
	Received time.Time `json:"-"`
}

// Ready answers a Setup.
type Ready struct {
	// Reusable lets the judge keep the process for another game.
	Reusable bool            `json:"reusable,omitempty"`
	Futures  json.RawMessage `json:"futures,omitempty"`
}

// Played is a move as the judge ruled it.
type Played[M any] struct {
	Seat int `json:"seat"`
	Move M   `json:"move"`
}

// Turn asks for a move.
type Turn[S, M any] struct {
	Turn   int `json:"turn"`
	TimeMS int `json:"time_ms"`
	// BankMS is the time in the seat's bank, which a turn draws on past TimeMS.
	BankMS int `json:"bank_ms,omitempty"`
	// Moves are those that this process has not been told yet, its own included.
	Moves []Played[M] `json:"moves"`
	State S           `json:"state"`
	// Received is when Serve had read the message.
	Received time.Time `json:"-"`
}

// Deadline is when the turn's time runs out by the bot's clock. The judge's
// clock started a little earlier, so a bot should leave a margin. The deadline does
// not include the time bank.
func (t *Turn[S, M]) Deadline() time.Time {
	return t.Received.Add(time.Duration(t.TimeMS) * time.Millisecond)
}

// BudgetMS is how long a bot should plan to think. It is normally TimeMS. Under a
// chess clock TimeMS is 0, so it is a share of the bank that leaves enough for
// turnsLeft turns.
func (t *Turn[S, M]) BudgetMS(turnsLeft int) int {
	if t.TimeMS > 0 {
		return t.TimeMS
	}
	return t.BankMS / (max(turnsLeft, 1) + 1)
}

// Answer is a bot's move. Move must encode as a JSON object with one key.
type Answer[M any] struct {
	Move M
	// Note is kept in the replay.
	Note string
	// Stats, if set, are kept there too, and averaged in a match's report.
	Stats *Stats
}

// End closes a game. It gets no answer.
type End[M any] struct {
	Moves  []Played[M] `json:"moves"`
	Scores []int64     `json:"scores"`
	Ranks  []int       `json:"ranks"`
}
