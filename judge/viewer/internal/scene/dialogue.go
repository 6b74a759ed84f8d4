package scene

import (
	"bytes"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
)

// How much of a move, and of a message, is shown.
const (
	maxMoveBytes    = 300
	maxMessageBytes = 20_000
)

// A Dialogue follows what passes between a referee and the seats, and puts it
// into words for the terminal and the page. A built-in game records no steps,
// and so has only its moves.
type Dialogue struct {
	header *replay.Header
	seats  []dialogueSeat
	// picture and background are the latest of each.
	picture, background json.RawMessage
}

type dialogueSeat struct {
	setup, unread string // what it is sent at its setup, and for its next turn
	answer        string // to the latest step, in words
	out           bool   // by a forfeit
}

// A Context is what a setup or a turn meant, beyond its Exchange.
type Context struct {
	// Move is the answer in one line. If that leaves anything out, Answer has it all.
	Move   string `json:"-"`
	Answer string `json:"answer,omitempty"`
	// Withheld says that this copy of the replay lacks the answer.
	Withheld bool `json:"-"`
	// Sent is what the referee addressed to the seat alone.
	Sent string `json:"sent,omitempty"`
	// Remark is the judge's, such as that the seat has forfeited.
	Remark string `json:"remark,omitempty"`
}

// A Ruling is what is new in a step.
type Ruling struct {
	// Told holds its moves, less those that only repeat an answer to all.
	Told []Told `json:"told,omitempty"`
	// Picture and Background are nil unless they have changed.
	Picture    *referee.Picture `json:"picture,omitempty"`
	Background *referee.Picture `json:"background,omitempty"`
}

// Told is something that the referee says has happened to a seat.
type Told struct {
	Seat int    `json:"seat"`
	Says string `json:"says"`
	// Audience follows Says. It is "" if every seat was told.
	Audience string `json:"audience,omitempty"`
}

// NewDialogue follows the game that h describes, from its start.
func NewDialogue(h *replay.Header) *Dialogue {
	return &Dialogue{header: h, seats: make([]dialogueSeat, len(h.Players))}
}

// Step takes in a referee's step.
func (d *Dialogue) Step(s *replay.Step) (r Ruling) {
	for _, move := range s.Moves {
		if says := narrate.Move(move.Move); move.To != nil || says != d.seats[move.Seat].answer {
			r.Told = append(r.Told, Told{move.Seat, text.Clip(says, maxMoveBytes), audience(move.To)})
		}
	}
	for seat := range d.seats {
		d.seats[seat].answer = ""
	}
	for seat, setup := range s.Setup {
		d.seats[seat].setup = message(setup)
	}
	for _, ask := range s.Ask {
		d.seats[ask.Seat].unread += ask.Text + message(ask.State)
	}
	r.Picture, r.Background = replace(&d.picture, s.Picture), replace(&d.background, s.Background)
	return r
}

func message(value json.RawMessage) string {
	if strictjson.Value(value).IsNull() {
		return ""
	}
	return string(value)
}

func audience(to *[]int) string {
	if to == nil {
		return ""
	}
	var seats []string
	for _, seat := range *to {
		seats = append(seats, strconv.Itoa(seat))
	}
	switch len(seats) {
	case 0:
		return " (told to no seat)"
	case 1:
		return " (told to seat " + seats[0] + ")"
	}
	return " (told to seats " + text.List(seats, "and") + ")"
}

// replace keeps a picture, and returns it if it is a new one.
func replace(kept *json.RawMessage, picture json.RawMessage) *referee.Picture {
	if picture == nil || bytes.Equal(picture, *kept) {
		return nil
	}
	*kept = bytes.Clone(picture)
	return parse(picture)
}

func parse(picture json.RawMessage) *referee.Picture {
	p, _ := referee.ParsePicture(picture) // The step has been checked. An absent picture gives nil.
	return p
}

// Pictures returns the latest picture and background. Either may be nil.
func (d *Dialogue) Pictures() (picture, background *referee.Picture) {
	return parse(d.picture), parse(d.background)
}

// Setup takes in a setup.
func (d *Dialogue) Setup(s *replay.Setup) Context {
	c := Context{Remark: d.remark(s.Seat, s.Exchange, !s.Retry)}
	if !s.Retry {
		c.Sent = text.Clip(d.seats[s.Seat].setup, maxMessageBytes)
	}
	return c
}

// Turn takes in a turn.
func (d *Dialogue) Turn(t *replay.Turn) Context {
	seat := &d.seats[t.Seat]
	seat.answer = narrate.Move(t.Move)
	c := Context{Move: text.Clip(seat.answer, maxMoveBytes), Remark: d.remark(t.Seat, t.Exchange, true)}
	if t.Fault != replay.Retired {
		c.Sent = text.Clip(seat.unread, maxMessageBytes)
	}
	seat.unread = ""
	whole, isText := strictjson.Value(t.Move).Get("text").Text()
	if isText = isText && d.header.Info().Dialect == referee.Text; !isText {
		whole = string(t.Move)
	}
	switch lines := strings.Split(strings.TrimSuffix(whole, "\n"), "\n"); {
	case d.header.Concealed && string(t.Move) == "{}":
		c.Move, c.Withheld = "(not in this copy)", true
	case len(lines) > 1:
		// The last line is the one that an ask with "until" waits for.
		c.Move, c.Answer = "… "+text.Clip(text.Line(lines[len(lines)-1]), maxMoveBytes), whole
	case len(seat.answer) > maxMoveBytes, t.Fault == replay.Illegal && t.Raw == "" && d.header.Referee != nil:
		c.Answer = whole
	case c.Move == "":
		c.Move = "an empty line"
	}
	c.Answer = text.Clip(c.Answer, maxMessageBytes)
	return c
}

func (d *Dialogue) remark(seat int, e replay.Exchange, counts bool) string {
	var remarks []string
	if e.StalledMS > 0 {
		remarks = append(remarks, "The judge stood still for "+text.Millis(e.StalledMS)+", which is not counted.")
	}
	if counts && e.Fault.Counts() && d.header.Limits.Forfeit && !d.seats[seat].out {
		d.seats[seat].out = true
		remarks = append(remarks, "It forfeits: this fault puts it out of the game.")
	}
	return strings.Join(remarks, " ")
}
