package game

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// Pass is the move that is always legal, and that a lost turn counts as.
const Pass = `{"pass":true}`

var pass = slices.Clip([]byte(Pass))

// Passed is the ruling on a chosen pass.
func Passed() Ruling { return Ruling{Move: pass} }

// Reject is the ruling on an illegal or malformed answer.
func Reject(verdict Verdict, format string, args ...any) Ruling {
	return Ruling{Move: pass, Verdict: verdict, Detail: fmt.Sprintf(format, args...)}
}

// Pick finds the one move in an answer, given the game's move keys other than
// "pass". For a pass, or an answer without exactly one move, it returns no key
// and the ruling.
func Pick(answer []byte, keys ...string) (key string, value []byte, ruling Ruling) {
	var miscased string
	for name, member := range strictjson.Value(answer).Members() {
		for i := range len(keys) + 1 {
			known := "pass"
			if i < len(keys) {
				known = keys[i]
			}
			switch {
			case string(name) == known && key != "":
				return "", nil, Reject(Malformed, "the answer has two moves, %q and %q: give exactly one", key, known)
			case string(name) == known:
				key, value = known, member
			case len(name) == len(known) && bytes.EqualFold(name, []byte(known)):
				miscased = known
			}
		}
	}
	switch {
	case key == "" && miscased != "":
		return "", nil, Reject(Malformed, "keys are case-sensitive: write %q in lower case", miscased)
	case key == "":
		var quoted []string
		for _, known := range keys {
			quoted = append(quoted, strconv.Quote(known))
		}
		return "", nil, Reject(Malformed, "the answer has no move: it needs %s", text.List(append(quoted, `"pass"`), "or"))
	case key != "pass":
		return key, value, Ruling{}
	case !strictjson.Value(value).IsTrue():
		return "", nil, Reject(Malformed, `"pass" must be true, and is %s`, strictjson.Value(value).Kind())
	}
	return "", nil, Passed()
}
