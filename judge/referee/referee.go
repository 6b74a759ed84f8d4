// Package referee is the one interface through which the judge, verification
// and the viewer reach the rules of a game. It has two implementations: For
// adapts a game that is written as a game.State, and package gamedir runs a
// game's own referee program.
package referee

import (
	"context"
	"errors"
	"fmt"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
)

// A Referee runs games. It is safe for concurrent use.
type Referee interface {
	game.Game
	Info() *Info
	// Start begins a game, and returns its first step. The session must be closed.
	Start(context.Context, *Deal) (Session, *Step, error)
	// Close ends the processes that it has kept between games.
	Close()
}

// A Session is one game in progress. A step that it returns is valid only until the next call.
type Session interface {
	// Declare reads what a seat commits to in its ready answer, such as futures.
	// It is called at most once for each seat, before the seat's first answer.
	Declare(seat int, ready []byte) game.Declaration
	// Next takes an answer to each of the last step's asks, in order. It sets
	// each answer's Move to what the replay keeps of it.
	Next(context.Context, []Answer) (*Step, error)
	// State returns the position of a built-in game, and nil for any other.
	State() game.State
	Close()
}

// ErrNoState is what the Board of a game with its own referee returns from Start.
var ErrNoState = errors.New("a game with its own referee has no game.State")

// The dialects that bots speak.
const (
	JSON = "json"
	Text = "text"
)

// The protocols that referees speak.
const (
	Gavel        = "gavel"
	Brutaltester = "brutaltester"
	Command      = "command"
)

// Which score is the best.
const (
	High = "high"
	Low  = "low"
)

// Info describes a game. What has a JSON name is stored in contests and replays,
// so that they can be ranked and shown without the game.
type Info struct {
	// SHA256 is the hash of the game's folder. It is "" for a built-in game.
	SHA256 string `json:"sha256"`
	// Earlier holds the hashes that a contest's game had before it was mended.
	Earlier []string `json:"earlier,omitempty"`
	// Seats is the fewest and the most seats that a game may have.
	Seats [2]int `json:"seats"`
	Best  string `json:"best"`
	// Hidden is set if a seat must not learn a deal from another game.
	Hidden   bool   `json:"hidden,omitempty"`
	Dialect  string `json:"dialect"`
	Protocol string `json:"protocol"`
	// Repeatable is set if the same seed and answers give the same game.
	Repeatable bool `json:"repeatable"`

	// Dir is the game's folder on this machine, if it has one.
	Dir string `json:"-"`
	// Rules is the path of the rules for people, or "".
	Rules string `json:"-"`
	// ReuseBots is set if a text bot's process can take one game after another.
	ReuseBots bool `json:"-"`
	// Clock holds the game's defaults for the flags.
	Clock Clock `json:"-"`
	// Baselines are the game's own bots, and Kits its starter bots by language,
	// both in the order of its file. Their specs start from Dir.
	Baselines, Kits []Named `json:"-"`
}

// Named is a bot's spec, with the name that game.toml gives it.
type Named struct{ Name, Spec string }

// A Clock is the time that bots have, in milliseconds.
type Clock struct {
	TurnMS      int  `json:"turn_ms"`
	SetupMS     int  `json:"setup_ms"`
	BankMS      int  `json:"bank_ms,omitempty"`
	IncrementMS int  `json:"increment_ms,omitempty"`
	Forfeit     bool `json:"forfeit,omitempty"`
}

// Stored returns the Info that a replay or a contest keeps: nil for a built-in game.
func (i *Info) Stored() *Info {
	if i.SHA256 == "" {
		return nil
	}
	return i
}

// StartsBots reports whether the referee runs the bots itself, out of the judge's sight.
func (i *Info) StartsBots() bool { return i.Protocol == Command }

// Agrees reports whether two descriptions differ in nothing but their hashes.
func (i *Info) Agrees(other *Info) bool {
	return i.Seats == other.Seats && i.Best == other.Best && i.Hidden == other.Hidden &&
		i.Dialect == other.Dialect && i.Protocol == other.Protocol && i.Repeatable == other.Repeatable
}

// CheckSeats reports why the game cannot be played with that many seats.
func (i *Info) CheckSeats(seats int) error {
	switch least, most := i.Seats[0], i.Seats[1]; {
	case seats >= least && seats <= most:
		return nil
	case least == most:
		return fmt.Errorf("this game has %s, not %d", text.Count(least, "seat"), seats)
	case seats < least:
		return fmt.Errorf("a game needs at least %s, not %d", text.Count(least, "seat"), seats)
	}
	return fmt.Errorf("%s is past the limit of %d in a game", text.Count(seats, "seat"), i.Seats[1])
}

// Check reports what is wrong with an Info that was read from a file.
func (i *Info) Check() error {
	switch {
	case len(i.SHA256) != 64 || strings.Trim(i.SHA256, "0123456789abcdef") != "":
		return errors.New(`its "referee" has no valid "sha256"`)
	case i.Seats[0] < 1 || i.Seats[0] > i.Seats[1] || i.Seats[1] > game.MaxSeats:
		return errors.New(`its "referee" has no valid "seats"`)
	case i.Best != High && i.Best != Low, i.Dialect != JSON && i.Dialect != Text,
		i.Protocol != Gavel && i.Protocol != Brutaltester && i.Protocol != Command:
		return errors.New(`its "referee" has a "best", "dialect" or "protocol" that this gavel does not know`)
	}
	return nil
}

// A Deal is what a referee is told before a game.
type Deal struct {
	Seats int
	Seed  int64
	Rules json.RawMessage
	// Board is one that this Referee has made.
	Board game.Board
	Clock Clock
	// Bots is by seat, and only for a referee that starts them.
	Bots []Bot
}

// A Bot says how a seat's bot is started: by these words, in that folder.
type Bot struct {
	Name, Dir string
	Words     []string
}

// A Failure says that a referee has failed. It counts against no bot.
type Failure struct {
	Game string
	// Step counts the referee's steps from 0.
	Step  int
	Cause error
	// Log is the end of what the referee logged.
	Log string
}

func (f *Failure) Error() string {
	s := fmt.Sprintf("the referee of %s failed at step %d: %v", f.Game, f.Step, f.Cause)
	if f.Log != "" {
		s += "\nThe end of its log:\n" + strings.TrimSuffix(text.Indent(f.Log, "  | "), "\n")
	}
	return s
}

func (f *Failure) Unwrap() error { return f.Cause }
