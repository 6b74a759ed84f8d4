package contest

import (
	"cmp"
	"slices"

	"github.com/gavel-judge/gavel/judge/rating"
)

// A pair is games 2n and 2n+1 of a match: the same deal, with A and B swapped.
type pair [2]Outcome

// A duel is one game of a match as A sees it.
type duel struct {
	// seat is A's.
	seat int
	// halves is 0, 1 or 2 for a loss, a draw or a win.
	halves int
	// margin is A's score less B's.
	margin int64
}

// duels scores the pair. With a field A and B never meet, so both games count
// for the one that placed better in the same seat, or failing that scored more.
func (p pair) duels(hasField bool) (duels [2]duel) {
	for i := range duels {
		a, b := p[i], p[i]
		if hasField {
			a, b = p[0], p[1]
		}
		seatA, seatB := slices.Index(a.Entrants, 0), slices.Index(b.Entrants, 1)
		scoreA, scoreB := a.Result.Scores[seatA], b.Result.Scores[seatB]
		order := cmp.Compare(b.Result.Ranks[seatB], a.Result.Ranks[seatA])
		if order == 0 && hasField {
			order = cmp.Compare(scoreA, scoreB)
		}
		duels[i] = duel{seat: seatA, halves: order + 1, margin: scoreA - scoreB}
	}
	return duels
}

// A pairCount counts a match's pairs in plan order, whatever order they finish
// in: otherwise short games would be counted sooner, and bias the test.
type pairCount struct {
	spec *Spec
	// early holds the games that wait for one before them.
	early  map[int]Outcome
	counts rating.Pairs
	test   Test
}

// A Test is the state of a match's sequential test.
type Test struct {
	LLR     float64        `json:"llr"`
	Verdict rating.Verdict `json:"verdict"`
	// Lower and Upper are where LLR decides.
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	rating.SPRT
}

func newPairCount(s *Spec) *pairCount {
	c := &pairCount{spec: s, early: map[int]Outcome{}, test: Test{Verdict: rating.Undecided, SPRT: *s.SPRT}}
	c.test.Lower, c.test.Upper = s.SPRT.Bounds()
	return c
}

func (c *pairCount) games() int { return 2 * c.counts.Count() }

func (c *pairCount) decided() bool { return c.test.Verdict != rating.Undecided }

func (c *pairCount) add(o Outcome) {
	c.early[o.Index] = o
	for !c.decided() {
		p := pair{c.early[c.games()], c.early[c.games()+1]}
		if p[0].Result == nil || p[1].Result == nil {
			return
		}
		delete(c.early, p[0].Index)
		delete(c.early, p[1].Index)
		duels := p.duels(c.spec.hasField())
		c.counts[duels[0].halves+duels[1].halves]++
		c.test.LLR, c.test.Verdict = c.spec.SPRT.Test(c.counts)
	}
}
