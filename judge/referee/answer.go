package referee

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
)

// An Answer is a seat's reply to an ask: a move or a fault.
type Answer struct {
	Seat int
	MS   float64
	// BankMS is what is left in the seat's bank, if the game has banks.
	BankMS int64
	// Move is a JSON object, unless there is a Fault. A text bot's is {"text":…}.
	Move []byte
	// Fault is one of the faults of package replay, or "".
	Fault string
}

// Tidy makes Move a new object, as a game's own referee gets it: without the
// members that are for the judge, on one line in valid UTF-8, and {} after a fault.
func (a *Answer) Tidy() {
	move := append(make([]byte, 0, len(a.Move)+2), '{')
	for key, member := range strictjson.Value(a.Move).Members() {
		if a.Fault != "" || string(key) == "turn" || string(key) == "note" || string(key) == "stats" {
			continue
		}
		move = append(move, ","[:min(len(move)-1, 1)]...)
		move = append(append(appendKey(move, key), ':'), member...)
	}
	if move = append(move, '}'); bytes.ContainsAny(move, " \t\r") {
		var compact bytes.Buffer
		_ = json.Compact(&compact, move) // Its parts are valid.
		move = compact.Bytes()
	}
	a.Move = bytes.ToValidUTF8(move, []byte("\uFFFD"))
}

func appendKey(dst, key []byte) []byte {
	if !slices.ContainsFunc(key, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' }) {
		return append(append(append(dst, '"'), key...), '"')
	}
	quoted, _ := json.Marshal(string(key)) // A string always encodes.
	return append(dst, quoted...)
}
