package standings

import (
	"cmp"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/judge/contest"
)

// IsMatch reports whether the games are a match's, whose Elo comes from pairs
// of games and is not that of the Rows.
func (s *Snapshot) IsMatch() bool { return s.folder.Spec.Kind == contest.Match }

// HasField reports whether a match has other bots than A and B, which then never meet.
func (s *Snapshot) HasField() bool { return s.IsMatch() && len(s.Rows) > 2 }

// AwaitsPairs reports whether A's and B's rows are still their results against
// the field, and not against each other.
func (s *Snapshot) AwaitsPairs() bool { return s.HasField() && s.Match == nil }

// PerGame reports whether the ranking is by points a game.
func (s *Snapshot) PerGame() bool { return s.folder.RankedByMean() }

// mostProjected is how many entrants are legible on a projector.
const mostProjected = 150

// Unprojected counts the entrants that the Ladder has no room for.
func (s *Snapshot) Unprojected() int { return max(0, len(s.Rows)-mostProjected) }

// ScoreDecides reports whether any entrants are ranked apart on equal points.
func (s *Snapshot) ScoreDecides() bool {
	for i, r := range s.Rows[1:] {
		if above := s.Rows[i]; s.merit(r) == s.merit(above) && r.Rank != above.Rank {
			return !s.IsMatch() && !s.IsKnockout() && !s.IsLeague()
		}
	}
	return false
}

func (s *Snapshot) merit(r Row) float64 {
	if s.IsLeague() && r.Elo != nil {
		return 1 / (1 + math.Pow(10, -*r.Elo/400)) // what it would take from an average bot
	}
	if s.PerGame() {
		return r.Points / float64(max(1, r.Games))
	}
	return r.Points
}

// Ladder returns the projector's rows, each with its Share. A match has only A
// and B, with the figures of its report once there is one.
func (s *Snapshot) Ladder() []Row {
	rows := slices.Clone(s.Rows)
	if s.IsMatch() {
		rows = s.matchRows(slices.DeleteFunc(rows, func(r Row) bool { return r.Entrant > 1 }))
	}
	rows = rows[:min(len(rows), mostProjected)]
	best := 0.0
	for _, r := range rows {
		best = max(best, s.merit(r))
	}
	for i, r := range rows {
		if r.Points > 0 {
			rows[i].Share = math.Round(1000*s.merit(r)/best) / 10
		}
	}
	return rows
}

func (s *Snapshot) matchRows(rows []Row) []Row {
	for i := range rows {
		if r, m := &rows[i], s.Match; m != nil {
			if r.Wins, r.Draws, r.Losses = m.Wins, m.Draws, m.Losses; r.Entrant == 1 {
				r.Wins, r.Losses = m.Losses, m.Wins
			}
			r.Points = float64(r.Wins) + float64(r.Draws)/2
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Points, a.Points) })
	if rows[0].Rank, rows[1].Rank = 1, 1; rows[1].Points < rows[0].Points {
		rows[1].Rank = 2
	}
	return rows
}
