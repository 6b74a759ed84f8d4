package grade

import (
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/check"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
)

// A fault is the first fault of one kind, with a count of that kind. Faults in
// setups are counted apart from those in turns.
type fault struct {
	check.Problem
	// Game is the index of the first.
	Game, Count int
}

// faultsIn reads an entrant's faults from its games, in order of first appearance.
func faultsIn(f *contest.Folder, entrant int, games []contest.Trial) (faults []fault, err error) {
	for _, t := range games {
		whole, err := replay.ReadFile(f.ReplayPath(t.Index))
		if err != nil {
			return nil, badinput.Errorf("%w; move it away, and --resume plays the game again", err)
		}
		for _, record := range whole.Records {
			var p check.Problem
			switch r := record.(type) {
			case *replay.Setup:
				if r.Seat == t.Seat && !r.Retry {
					p.Exchange = r.Exchange
				}
			case *replay.Turn:
				if r.Seat == t.Seat {
					p.Turn, p.Exchange = &r.Turn, r.Exchange
				}
			}
			if !p.Fault.Counts() {
				continue
			}
			at := slices.IndexFunc(faults, func(seen fault) bool { return seen.Fault == p.Fault && (seen.Turn == nil) == (p.Turn == nil) })
			if at < 0 {
				p.Log, p.Advice = narrate.LogEnd(p.Log), check.Advise(f.Spec.Entrants[entrant], f.Spec.Settings, p)
				at, faults = len(faults), append(faults, fault{Problem: p, Game: t.Index})
			}
			faults[at].Count++
		}
	}
	return faults, nil
}
