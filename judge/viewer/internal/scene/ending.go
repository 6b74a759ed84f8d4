package scene

import (
	"math/big"
	"slices"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// An Ending is a result in words.
type Ending struct {
	// Verdict names the winners, without a full stop.
	Verdict string `json:"verdict"`
	// Margin is the lone winner's lead, or "" if something else explains the result.
	Margin string `json:"margin,omitempty"`
	// Remarks are sentences on why the game ended, and on how it was ranked.
	Remarks []string `json:"remarks,omitempty"`
	Ranks   []int    `json:"ranks"`
}

// NewEnding describes the result of the game that h describes.
func NewEnding(h *replay.Header, r *replay.Result) *Ending {
	e := &Ending{Ranks: r.Ranks}
	var winners, forfeited []string
	for seat, name := range h.Names() {
		if r.Ranks[seat] == 1 {
			winners = append(winners, text.Line(name))
		}
		if h.Limits.Forfeit && r.Faults[seat] > 0 {
			forfeited = append(forfeited, text.Line(name))
		}
	}
	if r.Reason != "" {
		e.Remarks = append(e.Remarks, "The referee says: "+text.Line(r.Reason))
	}
	lowWins := h.Info().Best == referee.Low
	byScores := followsScores(r, lowWins)
	switch {
	case forfeited != nil:
		e.Remarks = append(e.Remarks, text.List(forfeited, "and")+" forfeited: a seat with a fault ranks below all that have none, whatever the scores.")
	case !byScores:
		e.Remarks = append(e.Remarks, "The ranks are the referee's, and do not follow the scores.")
	}
	if lowWins && byScores {
		e.Remarks = append(e.Remarks, "The lowest score is the best.")
	}
	switch {
	case len(h.Players) == 1:
		e.Verdict = text.Line(h.Players[0].Name) + " scores " + text.Number(r.Scores[0])
	case len(winners) == len(h.Players):
		e.Verdict = text.List(winners, "and") + " draw"
	case len(winners) > 1:
		e.Verdict = text.List(winners, "and") + " share first place"
	default:
		e.Verdict = text.List(winners, "and") + " wins"
		if byScores && forfeited == nil && r.Reason == "" {
			e.Margin = margin(r.Scores, lowWins)
		}
	}
	return e
}

// followsScores reports whether the scores alone would give the same order.
func followsScores(r *replay.Result, lowWins bool) bool {
	for a, own := range r.Scores {
		for b, other := range r.Scores {
			if ahead := own != other && own < other == lowWins; ahead != (r.Ranks[a] < r.Ranks[b]) {
				return false
			}
		}
	}
	return true
}

// margin is the gap between the two best scores, which may not fit in a score.
func margin(scores []int64, lowWins bool) string {
	best := slices.Sorted(slices.Values(scores))
	if !lowWins {
		best = best[len(best)-2:]
	}
	return new(big.Int).Sub(big.NewInt(best[1]), big.NewInt(best[0])).String()
}
