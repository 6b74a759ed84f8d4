// Package referee is the loop of a referee written in Go: it reads the judge's
// messages, and writes the steps that a Game returns. gavel's docs/referees.md
// describes the protocol.
//
// It is one file that needs only the standard library, so that a game can keep
// a copy: gavel builds a referee offline, from the game's folder alone.
package referee

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// Version is the version of the protocol that this package speaks.
const Version = 1

// A Game is one game in progress. The next game runs in the same process, so it
// must keep all of its state in its own value.
type Game interface {
	// Next takes an answer to each of the last step's asks, in order. An error
	// means that the referee has failed: a bad answer belongs in Step.Illegal.
	Next([]Answer) (Step, error)
}

// Start describes a new game.
type Start struct {
	Players int `json:"players"`
	// Seed must be the game's only source of chance. No bot may be told it.
	Seed int64 `json:"seed"`
	// Rules is an object with the game's options.
	Rules json.RawMessage `json:"rules"`
	// Map is null, the value in a .json file, or any other file's text as a string.
	Map   json.RawMessage `json:"map"`
	Clock Clock           `json:"clock"`
}

// A Clock is the time that the judge gives the bots, in milliseconds.
type Clock struct {
	TurnMS      int64 `json:"turn_ms"`
	SetupMS     int64 `json:"setup_ms"`
	BankMS      int64 `json:"bank_ms"`
	IncrementMS int64 `json:"increment_ms"`
	Forfeit     bool  `json:"forfeit"`
}

// An Answer is what a seat made of an Ask: a Move, a Text or a Fault.
type Answer struct {
	Seat int `json:"seat"`
	// Move is a JSON object, and may hold anything.
	Move json.RawMessage `json:"move"`
	// Text is a text bot's lines, each with its newline.
	Text string `json:"text"`
	// Fault, such as "timeout", says why the seat did not answer.
	Fault string `json:"fault"`
	// MS is the time that it took, and BankMS what is now left in its bank.
	MS     float64 `json:"ms"`
	BankMS int64   `json:"bank_ms"`
	// Futures is that member of the bot's ready answer, in a seat's first Answer.
	Futures json.RawMessage `json:"futures"`
}

// A Step is the referee's reply to one message. It has either Ask or Over.
// Wherever a field's type is any, the value is encoded as JSON.
type Step struct {
	// Setup is, by seat, the "map" in the bot's setup. Only a first step has it.
	Setup   []any     `json:"setup,omitempty"`
	Illegal []Illegal `json:"illegal,omitempty"`
	Moves   []Move    `json:"moves,omitempty"`
	// Seats that are asked in one step move simultaneously.
	Ask []Ask `json:"ask,omitempty"`

	// Over ends the game, and needs Scores or Ranks. Both are by seat.
	Over   bool    `json:"over,omitempty"`
	Scores []int64 `json:"scores,omitempty"`
	Ranks  []int   `json:"ranks,omitempty"`
	Reason string  `json:"reason,omitempty"`

	// Stats are numbers about the game, to slice results by.
	Stats   map[string]float64 `json:"stats,omitempty"`
	Picture *Picture           `json:"picture,omitempty"`
	// Background stays behind the pictures until another replaces it.
	Background *Picture `json:"background,omitempty"`
}

// An Ask is a request to one seat. A JSON bot is sent State. A text bot is sent
// Text, and answers with so many Lines, or up to a line that starts with Until.
type Ask struct {
	Seat  int    `json:"seat"`
	State any    `json:"state,omitempty"`
	Text  string `json:"text,omitempty"`
	// Lines is nil for one line. With 0 the bot is only told.
	Lines *int   `json:"lines,omitempty"`
	Until string `json:"until,omitempty"`
}

// A Move is something that happened, for the "moves" that bots are sent.
type Move struct {
	Seat int `json:"seat"`
	Move any `json:"move"`
	// To lists the seats that are told: all of them if it is nil, and none if it is empty.
	To []int `json:"to,omitzero"`
}

// Illegal says that the answer that a seat has just given broke the rules.
type Illegal struct {
	Seat   int    `json:"seat"`
	Detail string `json:"detail,omitempty"`
}

// A Picture is a position, for people: a Grid, or Shapes on a canvas of some Size.
type Picture struct {
	// Grid has a string a row. A digit is that seat's piece, # a wall, . empty,
	// and any other character itself.
	Grid   []string  `json:"grid,omitempty"`
	Size   []float64 `json:"size,omitempty"`
	Shapes []Shape   `json:"shapes,omitempty"`
}

// A Shape has one of Rect (x, y, width, height), Circle (x, y, radius), Line
// (x1, y1, x2, y2) and At (x, y), which is where Text stands.
type Shape struct {
	Rect   []float64 `json:"rect,omitempty"`
	Circle []float64 `json:"circle,omitempty"`
	Line   []float64 `json:"line,omitempty"`
	At     []float64 `json:"at,omitempty"`
	Text   string    `json:"text,omitempty"`
	// Seat, or else Color as #rrggbb, gives the colour.
	Seat  *int   `json:"seat,omitempty"`
	Color string `json:"color,omitempty"`
	Label string `json:"label,omitempty"`
}

// Main serves games on stdin and stdout, and exits with status 1 on an error.
func Main(begin func(*Start) (Game, Step, error)) {
	if err := Serve(os.Stdin, os.Stdout, begin); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Serve answers the judge's messages from in on out, one game after another,
// until in ends. begin returns each new game with its first step.
func Serve(in io.Reader, out io.Writer, begin func(*Start) (Game, Step, error)) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	steps := json.NewEncoder(out)
	steps.SetEscapeHTML(false)
	var game Game
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var message struct {
			Type     string   `json:"type"`
			Protocol int      `json:"protocol"`
			Answers  []Answer `json:"answers"`
			Start
		}
		var reply struct {
			Reusable bool `json:"reusable,omitempty"`
			Step
		}
		err := json.Unmarshal(lines.Bytes(), &message)
		switch {
		case err != nil:
			err = fmt.Errorf("the input is not a line of gavel's referee protocol: %w", err)
		case message.Type == "start" && message.Protocol != Version:
			err = fmt.Errorf("the judge speaks protocol %d, and this referee %d", message.Protocol, Version)
		case message.Type == "start":
			reply.Reusable = true
			game, reply.Step, err = begin(&message.Start)
		case message.Type != "answers":
			err = fmt.Errorf(`a message to a referee has the type "start" or "answers", not %q`, message.Type)
		case game == nil:
			err = errors.New(`"answers" came with no game in progress`)
		default:
			reply.Step, err = game.Next(message.Answers)
		}
		if err != nil {
			return err
		}
		if err := steps.Encode(&reply); err != nil {
			return fmt.Errorf("cannot write a step: %w", err)
		}
		if reply.Over {
			game = nil
		}
	}
	return lines.Err()
}
