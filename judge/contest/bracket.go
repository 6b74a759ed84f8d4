package contest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
)

// A Bracket is how a knockout stands.
type Bracket struct {
	// The winners of ties 2n and 2n+1 of a round meet in tie n of the next.
	Rounds []BracketRound `json:"rounds"`
	// Current is the round that is to be played next, or len(Rounds) after the final.
	Current int `json:"current"`
	// Winner is "" until the final is decided.
	Winner string `json:"winner,omitempty"`
	// Rule says, in sentences, how a tie is decided.
	Rule string `json:"rule"`
}

// A BracketRound is the ties that are played side by side.
type BracketRound struct {
	// Name is "final", "semi-final", "quarter-final", or such as "round of 16".
	Name string `json:"name"`
	Ties []Tie  `json:"ties"`
}

// A Tie is the games between two entrants, of whom one goes through.
type Tie struct {
	Sides [2]Side `json:"sides"`
	// Games is how many have been played, and ExtraPairs how many pairs were added
	// because it was level.
	Games      int `json:"games"`
	ExtraPairs int `json:"extra_pairs"`
	// Winner and By are "" until it is decided.
	Winner string   `json:"winner,omitempty"`
	By     Decision `json:"by,omitempty"`
}

// A Side is an entrant in a tie. It is empty for a bye, and until the tie before is decided.
type Side struct {
	Name string `json:"name,omitempty"`
	// Seed is 1 for the first of Spec.Entrants.
	Seed   int     `json:"seed,omitempty"`
	Points float64 `json:"points"`
	Score  int64   `json:"score"`
}

// A Decision is what decided a tie.
type Decision string

// The decisions.
const (
	ByBye    Decision = "bye"
	ByPoints Decision = "points"
	ByScore  Decision = "score"
	BySeed   Decision = "seed"
)

// Remark says how a tie went on that was level, and is "" for any other.
func (t Tie) Remark() string {
	var parts []string
	if t.ExtraPairs > 0 {
		parts = append(parts, text.Count(t.ExtraPairs, "extra pair"))
	}
	switch t.By {
	case ByScore:
		parts = append(parts, fmt.Sprintf("won on score, %s to %s", text.Number(t.side(true).Score), text.Number(t.side(false).Score)))
	case BySeed:
		parts = append(parts, "won on seeding")
	case ByBye, ByPoints:
	}
	return strings.Join(parts, ", then ")
}

func (t Tie) side(winner bool) Side {
	if (t.Sides[0].Name == t.Winner) == winner {
		return t.Sides[0]
	}
	return t.Sides[1]
}

// Next returns the ties of the current round that are not decided.
func (b *Bracket) Next() []Tie {
	if b.Current == len(b.Rounds) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b.Rounds[b.Current].Ties), func(t Tie) bool { return t.Winner != "" })
}

// A bracketCount is a tally's part for a knockout.
type bracketCount struct {
	spec   *Spec
	plan   *plan
	rounds [][]tieCount
	// reached holds the round that each entrant is in, or went out in.
	reached []int
	out     indexSet
}

type tieCount struct {
	sides [2]int
	// halves is twice the points that each side took from the other.
	halves       [2]int
	scores       [2]int64
	games, extra int
	winner       int
	by           Decision
	// alone holds, with one seat, the games whose pair lacks its other one, by round.
	alone map[int]Outcome
}

func newBracketCount(s *Spec, p *plan) *bracketCount {
	b := &bracketCount{spec: s, plan: p, reached: make([]int, len(s.Entrants))}
	draw := p.knockout.draw
	for ties := len(draw) / 2; ties > 0; ties /= 2 {
		b.rounds = append(b.rounds, slices.Repeat([]tieCount{{sides: [2]int{nobody, nobody}, winner: nobody}}, ties))
	}
	for at := range b.rounds[0] {
		if b.rounds[0][at].sides = [2]int(draw[2*at:]); draw[2*at+1] == nobody {
			b.decide(0, at, 0, ByBye)
		}
	}
	return b
}

func (b *bracketCount) add(o Outcome) {
	k := b.plan.knockout
	_, leg, place := b.plan.locate(o.Index)
	round := k.phaseOf(leg).round
	at := k.contested[round][place/2]
	tie := &b.rounds[round][at]
	// An extra pair starts only once all the games before it are in.
	if tie.add(b.spec, o); tie.games < 2*(k.pairs+tie.extra) {
		return
	}
	// Each order is negative if the first side is the better.
	points, score := cmp.Compare(tie.halves[1], tie.halves[0]), b.spec.scoreSign()*cmp.Compare(tie.scores[1], tie.scores[0])
	switch {
	case points != 0:
		b.decide(round, at, max(0, points), ByPoints)
	case tie.extra < k.extra:
		tie.extra++
	case score != 0:
		b.decide(round, at, max(0, score), ByScore)
	default:
		b.decide(round, at, max(0, cmp.Compare(tie.sides[0], tie.sides[1])), BySeed)
	}
}

func (t *tieCount) add(s *Spec, o Outcome) {
	if t.games++; s.solo() {
		first, paired := t.alone[o.Round]
		if !paired {
			if t.alone == nil {
				t.alone = map[int]Outcome{}
			}
			t.alone[o.Round] = o
			return
		}
		delete(t.alone, o.Round)
		o = s.asTable([]Outcome{first, o})
	}
	for seat, e := range o.Entrants {
		side := slices.Index(t.sides[:], e)
		t.scores[side] += o.Result.Scores[seat]
		for other, opponent := range o.Entrants {
			if opponent != e {
				t.halves[side] += 1 + cmp.Compare(o.Result.Ranks[other], o.Result.Ranks[seat])
			}
		}
	}
}

func (b *bracketCount) decide(round, at, side int, by Decision) {
	tie := &b.rounds[round][at]
	tie.winner, tie.by = tie.sides[side], by
	if b.reached[tie.winner] = round + 1; by != ByBye {
		b.out.add(tie.sides[1-side])
	}
	if round+1 < len(b.rounds) {
		b.rounds[round+1][at/2].sides[at%2] = tie.winner
	}
}

// current returns the first round with a tie that is not decided, or the number of rounds.
func (b *bracketCount) current() int {
	for round, ties := range b.rounds {
		if slices.ContainsFunc(ties, func(t tieCount) bool { return t.winner == nobody }) {
			return round
		}
	}
	return len(b.rounds)
}

func (b *bracketCount) planned() int {
	pairs := (len(b.reached) - 1) * b.plan.knockout.pairs
	for _, ties := range b.rounds {
		for i := range ties {
			pairs += ties[i].extra
		}
	}
	return 2 * pairs
}

// standing is higher for an entrant who lasted longer. All who are still in are level.
func (b *bracketCount) standing(entrant int) int {
	if b.out.has(entrant) {
		return b.reached[entrant]
	}
	return len(b.rounds)
}

func (b *bracketCount) roundName(round int) string {
	left := len(b.rounds) - round
	if names := []string{"winner", "final", "semi-final", "quarter-final"}; left < len(names) {
		return names[left]
	}
	return fmt.Sprintf("round of %d", 1<<left)
}

func (b *bracketCount) rule() string {
	k, best := b.plan.knockout, "higher"
	if b.spec.scoreSign() < 0 {
		best = "lower"
	}
	level := "If it is level"
	if k.extra > 0 {
		level = fmt.Sprintf("A level tie plays up to %s of games. If it is still level", text.Count(k.extra, "more pair"))
	}
	return fmt.Sprintf("A tie is %s, and the side with more points goes through. %s, the %s total score decides, and then the better seed.",
		text.Count(2*k.pairs, "game"), level, best)
}

func (b *bracketCount) bracket() *Bracket {
	name := func(entrant int) string {
		if entrant == nobody {
			return ""
		}
		return b.spec.Entrants[entrant].Name
	}
	shown := &Bracket{Current: b.current(), Winner: name(b.rounds[len(b.rounds)-1][0].winner), Rule: b.rule()}
	for round, counts := range b.rounds {
		ties := make([]Tie, len(counts))
		for at, c := range counts {
			ties[at] = Tie{Games: c.games, ExtraPairs: c.extra, Winner: name(c.winner), By: c.by}
			for side, e := range c.sides {
				ties[at].Sides[side] = Side{Name: name(e), Seed: e + 1, Points: float64(c.halves[side]) / 2, Score: c.scores[side]}
			}
		}
		shown.Rounds = append(shown.Rounds, BracketRound{b.roundName(round), ties})
	}
	return shown
}

// describe puts the bracket into standings.
func (b *bracketCount) describe(s *Standings) {
	s.Bracket, s.Rounds = b.bracket(), b.current()
	for i := range s.Rows {
		s.Rows[i].Reached = b.roundName(b.reached[s.Rows[i].Entrant])
	}
}

// LiveBracket returns a knockout's bracket while Run runs on this Folder, and
// otherwise nil. It is much cheaper than Standings.
func (f *Folder) LiveBracket() *Bracket {
	t := f.live.Load()
	if t == nil || t.bracket == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bracket.bracket()
}
