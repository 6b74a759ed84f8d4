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
// for the one that placed better in the same seat, or failing that scored better.
func (p pair) duels(s *Spec) (duels [2]duel) {
	hasField := s.hasField()
	for i := range duels {
		a, b := p[i], p[i]
		if hasField {
			a, b = p[0], p[1]
		}
		seatA, seatB := slices.Index(a.Entrants, 0), slices.Index(b.Entrants, 1)
		scoreA, scoreB := a.Result.Scores[seatA], b.Result.Scores[seatB]
		order := cmp.Compare(b.Result.Ranks[seatB], a.Result.Ranks[seatA])
		if s.solo() {
			ranks := s.asTable(p[:]).Result.Ranks
			order = cmp.Compare(ranks[1], ranks[0])
		} else if order == 0 && hasField {
			order = s.scoreSign() * cmp.Compare(scoreA, scoreB)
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
	early  map[int]hashedOutcome
	counts rating.Pairs
	seen   pairSet
	// repeats is how many pairs in a row have brought nothing new.
	repeats int
	test    Test
}

type hashedOutcome struct {
	Outcome
	hash gameHash
}

// mostRepeats is how many repeats in a row end a test that has no cap.
const mostRepeats = 100

// A Test is the state of a match's sequential test.
type Test struct {
	LLR     float64        `json:"llr"`
	Verdict rating.Verdict `json:"verdict"`
	// Lower and Upper are where LLR decides.
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// Stalled is set if the test gave up undecided, as the games only repeated.
	Stalled bool `json:"stalled,omitempty"`
	rating.SPRT
}

func newPairCount(s *Spec) *pairCount {
	c := &pairCount{spec: s, early: map[int]hashedOutcome{}, seen: pairSet{}, test: Test{Verdict: rating.Undecided, SPRT: *s.SPRT}}
	c.test.Lower, c.test.Upper = s.SPRT.Bounds()
	return c
}

func (c *pairCount) games() int { return 2 * c.counts.Count() }

func (c *pairCount) over() bool { return c.test.Verdict != rating.Undecided || c.test.Stalled }

func (c *pairCount) add(o Outcome, hash gameHash) {
	c.early[o.Index] = hashedOutcome{o, hash}
	for !c.over() {
		first, second := c.early[c.games()], c.early[c.games()+1]
		if first.Result == nil || second.Result == nil {
			return
		}
		delete(c.early, first.Index)
		delete(c.early, second.Index)
		duels := pair{first.Outcome, second.Outcome}.duels(c.spec)
		c.counts[duels[0].halves+duels[1].halves]++
		distinct := c.counts.Count()
		if c.spec.WeighRepeats {
			if c.repeats++; c.seen.add([2]gameHash{first.hash, second.hash}) {
				c.repeats = 0
			}
			distinct = len(c.seen)
		}
		c.test.LLR, c.test.Verdict = sampleOf(c.counts, distinct).Test(*c.spec.SPRT)
		c.test.Stalled = c.test.Verdict == rating.Undecided && c.repeats >= mostRepeats && c.spec.Games >= openEnded
	}
}
