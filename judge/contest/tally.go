package contest

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gavel-judge/gavel/judge/referee"
)

// A tally sums results. Their order makes no difference to it.
type tally struct {
	spec *Spec
	plan *plan

	// mu lets Standings read the tally of a run. The run is its only writer.
	mu          sync.Mutex
	games, torn int
	done        indexSet
	totals
	// open holds, with one seat, the games of each round that some entrant has yet to play.
	open map[int][]Outcome
	// pairs is set in a match with a sequential test.
	pairs *pairCount
	// path is set in a tune.
	path *tunePath
	// bracket is set in a knockout.
	bracket *bracketCount
	// excluded holds the entrants whose games, excludedGames in all, are left out.
	excluded      indexSet
	excludedGames int
}

// totals are by entrant.
type totals struct {
	rows []Row
	// halves[a][b] is twice the points that a took from b.
	halves [][]int32
	// shares sums, with one seat, each score as a share of its round's best.
	shares []int64
}

func newTally(s *Spec, p *plan) *tally {
	t := &tally{spec: s, plan: p, open: map[int][]Outcome{}}
	t.halves, t.shares = grid[int32](len(s.Entrants)), make([]int64, len(s.Entrants))
	for i, e := range s.Entrants {
		t.rows = append(t.rows, Row{Name: e.Name, Entrant: i, Retired: s.IsRetired(i)})
	}
	if s.SPRT != nil {
		t.pairs = newPairCount(s)
	}
	if p.knockout != nil {
		t.bracket = newBracketCount(s, p)
	}
	if s.Tuning != nil {
		t.path = newTunePath(s)
	}
	return t
}

func grid[T any](n int) [][]T { return slices.Collect(slices.Chunk(make([]T, n*n), max(1, n))) }

func (t *tally) add(o Outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.games++
	t.done.add(o.Index)
	if t.bracket != nil {
		t.bracket.add(o)
	}
	if t.path != nil {
		t.path.add(o)
	}
	if !t.spec.solo() {
		t.addTable(t.spec, o)
	} else if t.open[o.Round] = append(t.open[o.Round], o); len(t.open[o.Round]) == len(t.rows) {
		t.addRound(t.spec, t.open[o.Round])
		delete(t.open, o.Round)
	}
}

// sum returns a copy of the totals, in which the open rounds count as they stand.
func (t *tally) sum() totals {
	sum := totals{slices.Clone(t.rows), t.halves, slices.Clone(t.shares)}
	if len(t.open) > 0 {
		sum.halves = slices.Collect(slices.Chunk(slices.Concat(t.halves...), len(t.rows)))
	}
	for _, games := range t.open {
		sum.addRound(t.spec, games)
	}
	for e := range sum.rows {
		if t.spec.solo() {
			sum.rows[e].Relative = meanShare(sum.shares[e], sum.rows[e].Games)
		}
	}
	return sum
}

func (t *totals) addRound(s *Spec, games []Outcome) {
	table := s.asTable(games)
	t.addTable(s, table)
	for seat, share := range s.shares(table.Result) {
		t.shares[table.Entrants[seat]] += share
	}
}

func (t *totals) addTable(s *Spec, o Outcome) {
	ranks := o.Result.Ranks
	for seat, e := range o.Entrants {
		var above, level, below int
		for other, opponent := range o.Entrants {
			order := cmp.Compare(ranks[other], ranks[seat])
			switch {
			case other == seat:
			case order < 0:
				above++
			case order == 0:
				level++
			default:
				below++
			}
			if opponent != e {
				t.halves[e][opponent] += int32(order + 1)
			}
		}
		row := &t.rows[e]
		row.Games++
		row.Score += o.Result.Scores[seat]
		row.Faults += o.Result.Faults[seat]
		switch {
		case above > 0:
			row.Losses++
		case level > 0:
			row.Draws++
		default:
			row.Wins++
		}
		if s.Points == PointsICFP {
			row.Points += float64(len(ranks) - above)
		} else {
			row.Points += float64(below) + float64(level)/2
		}
	}
}

// met returns the number of games that two entrants shared.
func (t *totals) met(a, b int) int { return int(t.halves[a][b]+t.halves[b][a]) / 2 }

// testOver reports whether a sequential test has ended the match.
func (t *tally) testOver() bool { return t.pairs != nil && t.pairs.over() }

// scoreSign is 1 if the higher score breaks a tie, and -1 if the lower does.
func (s *Spec) scoreSign() int {
	if info := s.Settings.Info; info != nil && info.Best == referee.Low {
		return -1
	}
	return 1
}

// order sorts the better row first. Points are halves, so it is exact.
func (t *tally) order(a, b *Row) int {
	if t.bracket != nil {
		return t.bracket.standing(b.Entrant) - t.bracket.standing(a.Entrant)
	}
	if !t.plan.uneven {
		return cmp.Or(cmp.Compare(b.Points, a.Points), t.spec.scoreSign()*cmp.Compare(b.Score, a.Score))
	}
	gamesA, gamesB := float64(max(1, a.Games)), float64(max(1, b.Games))
	return cmp.Or(cmp.Compare(b.Points/gamesB, a.Points/gamesA), t.spec.scoreSign()*cmp.Compare(float64(b.Score)/gamesB, float64(a.Score)/gamesA))
}

// gaps returns the games that are lacking before the last round that has any.
func (t *tally) gaps() (lacking []int) {
	for position := range t.plan.start(t.plan.lastRound(t.done.has, len(t.done)*64)) {
		if index := t.plan.index(t.plan.roundAt(position)); !t.done.has(index) && !t.plan.spare(index) {
			lacking = append(lacking, index)
		}
	}
	slices.Sort(lacking)
	return lacking
}

// wholeRounds returns how many rounds, from the first, lack no game.
func (t *tally) wholeRounds() int {
	rounds := t.plan.rounds
	for _, s := range t.plan.stages {
		games := 0
		for games < s.rounds*s.size && t.done.has(s.start+games) {
			games++
		}
		if games < s.rounds*s.size {
			rounds = min(rounds, s.firstRound+games/s.size)
		}
	}
	return rounds
}
