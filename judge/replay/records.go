// Package replay is the record of a game: its format, and how to write, read
// and verify it. A replay is JSON Lines: a header, then setups and turns as
// they happened, then a result. A game with its own referee adds that referee's
// steps, so that it can be shown without the game.
package replay

import (
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/referee"
)

// The versions of the replays that this package writes.
const (
	// Format is that of a built-in game.
	Format = 1
	// RefereedFormat is that of a game with its own referee.
	RefereedFormat = 2
)

// RemarkPrefix starts each line that the judge itself adds to a bot's log.
const RemarkPrefix = "[gavel: "

// A Fault is why a bot lost a turn or failed a setup. It is "" when it did not.
type Fault string

// The faults.
const (
	Timeout   Fault = "timeout"
	Crash     Fault = "crash"
	Flood     Fault = "flood"
	Memory    Fault = "memory"
	Malformed Fault = "malformed"
	Illegal   Fault = "illegal"
	Retired   Fault = "retired"
)

// Counts reports whether f adds to a seat's number of faults.
func (f Fault) Counts() bool { return f != "" && f != Retired }

func (f Fault) known() bool {
	switch f {
	case "", Timeout, Crash, Flood, Memory, Malformed, Illegal, Retired:
		return true
	}
	return false
}

// A Record is one line of a replay: a *Header, *Setup, *Turn, *Step or *Result.
type Record interface {
	appendLine(dst []byte) ([]byte, error)
}

// Limits are the conditions that every seat plays under.
type Limits struct {
	TurnMS  int `json:"turn_ms"`
	SetupMS int `json:"setup_ms"`
	// Ponder leaves bots running between their turns.
	Ponder bool `json:"ponder,omitempty"`
	// Fresh starts a new process for each game, even for a reusable bot.
	Fresh   bool `json:"fresh,omitempty"`
	Sandbox bool `json:"sandbox,omitempty"`
	// Memory is the most bytes that a bot may use in the sandbox.
	Memory int64 `json:"memory,omitempty"`
	// BankMS is each seat's reserve for turns that take longer than TurnMS. With
	// a bank, TurnMS may be 0. IncrementMS is added to the bank after each turn.
	BankMS      int `json:"bank_ms,omitempty"`
	IncrementMS int `json:"increment_ms,omitempty"`
	// Forfeit puts a seat out of the game at its first fault.
	Forfeit bool `json:"forfeit,omitempty"`
}

// Banked reports whether seats have time banks.
func (l Limits) Banked() bool { return l.BankMS > 0 || l.IncrementMS > 0 }

// Clock returns the limits that a referee is told.
func (l Limits) Clock() referee.Clock {
	return referee.Clock{TurnMS: l.TurnMS, SetupMS: l.SetupMS, BankMS: l.BankMS, IncrementMS: l.IncrementMS, Forfeit: l.Forfeit}
}

// A Player is the bot in a seat.
type Player struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	Seed   int64  `json:"seed"`
	// Flags are the arguments that its hash does not cover, as they would be typed.
	Flags string `json:"flags,omitempty"`
	// Commit is the git commit that it was taken from, if it was.
	Commit string `json:"commit,omitempty"`
}

// A Header says what was played, and by whom.
type Header struct {
	Format int    `json:"format"`
	Game   string `json:"game"`
	// Referee describes a game with its own referee, and is nil for a built-in one.
	Referee *referee.Info `json:"referee,omitempty"`
	// Seed is the one that the seats' seeds and a generated map derive from.
	Seed int64 `json:"seed"`
	// Index is the game's place in a contest's plan.
	Index   *int            `json:"index,omitempty"`
	Rules   json.RawMessage `json:"rules"`
	Variant string          `json:"variant,omitempty"`
	Limits  Limits          `json:"limits"`
	Players []Player        `json:"players"`
	Started time.Time       `json:"started"`
	// Worker names the remote worker that played the game.
	Worker string `json:"worker,omitempty"`
	// Redacted marks a public copy, without logs, notes, stats and raw answers.
	Redacted bool `json:"redacted,omitempty"`
	// PrivateSeats are those whose logs, notes, stats and raw answers a Redacted copy
	// still holds. With any, it is for their owner and not for the public.
	PrivateSeats []int `json:"private_seats,omitempty"`
	// Concealed marks a copy that holds only what some seats were told.
	Concealed bool `json:"concealed,omitempty"`
	// Unofficial marks a game in which some seat had no clock.
	Unofficial bool            `json:"unofficial,omitempty"`
	MapName    string          `json:"map_name,omitempty"`
	Map        json.RawMessage `json:"map,omitempty"`
}

// An Exchange is how a bot dealt with one request.
type Exchange struct {
	MS float64 `json:"ms"`
	// StalledMS is for how long the machine or the judge stood still. It is not part of MS.
	StalledMS float64 `json:"stalled_ms,omitempty"`
	Fault     Fault   `json:"fault,omitempty"`
	// Cause is for gavel's own use while the game is played, and is not stored.
	Cause  cause.Cause `json:"-"`
	Detail string      `json:"detail,omitempty"`
	// Raw is a rejected answer. It, Note and Log are the bot's own words.
	Raw  string `json:"raw,omitempty"`
	Note string `json:"note,omitempty"`
	Log  string `json:"log,omitempty"`
}

// A Setup records a bot being started, or started again.
type Setup struct {
	Seat int `json:"seat"`
	// Retry marks every setup but a seat's first. If such a setup fails, the
	// fault is counted once, on the turn that is lost.
	Retry bool `json:"retry,omitempty"`
	Exchange
	// Declared is nil, or a JSON object with what binds the seat from now on,
	// such as "futures". Its members stand in the record beside the others.
	Declared json.RawMessage `json:"-"`
}

// A Turn records a move: in a built-in game as it was ruled, and in any other
// as the referee got it, which is {} if the bot gave none.
type Turn struct {
	Turn int             `json:"turn"`
	Seat int             `json:"seat"`
	Move json.RawMessage `json:"move"`
	// BankMS is what the seat's bank held as the turn began, or nil without banks.
	BankMS *int64 `json:"bank_ms,omitempty"`
	// Stats are the numbers in the bot's answer. They are private, as its Note is.
	Stats map[string]float64 `json:"stats,omitempty"`
	Exchange
}

// A Step records what a game's own referee said. It follows the turns that it
// rules on, and holds all that the seats were sent.
type Step struct {
	// Number counts from 0.
	Number int `json:"step"`
	referee.Step
}

// A Result closes a replay. Its lists are by seat.
type Result struct {
	Index  *int    `json:"index,omitempty"`
	Scores []int64 `json:"scores"`
	Ranks  []int   `json:"ranks"`
	Faults []int   `json:"faults"`
	// Reason and Stats are from a game's own referee.
	Reason string             `json:"reason,omitempty"`
	Stats  map[string]float64 `json:"stats,omitempty"`
	// Players repeats the names, so that the last line can be read alone.
	Players []string `json:"players,omitempty"`
}

// Milliseconds is d as records hold it, to the microsecond.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Names returns the players' names, by seat.
func (h *Header) Names() []string {
	names := make([]string, len(h.Players))
	for seat, p := range h.Players {
		names[seat] = p.Name
	}
	return names
}

// CountFault adds the fault in a record, if it has one that counts, to its
// seat's number.
func CountFault(faults []int, record Record) {
	switch r := record.(type) {
	case *Setup:
		if r.Fault.Counts() && !r.Retry {
			faults[r.Seat]++
		}
	case *Turn:
		if r.Fault.Counts() {
			faults[r.Seat]++
		}
	case *Step:
		for seat := range min(len(faults), len(r.Faults)) {
			faults[seat] += r.Faults[seat]
		}
	}
}
