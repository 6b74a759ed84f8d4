package contest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/replay"
)

// mostCauses bounds the causes that are told apart by their detail.
const mostCauses = 30

// A Review is where one entrant went wrong.
type Review struct {
	Row
	// Causes has the commonest first.
	Causes []Cause `json:"causes"`
	Lost   []Loss  `json:"lost"`
	// Excluded is as in the standings.
	Excluded []string `json:"excluded,omitempty"`
}

// A Cause is the faults of one kind whose details differ only in their numbers.
type Cause struct {
	Fault replay.Fault `json:"fault"`
	Count int          `json:"count"`
	Games int          `json:"games"`
	// Detail, Replay and Turn are those of the first. Turn is nil for a setup.
	Detail string `json:"detail"`
	Replay string `json:"replay"`
	Turn   *int   `json:"turn"`

	key, lastReplay string
}

// A Loss is a game in which someone was ranked above the entrant.
type Loss struct {
	Index int    `json:"index"`
	Map   string `json:"map"`
	Seat  int    `json:"seat"`
	Rank  int    `json:"rank"`
	Score int64  `json:"score"`
	// Winner is the first seat in first place.
	Winner      string `json:"winner"`
	WinnerScore int64  `json:"winner_score"`
	Faults      int    `json:"faults"`
	Replay      string `json:"replay"`
}

// Review groups an entrant's faults by cause, and lists its losses.
func (f *Folder) Review(name string) (*Review, error) {
	entrant, err := f.entrantCalled(name)
	if err != nil {
		return nil, err
	} else if f.excluded.has(entrant) {
		return nil, badinput.Errorf("%q is excluded, and so has no games to show", name)
	}
	r := &Review{Causes: []Cause{}, Lost: []Loss{}, Excluded: f.Excluded()}
	rounds := map[int][]Outcome{}
	t, err := f.tally(func(o Outcome) error {
		if f.Spec.solo() {
			rounds[o.Round] = append(rounds[o.Round], o)
		}
		for seat, e := range o.Entrants {
			if e == entrant {
				if err := r.add(f, o, seat); err != nil {
					return badinput.Mark(err)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, round := range slices.Sorted(maps.Keys(rounds)) {
		table := f.Spec.asTable(rounds[round])
		if at := slices.Index(table.Entrants, entrant); at >= 0 && table.Result.Ranks[at] > 1 {
			table.Index = rounds[round][at].Index
			loss := f.lossIn(table, at)
			loss.Seat, loss.Replay = 0, f.keptPath(rounds[round][at])
			r.Lost = append(r.Lost, loss)
		}
	}
	rows := t.standings().Rows
	r.Row = rows[slices.IndexFunc(rows, func(row Row) bool { return row.Entrant == entrant })]
	slices.SortStableFunc(r.Causes, func(a, b Cause) int { return cmp.Compare(b.Count, a.Count) })
	return r, nil
}

func (f *Folder) lossIn(o Outcome, seat int) Loss {
	result := o.Result
	winner := slices.Index(result.Ranks, 1)
	mapAt, _ := f.Spec.Settings.Pick(o.Round)
	return Loss{
		Index: o.Index, Map: f.Spec.Settings.Maps[mapAt].Name, Seat: seat, Rank: result.Ranks[seat], Score: result.Scores[seat],
		Winner: f.Spec.Entrants[o.Entrants[winner]].Name, WinnerScore: result.Scores[winner], Faults: result.Faults[seat], Replay: f.keptPath(o),
	}
}

func (r *Review) add(f *Folder, o Outcome, seat int) error {
	result, path := o.Result, f.ReplayPath(o.Index)
	if result.Ranks[seat] > 1 {
		r.Lost = append(r.Lost, f.lossIn(o, seat))
	}
	if result.Faults[seat] == 0 || !f.HasReplay(o) {
		return nil
	}
	whole, err := replay.ReadFile(path)
	if err != nil {
		return err
	}
	for _, record := range whole.Records {
		switch record := record.(type) {
		case *replay.Setup:
			if record.Seat == seat && record.Fault.Counts() && !record.Retry {
				r.blame(&record.Exchange, path, nil)
			}
		case *replay.Turn:
			if record.Seat == seat && record.Fault.Counts() {
				r.blame(&record.Exchange, path, new(record.Turn))
			}
		}
	}
	return nil
}

func (r *Review) blame(e *replay.Exchange, path string, turn *int) {
	key := strings.Map(func(c rune) rune {
		if strings.ContainsRune("0123456789.,-", c) {
			return -1
		}
		return c
	}, e.Detail)
	at := slices.IndexFunc(r.Causes, func(c Cause) bool { return c.Fault == e.Fault && c.key == key })
	if at < 0 && len(r.Causes) >= mostCauses {
		at = slices.IndexFunc(r.Causes, func(c Cause) bool { return c.Fault == e.Fault })
	}
	if at < 0 {
		at = len(r.Causes)
		r.Causes = append(r.Causes, Cause{Fault: e.Fault, Detail: e.Detail, Replay: path, Turn: turn, key: key})
	}
	cause := &r.Causes[at]
	if cause.Count++; cause.lastReplay != path {
		cause.Games, cause.lastReplay = cause.Games+1, path
	}
}
