// Package scene turns a replay into what is shown of it. Everything that takes
// knowledge of the rules is worked out here. The types match web/types.js.
package scene

import (
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Playback is a replay, or as much of one as there is.
type Playback struct {
	Game    string `json:"game"`
	Variant string `json:"variant"`
	// Map and Size are "" for a game without a map, and Seed in a Concealed copy.
	Map     string   `json:"map"`
	Size    string   `json:"size"`
	Seed    string   `json:"seed"`
	Started string   `json:"started"`
	Players []string `json:"players"`
	TurnMS  int      `json:"turnMs"`
	SetupMS int      `json:"setupMs"`
	Banked  bool     `json:"banked"`
	LowWins bool     `json:"lowWins"`
	// Turns is the length of the whole game, or 0 if only its end will tell.
	Turns      int  `json:"turns"`
	Redacted   bool `json:"redacted"`
	Unofficial bool `json:"unofficial"`
	Concealed  bool `json:"-"`
	// Private marks a Redacted game that still has its owner's logs.
	Private bool `json:"-"`
	Progress
}

// Progress is a stretch of a game.
type Progress struct {
	Events []Event `json:"events"`
	Result *Ending `json:"result"`
	// Live says that more is to come.
	Live bool `json:"live"`
}

// An Event is a setup, a turn, or a referee's step.
type Event struct {
	// At is the position that it belongs to. 0 has the first setups. Each later
	// one has a turn, or all that are taken at once, with the restarts before
	// them and the steps after them.
	At int `json:"at"`
	// Seat is game.Nobody for a step.
	Seat  int  `json:"seat"`
	Setup bool `json:"setup,omitempty"`
	Turn  *int `json:"turn,omitempty"`
	// Counts says that the event adds to its seat's number of faults.
	Counts bool `json:"counts,omitempty"`
	replay.Exchange
	Context
	Ruling
	// AllowedMS is the time that a turn had, where that is not TurnMS.
	AllowedMS int64   `json:"allowedMs,omitempty"`
	BankMS    *int64  `json:"bankMs,omitempty"`
	Says      string  `json:"says,omitempty"`
	Route     []int32 `json:"route,omitempty"`
	// Stats are the bot's own numbers about its turn.
	Stats map[string]float64 `json:"stats,omitempty"`
	// Marks holds triples of layer, place and seat.
	Marks []int32 `json:"marks,omitempty"`
	// Scores holds pairs of seat and score, for each score that changed.
	Scores []Number `json:"scores,omitempty"`
	Goals  []Goal   `json:"goals,omitempty"`
}

// A Number is written as a string where JavaScript would round it.
type Number int64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	digits := strconv.FormatInt(int64(n), 10)
	if n > 1<<53 || n < -1<<53 {
		digits = strconv.Quote(digits)
	}
	return []byte(digits), nil
}

// A Goal is a game.Goal.
type Goal struct {
	Seat int   `json:"seat"`
	From int32 `json:"from"`
	To   int32 `json:"to"`
	Met  bool  `json:"met"`
}

// A Builder checks records, and adds them to its Playback.
type Builder struct {
	Playback Playback

	header   *replay.Header
	walker   *replay.Walker
	dialogue *Dialogue
	artist   game.Artist // nil if the board cannot be drawn
	scores   []int64
	faults   []int
	moved    []bool
	at       int
	// open is set while more turns may join the latest position.
	open bool
}

// NewBuilder starts the game that h describes, on the board of h's map.
func NewBuilder(h *replay.Header, board game.Board) (*Builder, error) {
	walker, err := replay.NewWalker(h, board)
	if err != nil {
		return nil, err
	}
	seats := len(h.Players)
	b := &Builder{
		header: h, walker: walker, dialogue: NewDialogue(h),
		scores: make([]int64, seats), faults: make([]int, seats), moved: make([]bool, seats),
		Playback: Playback{
			Game: h.Game, Variant: h.Variant, Map: h.MapName, Players: h.Names(),
			TurnMS: h.Limits.TurnMS, SetupMS: h.Limits.SetupMS, Banked: h.Limits.Banked(), LowWins: h.Info().Best == referee.Low,
			Redacted: h.Redacted, Private: len(h.PrivateSeats) > 0, Concealed: h.Concealed, Unofficial: h.Unofficial,
			Progress: Progress{Events: []Event{}},
		},
	}
	if message(h.Map) != "" {
		b.Playback.Size = board.Map().Summary()
	}
	if !h.Concealed {
		b.Playback.Seed = strconv.FormatInt(h.Seed, 10)
	}
	if walker.State != nil {
		b.Playback.Turns = walker.State.Turns()
	}
	if !h.Started.IsZero() {
		b.Playback.Started = h.Started.UTC().Format(time.DateTime) + " UTC"
	}
	if drawable, ok := board.(game.Drawable); ok {
		b.artist = drawable.Artist(walker.State)
	}
	return b, nil
}

// Add plays the next record, or says how it disagrees with the rules.
func (b *Builder) Add(record replay.Record) error {
	if err := b.walker.Step(record); err != nil {
		return err
	}
	var e Event
	switch r := record.(type) {
	case *replay.Header:
		return nil
	case *replay.Result:
		b.Playback.Result = NewEnding(b.header, r)
		return nil
	case *replay.Step:
		e, b.open = Event{Seat: game.Nobody, Ruling: b.dialogue.Step(r)}, false
	case *replay.Setup:
		e = Event{Seat: r.Seat, Setup: true, Exchange: r.Exchange, Context: b.dialogue.Setup(r)}
		if r.Retry || b.at > 0 {
			b.advance()
		}
	case *replay.Turn:
		e = b.turn(r)
		b.advance()
		b.open = b.walker.State == nil // A built-in game has ruled already.
	}
	e.At = b.at
	if e.Seat != game.Nobody {
		before := b.faults[e.Seat]
		replay.CountFault(b.faults, record)
		e.Counts = b.faults[e.Seat] > before
	}
	if b.artist != nil {
		e.draw(Frame(b.artist, record))
	}
	for seat, score := range b.walker.Scores() {
		if score != b.scores[seat] {
			b.scores[seat] = score
			e.Scores = append(e.Scores, Number(seat), Number(score))
		}
	}
	b.Playback.Events = append(b.Playback.Events, e)
	return nil
}

func (b *Builder) advance() {
	if !b.open {
		b.at, b.open = b.at+1, true
	}
}

func (b *Builder) turn(t *replay.Turn) Event {
	e := Event{Seat: t.Seat, Turn: new(t.Turn), BankMS: t.BankMS, Stats: t.Stats, Exchange: t.Exchange, Context: b.dialogue.Turn(t)}
	if e.Says = "plays " + e.Move; e.Withheld {
		e.Says = "moves " + e.Move
	}
	if limits := b.header.Limits; !b.moved[t.Seat] && b.header.Info().Dialect == referee.Text {
		e.AllowedMS = int64(limits.SetupMS)
	} else if t.BankMS != nil {
		e.AllowedMS = int64(limits.TurnMS) + *t.BankMS
	}
	b.moved[t.Seat] = true
	return e
}

func (e *Event) draw(frame game.Frame) {
	e.Says, e.Route = frame.Says, frame.Route
	for _, m := range frame.Marks {
		e.Marks = append(e.Marks, int32(m.Layer), m.At, int32(m.Seat))
	}
	for _, goal := range frame.Goals {
		e.Goals = append(e.Goals, Goal(goal))
	}
}

// Frame asks an artist about a record that its game has just played.
func Frame(artist game.Artist, record replay.Record) game.Frame {
	switch r := record.(type) {
	case *replay.Setup:
		if r.Declared != nil {
			return artist.Declared(r.Seat)
		}
	case *replay.Turn:
		return artist.Played(r.Seat, r.Move)
	}
	return game.Frame{}
}
