package contest

import (
	"cmp"
	"slices"
)

// mostLosses is how many of A's losses a match's report names.
const mostLosses = 5

// A Defeat is a game of a match that A lost.
type Defeat struct {
	Game int    `json:"game"`
	Map  string `json:"map"`
	// Seat and Faults are A's, and Margin is its score less B's.
	Seat   int    `json:"seat"`
	Margin int64  `json:"margin"`
	Faults int    `json:"faults"`
	Replay string `json:"replay"`
}

// A defeatList keeps A's worst losses, the worst first.
type defeatList []rankedDefeat

type rankedDefeat struct {
	Defeat
	hash gameHash
	// pairHalves is what A made of the pair: to lose from both seats is worse.
	pairHalves int
}

func (l *defeatList) add(f *Folder, p pair, duels [2]duel, hashes [2]gameHash) {
	for i, o := range p {
		d := duels[i]
		// With a field, only one game of the pair is A's.
		if d.halves > 0 || !slices.Contains(o.Entrants, 0) || slices.ContainsFunc(*l, func(r rankedDefeat) bool { return r.hash == hashes[i] }) {
			continue
		}
		mapAt, _ := f.Spec.Settings.Pick(o.Round)
		lost := rankedDefeat{Defeat{o.Index, f.Spec.Settings.Maps[mapAt].Name, d.seat, d.margin, o.Result.Faults[d.seat], ""}, hashes[i], duels[0].halves + duels[1].halves}
		order := func(a, b rankedDefeat) int {
			return cmp.Or(f.Spec.scoreSign()*cmp.Compare(a.Margin, b.Margin), cmp.Compare(b.Faults, a.Faults), cmp.Compare(a.pairHalves, b.pairHalves))
		}
		if len(*l) == mostLosses && order(lost, (*l)[mostLosses-1]) >= 0 {
			continue // Finding its replay would ask the file system.
		}
		lost.Replay = f.keptPath(o)
		*l = append(*l, lost)
		slices.SortStableFunc(*l, order)
		*l = (*l)[:min(len(*l), mostLosses)]
	}
}

func (l defeatList) defeats() []Defeat {
	defeats := make([]Defeat, len(l))
	for i := range l {
		defeats[i] = l[i].Defeat
	}
	return defeats
}
