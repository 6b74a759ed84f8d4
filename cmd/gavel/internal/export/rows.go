package export

import (
	"math"
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/facts"
	"github.com/gavel-judge/gavel/internal/means"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A row has a cell for each of its layout's columns, and others by name.
type row struct {
	fixed []cell
	named map[string]cell
}

func (r *row) addNumbers(prefix string, numbers map[string]float64) {
	if r.named == nil && len(numbers) > 0 {
		r.named = map[string]cell{}
	}
	for name, x := range numbers {
		r.named[prefix+name] = number(x)
	}
}

// A layout makes rows of a replay.
type layout struct {
	columns []string
	rows    func(storedGame, *replay.Replay, func(row) error) error
}

var seatLayout = layout{
	[]string{
		"game", "round", "seed", "map", "variant", "seats", "seat", "name", "sha256", "score", "rank", "result",
		"faults", "turns", "total_ms", "worst_ms", "reason", "worker", "replay",
	},
	seatRows,
}

var turnLayout = layout{
	[]string{"game", "round", "map", "variant", "turn", "seat", "name", "move", "ms", "bank_ms", "fault", "note"},
	turnRows,
}

// A seatSum sums a seat's turns.
type seatSum struct {
	turns        int
	total, worst float64
	stats        means.ByName
}

func seatRows(g storedGame, r *replay.Replay, visit func(row) error) error {
	h, result := r.Header, r.Result
	if result == nil {
		return badinput.Errorf("replay %s is cut off before its result: only --turns can export it", g.path)
	}
	sums := make([]seatSum, len(h.Players))
	for _, record := range r.Records {
		if turn, ok := record.(*replay.Turn); ok && turn.Fault != replay.Retired {
			s := &sums[turn.Seat]
			s.turns, s.total, s.worst = s.turns+1, s.total+turn.MS, max(s.worst, turn.MS)
			s.stats.Add(turn.Stats)
		}
	}
	about := facts.Set{}
	about.Add("map", strictjson.Value(h.Map))
	about.Add("rules", strictjson.Value(h.Rules))
	for seat, p := range h.Players {
		s := &sums[seat]
		var turns, total, worst cell
		if g.bare == nil {
			turns, total, worst = whole(s.turns), decimal(math.Round(s.total*1000)/1000), decimal(s.worst)
		}
		next := row{named: map[string]cell{}, fixed: []cell{
			optional(h.Index), optional(g.round), whole(h.Seed), words(h.MapName), words(h.Variant), whole(len(h.Players)), whole(seat),
			words(p.Name), words(p.SHA256), whole(result.Scores[seat]), whole(result.Ranks[seat]), words(resultOf(result.Ranks, seat)),
			whole(result.Faults[seat]), turns, total, worst,
			words(result.Reason), words(h.Worker), words(g.path),
		}}
		for name, v := range about {
			next.named[name] = fromJSON(v)
		}
		if seat < len(g.values) {
			next.addNumbers("params.", g.values[seat])
		}
		next.addNumbers("referee.", result.Stats)
		next.addNumbers("stats.", s.stats.Means())
		if err := visit(next); err != nil {
			return err
		}
	}
	return nil
}

// resultOf returns win, draw or loss, as the standings count it. A game with one seat has none.
func resultOf(ranks []int, seat int) string {
	if len(ranks) == 1 {
		return ""
	}
	switch best := slices.Min(slices.Concat(ranks[:seat], ranks[seat+1:])); {
	case ranks[seat] < best:
		return "win"
	case ranks[seat] == best:
		return "draw"
	}
	return "loss"
}

func turnRows(g storedGame, r *replay.Replay, visit func(row) error) error {
	h := r.Header
	for _, record := range r.Records {
		turn, ok := record.(*replay.Turn)
		if !ok {
			continue
		}
		next := row{fixed: []cell{
			optional(h.Index), optional(g.round), words(h.MapName), words(h.Variant), whole(turn.Turn), whole(turn.Seat), words(h.Players[turn.Seat].Name),
			words(string(turn.Move)), decimal(turn.MS), optional(turn.BankMS), words(string(turn.Fault)), words(turn.Note),
		}}
		next.addNumbers("stats.", turn.Stats)
		if err := visit(next); err != nil {
			return err
		}
	}
	return nil
}
