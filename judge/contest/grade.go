package contest

import (
	"cmp"
	"slices"
)

// A Trial is one game of a grade, as a hand-in's result against a baseline. With
// one seat it compares their two games on a case, so a game has a Trial for each baseline.
type Trial struct {
	// Index is the hand-in's game.
	Index, Round, Seat int
	// Entrant and Baseline are positions in Spec.Entrants.
	Entrant, Baseline int
	// Share is of the points: 1 for each of the baseline's seats that it was ranked
	// above and ½ for each tie, divided by their number.
	Share float64
	// Margin is by how much its score is better than the mean of theirs.
	Margin float64
	Faults int
}

// Trials visits the finished games of a grade, in plan order.
func (f *Folder) Trials(visit func(Trial)) error {
	s := &f.Spec
	// In each round, a baseline's solo game comes before any hand-in's.
	alone := map[int][]Outcome{}
	return f.Outcomes(func(o Outcome) error {
		switch {
		case !s.solo():
			visit(s.trial(o, o))
		case o.Entrants[0] < len(s.Needs):
			alone[o.Round] = append(alone[o.Round], o)
		default:
			for _, baseline := range alone[o.Round] {
				visit(s.trial(o, s.asTable([]Outcome{o, baseline})))
			}
		}
		return nil
	})
}

// trial scores a hand-in's game at the table where it meets the baseline.
func (s *Spec) trial(game, table Outcome) Trial {
	entrant, r := slices.Max(table.Entrants), table.Result
	seat, others := slices.Index(table.Entrants, entrant), float64(len(table.Entrants)-1)
	t := Trial{Index: game.Index, Round: game.Round, Seat: seat, Entrant: entrant, Baseline: slices.Min(table.Entrants), Faults: r.Faults[seat]}
	for other := range table.Entrants {
		if other != seat {
			t.Share += float64(cmp.Compare(r.Ranks[other], r.Ranks[seat]) + 1)
			t.Margin += float64(s.scoreSign()) * (float64(r.Scores[seat]) - float64(r.Scores[other]))
		}
	}
	t.Share, t.Margin = t.Share/(2*others), t.Margin/others
	return t
}
