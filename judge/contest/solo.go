package contest

import (
	"cmp"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/judge/internal/outcome"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// whole is a share of 1. Shares are whole numbers, so that the order in which
// games finish makes no difference to their sum.
const whole = 1_000_000_000

// mostCases is how many of a match's cases its report lists.
const mostCases = 1000

// solo reports whether each entrant plays each round's case alone.
func (s *Spec) solo() bool { return s.Players == 1 }

// asTable returns the solo games of one round as one game, with a seat for each.
func (s *Spec) asTable(games []Outcome) Outcome {
	table, result := Outcome{Fixture: Fixture{Round: games[0].Round}}, &replay.Result{}
	for _, o := range games {
		table.Entrants = append(table.Entrants, o.Entrants[0])
		result.Scores, result.Faults = append(result.Scores, o.Result.Scores[0]), append(result.Faults, o.Result.Faults[0])
	}
	best := referee.High
	if s.scoreSign() < 0 {
		best = referee.Low
	}
	ranking := outcome.New(len(games), best)
	copy(ranking.Scores, result.Scores)
	result.Ranks, table.Result = ranking.Ranks(result.Faults, s.Settings.Limits.Forfeit), result
	return table
}

// Compare returns the finished games of one round with one seat as a single
// game, in which each of their entrants has a seat and a rank.
func (s *Spec) Compare(round []Outcome) Outcome { return s.asTable(round) }

// shares gives each score at such a table as a share of the best, from 0 to
// whole. Where the lowest wins, that is the best divided by the score. A forfeit
// gets 0, as does a score that is not the best and has no such ratio.
func (s *Spec) shares(table *replay.Result) []int64 {
	best, shares := table.Scores[slices.Index(table.Ranks, 1)], make([]int64, len(table.Scores))
	for seat, score := range table.Scores {
		switch small, large := min(score, best), max(score, best); {
		case s.Settings.Limits.Forfeit && table.Faults[seat] > 0:
		case score == best:
			shares[seat] = whole
		case small > 0:
			shares[seat] = int64(math.Round(whole * float64(small) / float64(large)))
		}
	}
	return shares
}

// meanShare returns a sum of shares as their mean, from 0 to 1.
func meanShare(sum int64, count int) *float64 {
	if count == 0 {
		return nil
	}
	return new(math.Round(float64(sum)/float64(count)/1000) / (whole / 1000))
}

// A Case is one round of a match with one seat.
type Case struct {
	Round int    `json:"round"`
	Map   string `json:"map"`
	// A and B are the scores. Lead is A's share of the better one, less B's.
	A    int64   `json:"a"`
	B    int64   `json:"b"`
	Lead float64 `json:"lead"`
	// Replays holds A's and then B's.
	Replays [2]string `json:"replays"`

	// margin is how far A's score is the better.
	margin float64
}

// A caseList gathers a match's cases, and keeps those in which B is furthest behind.
type caseList struct {
	cases  []Case
	shares [2]int64
	count  int
	// leads sums Lead by map.
	leads map[string]float64
}

func (l *caseList) add(f *Folder, p pair) {
	table := f.Spec.asTable(p[:]).Result
	shares := f.Spec.shares(table)
	mapAt, _ := f.Spec.Settings.Pick(p[0].Round)
	c := Case{
		Round: p[0].Round, Map: f.Spec.Settings.Maps[mapAt].Name, A: table.Scores[0], B: table.Scores[1],
		Lead: *meanShare(shares[0]-shares[1], 1), Replays: [2]string{f.keptPath(p[0]), f.keptPath(p[1])},
	}
	c.margin = float64(f.Spec.scoreSign()) * (float64(c.A) - float64(c.B))
	if l.leads == nil {
		l.leads = map[string]float64{}
	}
	l.leads[c.Map] += c.Lead
	l.shares[0], l.shares[1], l.count = l.shares[0]+shares[0], l.shares[1]+shares[1], l.count+1
	if l.cases = append(l.cases, c); len(l.cases) == 2*mostCases {
		l.trim()
	}
}

func (l *caseList) trim() {
	slices.SortStableFunc(l.cases, func(a, b Case) int { return cmp.Or(cmp.Compare(b.Lead, a.Lead), cmp.Compare(b.margin, a.margin)) })
	l.cases = l.cases[:min(len(l.cases), mostCases)]
}

// report puts the cases in a report, and its maps in their order.
func (l *caseList) report(r *Report) {
	l.trim()
	r.Cases, r.Relative = l.cases, []float64{*meanShare(l.shares[0], l.count), *meanShare(l.shares[1], l.count)}
	lead := func(p Part) float64 { return l.leads[p.Name] / float64(max(1, p.Games)) }
	slices.SortStableFunc(r.ByMap, func(a, b Part) int { return cmp.Compare(lead(b), lead(a)) })
}
