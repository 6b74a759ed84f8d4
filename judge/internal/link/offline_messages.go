package link

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gavel-judge/gavel/internal/strictjson"
)

// maxStateDepth is how deeply a 2017 entry's state may nest.
const maxStateDepth = 10_000

// elided stands for the state in a rejected answer, which it would crowd out.
const elided = `"…"`

func offlineSetup(s *Setup) []byte {
	dst := appendInt(appendInt(nil, `{"punter":`, s.Seat), `,"punters":`, s.Players)
	dst = append(dst, `,"map":{"sites":[`...)
	board := strictjson.Value(s.Map)
	for i, site := range board.Get("sites").Elements() {
		dst = append(append(append(append(dst, ","[:min(i, 1)]...), `{"id":`...), site.Get("id")...), '}')
	}
	dst = append(append(dst, `],"rivers":`...), board.Get("rivers")...)
	dst = append(append(append(dst, `,"mines":`...), board.Get("mines")...), '}')
	var settings []byte
	for name, on := range strictjson.Value(s.Rules).Members() {
		if on.IsTrue() {
			settings = append(strconv.AppendQuote(append(settings, ','), string(name)), ":true"...)
		}
	}
	if settings != nil {
		dst = append(append(append(dst, `,"settings":{`...), settings[1:]...), '}')
	}
	return append(dst, '}')
}

// latestMoves returns each seat's last move in history, or nil if it has none.
func latestMoves(history []Played, seats int) [][]byte {
	latest := make([][]byte, seats)
	for _, played := range history {
		latest[played.Seat] = played.Move
	}
	return latest
}

// appendOfflineMoves adds each seat's move to the inside of a list. A nil one is a pass.
func appendOfflineMoves(list []byte, bySeat [][]byte) []byte {
	for seat, move := range bySeat {
		if len(list) > 0 {
			list = append(list, ',')
		}
		kind, details := "pass", []byte("}")
		for key, value := range strictjson.Value(move).Members() {
			if value.IsObject() {
				kind, details = string(key), append([]byte(","), value[1:]...)
			}
		}
		list = appendInt(strconv.AppendQuote(append(list, '{'), kind), `:{"punter":`, seat)
		list = append(append(list, details...), '}')
	}
	return list
}

// offlineStop returns the stop, up to its state, for a seat that was last
// asked when there had been told moves.
func offlineStop(end *End, seat, told int) []byte {
	news := latestMoves(end.History.last(min(end.History.Len()-told, len(end.Scores))), len(end.Scores))
	news[seat] = nil
	dst := append([]byte(`{"stop":{"moves":[`), appendOfflineMoves(nil, news)...)
	dst = append(dst, `],"scores":[`...)
	for punter, score := range end.Scores {
		dst = append(dst, ","[:min(punter, 1)]...)
		dst = append(appendInt(appendInt(dst, `{"punter":`, punter), `,"score":`, score), '}')
	}
	return append(dst, `]},"state":`...)
}

// splitState checks a message, and parts its state, which is nil if it has
// none, from the rest. The two are checked apart, as their limits differ.
func splitState(message []byte) (rest, state strictjson.Value, err error) {
	rest = message
	if state = strictjson.Value(trim(message)).Get("state"); len(state) > 0 {
		at := cap(message) - cap(state)
		rest = slices.Concat(message[:at], []byte(elided), message[at+len(state):])
	}
	var syntax *strictjson.SyntaxError
	switch rest, err = strictjson.Parse(trim(rest)); {
	case errors.As(err, &syntax) && syntax.Cut:
		return nil, nil, errors.New("the message is cut off before its end: N must count all of its bytes")
	case err != nil:
		return nil, nil, fmt.Errorf("the message will not do: %w", err)
	case !rest.IsObject():
		return nil, nil, fmt.Errorf("the message must be a JSON object, and is %s", rest.Kind())
	case len(state) == 0:
		return rest, nil, nil
	}
	if _, err := strictjson.ParseDepth(state, maxStateDepth); err != nil {
		return nil, nil, fmt.Errorf(`its "state" will not do: %w`, err)
	}
	return rest, state, nil
}

// lineAnswer turns a 2017 answer into the line protocol's form, in which a
// pass and ready are true. A member that is null is left out, as the server of
// 2017 took it to be absent. The rules ignore the "punter" in other moves.
func lineAnswer(answer strictjson.Value) strictjson.Value {
	dst := []byte("{")
	for key, value := range answer.Members() {
		if !isPlain(key) || string(key) == "state" || value.IsNull() {
			continue
		}
		if _, isNumber := value.Int(); string(key) == "pass" && value.IsObject() || string(key) == "ready" && isNumber {
			value = []byte("true")
		}
		dst = append(dst, ","[:min(len(dst)-1, 1)]...)
		dst = append(append(append(append(dst, '"'), key...), `":`...), value...)
	}
	return append(dst, '}')
}

// isPlain reports whether a key needs no escapes, as all that mean something do.
func isPlain(key []byte) bool {
	return !slices.ContainsFunc(key, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' })
}

func hasOfflineMove(answer strictjson.Value) bool {
	return slices.ContainsFunc([]string{"claim", "pass", "splurge", "option"}, func(key string) bool { return answer.Get(key) != nil })
}
