package referee

import (
	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge/internal/stats"
)

// The limits on a referee.
const (
	// MaxStepBytes is the longest line that it may write.
	MaxStepBytes = 16 << 20
	// MaxDepth is how deeply a step may nest. It has room for any answer or map.
	MaxDepth = 128
	// MaxSteps is the longest game.
	MaxSteps = 100_000
	// MaxStats is how many numbers it may give about a game.
	MaxStats = stats.Most
	// MaxLines is the most lines that it may ask a text bot for.
	MaxLines = 1_000_000
)

// A Step is what a referee says at the start of a game, and after each set of
// answers. docs/referees.md describes its fields.
type Step struct {
	// Setup is by seat, or nil. It and Reusable count only in the first step.
	Setup    []json.RawMessage `json:"setup,omitempty"`
	Reusable bool              `json:"reusable,omitempty"`

	Illegal []Illegal `json:"illegal,omitempty"`
	Moves   []Move    `json:"moves,omitempty"`
	Ask     []Ask     `json:"ask,omitempty"`

	Scores []int64 `json:"scores,omitempty"`
	Over   bool    `json:"over,omitempty"`
	Ranks  []int   `json:"ranks,omitempty"`
	Reason string  `json:"reason,omitempty"`
	// Faults is each seat's number of faults. Only a referee that starts the bots gives it.
	Faults []int `json:"faults,omitempty"`

	Stats map[string]float64 `json:"stats,omitempty"`
	// Picture and Background are nil, or what ParsePicture accepts.
	Picture    json.RawMessage `json:"picture,omitempty"`
	Background json.RawMessage `json:"background,omitempty"`
}

// An Ask is a request to one seat. A JSON bot is sent State. A text bot is sent
// Text, and answers with that number of Lines, or up to a line that starts with Until.
type Ask struct {
	Seat  int             `json:"seat"`
	State json.RawMessage `json:"state,omitempty"`
	Text  string          `json:"text,omitempty"`
	// Lines is nil for one line.
	Lines *int   `json:"lines,omitempty"`
	Until string `json:"until,omitempty"`
}

// OnlyTells reports whether the seat is sent text, and has nothing to answer.
// That is not a turn.
func (a *Ask) OnlyTells() bool { return a.Lines != nil && *a.Lines == 0 }

// A Move is something that happened, for the "moves" that bots are sent.
type Move struct {
	Seat int             `json:"seat"`
	Move json.RawMessage `json:"move"`
	// To is nil if every seat is told.
	To *[]int `json:"to,omitempty"`
}

// Audience has a bit for each seat that is told.
func (m *Move) Audience() (seats uint64) {
	if m.To == nil {
		return ^seats
	}
	for _, seat := range *m.To {
		seats |= 1 << seat
	}
	return seats
}

// Illegal says that a seat's answer broke the rules.
type Illegal struct {
	Seat   int    `json:"seat"`
	Detail string `json:"detail,omitempty"`
	// Malformed is set by a built-in game if the answer was no move at all.
	Malformed bool `json:"-"`
}

// Against returns the step's objection to a seat's answer, or nil.
func (s *Step) Against(seat int) *Illegal {
	for i := range s.Illegal {
		if s.Illegal[i].Seat == seat {
			return &s.Illegal[i]
		}
	}
	return nil
}
