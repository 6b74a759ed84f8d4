// Package outcome works out how a game ended, from its steps and its faults.
// The turn loop and verification share it.
package outcome

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/gavel-judge/gavel/judge/referee"
)

// An Outcome gathers what a game's steps say about its end.
type Outcome struct {
	// Scores are the latest that the referee gave, by seat.
	Scores []int64
	Reason string
	// Stats holds the latest value under each name.
	Stats map[string]float64

	lowWins bool
	ranks   []int
}

// New returns the outcome of a game before its first step.
func New(seats int, best string) Outcome {
	return Outcome{Scores: make([]int64, seats), lowWins: best == referee.Low}
}

// Add takes in a step.
func (o *Outcome) Add(step *referee.Step) error {
	copy(o.Scores, step.Scores)
	if step.Over {
		o.ranks, o.Reason = step.Ranks, step.Reason
	}
	if len(step.Stats) > 0 && o.Stats == nil {
		o.Stats = map[string]float64{}
	}
	if maps.Copy(o.Stats, step.Stats); len(o.Stats) > referee.MaxStats {
		return fmt.Errorf(`its "stats" have more than the limit of %d names in one game`, referee.MaxStats)
	}
	return nil
}

// Ranks gives each seat its place from 1. Equal seats share the better place.
// With forfeit, a seat that has a fault ranks below all that have none.
func (o *Outcome) Ranks(faults []int, forfeit bool) []int {
	order := func(a, b int) int {
		if forfeit && (faults[a] > 0) != (faults[b] > 0) {
			return cmp.Compare(faults[a], faults[b])
		}
		switch {
		case o.ranks != nil:
			return cmp.Compare(o.ranks[a], o.ranks[b])
		case o.lowWins:
			return cmp.Compare(o.Scores[a], o.Scores[b])
		}
		return cmp.Compare(o.Scores[b], o.Scores[a])
	}
	ranks := make([]int, len(o.Scores))
	for seat := range ranks {
		ranks[seat] = 1
		for other := range ranks {
			if order(other, seat) < 0 {
				ranks[seat]++
			}
		}
	}
	return ranks
}
