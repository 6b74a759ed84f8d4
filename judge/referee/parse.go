package referee

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/stats"
)

// maxWords is how many bytes of a "reason" or a "detail" are kept.
const maxWords = 1 << 10

type value = strictjson.Value

// ParseStep reads a step from valid JSON, whose memory the step shares. Check
// says whether it fits its game.
func ParseStep(object []byte) (*Step, error) { return parseStep(object, stepKeys[:len(stepKeys)-1], 1) }

// ParseRecorded is ParseStep for a replay's step, which may be of any protocol.
func ParseRecorded(object []byte) (*Step, error) { return parseStep(object, stepKeys[:], 1) }

// ParseResult reads the result that a referee prints if it starts the bots
// itself. Its ranks may count from 0.
func ParseResult(object []byte) (*Step, error) {
	return parseStep(object, []string{"scores", "ranks", "faults", "stats", "reason"}, 0)
}

var stepKeys = [...]string{"setup", "reusable", "illegal", "moves", "ask", "scores", "over", "ranks", "reason", "stats", "picture", "background", "faults"}

func parseStep(object []byte, keys []string, firstRank int) (*Step, error) {
	s := &Step{}
	return s, members(object, keys, func(key string, v value) (err error) {
		switch key {
		case "setup":
			s.Setup, err = list(v, func(v value) (json.RawMessage, error) { return json.RawMessage(v), nil })
		case "reusable":
			s.Reusable, err = boolean(v)
		case "illegal":
			s.Illegal, err = list(v, parseIllegal)
		case "moves":
			s.Moves, err = list(v, parseMove)
		case "ask":
			s.Ask, err = list(v, parseAsk)
		case "scores":
			s.Scores, err = list(v, whole)
		case "over":
			s.Over, err = boolean(v)
		case "ranks":
			s.Ranks, err = list(v, func(v value) (int, error) { return within(v, firstRank, game.MaxSeats) })
		case "faults":
			s.Faults, err = list(v, faultCount)
		case "reason":
			s.Reason, err = words(v)
		case "stats":
			s.Stats, err = stats.Read(v)
		case "picture":
			s.Picture = json.RawMessage(v)
			_, err = ParsePicture(v)
		case "background":
			s.Background = json.RawMessage(v)
			_, err = ParsePicture(v)
		}
		return err
	})
}

func parseIllegal(object value) (Illegal, error) {
	i := Illegal{Seat: -1}
	err := members(object, []string{"seat", "detail"}, func(key string, v value) (err error) {
		if key == "seat" {
			i.Seat, err = seatNumber(v)
		} else {
			i.Detail, err = words(v)
		}
		return err
	})
	return i, needSeat(i.Seat, err)
}

func parseMove(object value) (Move, error) {
	m := Move{Seat: -1, Move: json.RawMessage("null")}
	err := members(object, []string{"seat", "move", "to"}, func(key string, v value) (err error) {
		switch key {
		case "seat":
			m.Seat, err = seatNumber(v)
		case "move":
			m.Move = json.RawMessage(v)
		case "to":
			m.To = new([]int)
			*m.To, err = list(v, seatNumber)
		}
		return err
	})
	if err == nil && object.Get("move") == nil {
		err = errors.New(`it has no "move"`)
	}
	return m, needSeat(m.Seat, err)
}

func parseAsk(object value) (Ask, error) {
	a := Ask{Seat: -1}
	err := members(object, []string{"seat", "state", "text", "lines", "until"}, func(key string, v value) (err error) {
		switch key {
		case "seat":
			a.Seat, err = seatNumber(v)
		case "state":
			a.State = json.RawMessage(v)
		case "text":
			a.Text, err = anyText(v)
		case "lines":
			a.Lines = new(int)
			*a.Lines, err = within(v, 0, MaxLines)
		case "until":
			a.Until, err = anyText(v)
		}
		return err
	})
	if err == nil && a.Lines != nil && a.Until != "" {
		err = errors.New(`it has both "lines" and "until": give one`)
	}
	return a, needSeat(a.Seat, err)
}

// members visits the members of an object that are among keys, and not null.
// It refuses one that is repeated or miscased, since readers disagree on those.
func members(object value, keys []string, visit func(key string, v value) error) error {
	if !object.IsObject() {
		return fmt.Errorf("it must be an object, and is %s", object.Kind())
	}
	var seen uint
	for name, v := range object.Members() {
		at := slices.IndexFunc(keys, func(key string) bool { return bytes.EqualFold(name, []byte(key)) })
		switch {
		case at < 0:
			continue
		case string(name) != keys[at]:
			return fmt.Errorf("keys are case-sensitive: write %q, not %q", keys[at], name)
		case seen>>at&1 == 1:
			return fmt.Errorf("%q is given twice", name)
		}
		if seen |= 1 << at; v.IsNull() {
			continue
		}
		if err := visit(keys[at], v); err != nil {
			return fmt.Errorf("%q: %w", keys[at], err)
		}
	}
	return nil
}

func list[T any](v value, parse func(value) (T, error)) ([]T, error) {
	if !v.IsList() {
		return nil, fmt.Errorf("it must be a list, and is %s", v.Kind())
	}
	all := []T{}
	for i, element := range v.Elements() {
		parsed, err := parse(element)
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
		all = append(all, parsed)
	}
	return all, nil
}

func boolean(v value) (bool, error) {
	if !v.IsTrue() && string(v) != "false" {
		return false, fmt.Errorf("it must be true or false, and is %s", v.Kind())
	}
	return v.IsTrue(), nil
}

func whole(v value) (int64, error) {
	n, ok := v.Int()
	if !ok {
		return 0, fmt.Errorf("it must be a whole number of 64 bits, and is %s", v.Kind())
	}
	return n, nil
}

func within(v value, least, most int) (int, error) {
	n, err := whole(v)
	if err == nil && (n < int64(least) || n > int64(most)) {
		err = fmt.Errorf("it must be from %d to %s, not %d", least, text.Number(most), n)
	}
	return int(n), err
}

// faultCount reads a number of faults, where true means 1.
func faultCount(v value) (int, error) {
	if faulted, err := boolean(v); err != nil {
		return within(v, 0, MaxSteps)
	} else if faulted {
		return 1, nil
	}
	return 0, nil
}

func seatNumber(v value) (int, error) {
	n, err := whole(v)
	if err == nil && (n < 0 || n >= game.MaxSeats) {
		err = fmt.Errorf("there is no seat %d", n)
	}
	return int(n), err
}

func needSeat(seat int, err error) error {
	if err == nil && seat < 0 {
		return errors.New(`it has no "seat"`)
	}
	return err
}

func anyText(v value) (string, error) {
	s, ok := v.Text()
	if !ok {
		return "", fmt.Errorf("it must be a string, and is %s", v.Kind())
	}
	return strings.ToValidUTF8(s, "\uFFFD"), nil
}

func words(v value) (string, error) {
	s, err := anyText(v)
	return text.Clip(s, maxWords), err
}
