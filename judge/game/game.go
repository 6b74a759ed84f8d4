// Package game is the interface between the judge and the rules of a game.
// Rules are pure: they do no I/O, read no clock and start no process.
package game

import (
	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/maps"
)

// MaxSeats is the most seats that a game may have.
const MaxSeats = 64

// A Game is a set of rules.
type Game interface {
	// Name is what --game takes and the protocol sends.
	Name() string
	// Options are the game's settings. Each becomes a flag.
	Options() []Option
	// Variants turns a value for each of Options into the rules to play.
	// There are several when the values ask to vary them.
	Variants(values map[string]string) ([]Variant, error)
	// Maps is the kind of map that Board takes.
	Maps() *maps.Kind
	// Board prepares a map of that kind for any number of games.
	Board(maps.Map) Board
}

// An Option is one setting of a game.
type Option struct{ Name, Default, Usage string }

// A Variant is one choice of rules.
type Variant struct {
	// Name describes it in a few words, as in "10 tokens".
	Name string `json:"name"`
	// Rules is "rules" on the wire and in a replay.
	Rules json.RawMessage `json:"rules"`
}

// A Board is a map that is ready to play on. It is safe for concurrent use.
type Board interface {
	Map() maps.Map
	// Start begins a game, or says why the rules or seats do not fit the map.
	Start(rules []byte, seats int) (State, error)
}

// A State is a game in progress.
type State interface {
	// Turns is the length of the game, counting every seat's turns.
	Turns() int
	// Next returns the seat whose turn it is, or false when the game is over.
	Next() (seat int, ok bool)
	// Declare reads what a seat commits to in its ready answer, such as futures.
	// ready is a valid JSON object. It is called at most once for each seat,
	// before the seat's first turn.
	Declare(seat int, ready []byte) Declaration
	// AppendView appends "state" as the seat whose turn it is gets it.
	AppendView(dst []byte) []byte
	// Play rules on an answer, a valid JSON object, and ends the turn. An
	// answer that it rejects counts as a pass.
	Play(answer []byte) Ruling
	// Scores returns, in a new slice, the scores if the game ended now.
	Scores() []int64
}

// A Declaration is what a seat has committed to for the whole game, such as its futures.
type Declaration struct {
	// Bound is nil, or a JSON object whose members go into the replay's setup
	// record and into the setup of the bot when it is restarted. Declaring it
	// in a new game gives the same Bound.
	Bound []byte
	// Dropped gives the reason for each part that was refused.
	Dropped []string
}

// A Verdict says whether an answer is accepted.
type Verdict int

// The verdicts.
const (
	Legal     Verdict = iota
	Illegal           // a move, but against the rules
	Malformed         // not a move
)

// A Ruling is the outcome of a turn.
type Ruling struct {
	// Move is the move as all seats are told it. Nobody may change its bytes.
	Move    []byte
	Verdict Verdict
	// Detail tells the bot's author what was wrong. It never quotes the bot.
	Detail string
}

// Ranks gives each score its rank from 1. Equal scores share the better rank.
func Ranks(scores []int64) []int {
	ranks := make([]int, len(scores))
	for i, own := range scores {
		ranks[i] = 1
		for _, other := range scores {
			if other > own {
				ranks[i]++
			}
		}
	}
	return ranks
}
