// Package standings arranges a contest's results as the site's pages show them.
package standings

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/rating"
)

// A Snapshot is a contest's results at one moment.
type Snapshot struct {
	// Name and About head the pages.
	Name, About string
	// Live says that more games are to come, and Complete that all were played.
	Live, Complete bool
	// Planned is 0 for a match that only its test ends.
	Games, Planned int
	Rows           []Row
	// Match is nil for a contest, and while a match is live: a report reads every replay.
	Match *Match
	// Outcomes returns the finished games, which it reads on its first call.
	Outcomes func() ([]contest.Outcome, error)

	folder *contest.Folder
}

// A Row is an entrant's line in the standings, and in the cross-table.
type Row struct {
	contest.Row
	Rating Interval
	// Share is its points as a percentage of the leader's. Only Ladder sets it.
	Share float64
	// Medal is its rank if that is of the first three, and has been earned.
	Medal int
	// Against has a cell for each row.
	Against []Cell
}

// A Cell is how one entrant did against another.
type Cell struct {
	Opponent string
	Entrant  int // the opponent's position in the contest's list
	Self     bool
	Points   float64
	Met      int
}

// Percent is the share of the points between the two that it took.
func (c Cell) Percent() int { return int(math.Round(100 * c.Points / float64(max(c.Met, 1)))) }

// Heat grades Percent from 0, all lost, to 8, all won.
func (c Cell) Heat() int { return (c.Percent()*8 + 50) / 100 }

// An Interval is an estimate, and where it lies on its column's scale, in percent.
type Interval struct {
	rating.Estimate
	From, At, To, Zero float64
}

// A Match is a match's report, with its breakdowns on one scale.
type Match struct {
	*contest.Report
	Total  Part
	Groups []Group
}

// A Group is a match's results split one way.
type Group struct {
	By    string
	Parts []Part
}

// A Part is a line of a Group.
type Part struct {
	contest.Part
	Rating Interval
}

// Take gathers the results, under a title unless that is "". running says
// whether games may yet be played. It returns before, which may be nil, if
// nothing has changed since.
func Take(f *contest.Folder, title string, running bool, before *Snapshot) (*Snapshot, error) {
	standings, err := f.Standings()
	if err != nil {
		return nil, err
	}
	s := &Snapshot{folder: f, Games: standings.Games, Planned: standings.Planned, Complete: standings.Games >= standings.Planned}
	s.Live = running && !s.Complete
	if before != nil && before.Games == s.Games && before.Live == s.Live {
		return before, nil
	}
	s.describe()
	s.Name = cmp.Or(title, s.Name)
	s.addRows(standings)
	s.Outcomes = sync.OnceValues(func() (all []contest.Outcome, err error) {
		err = f.Outcomes(func(o contest.Outcome) error {
			all = append(all, o)
			return nil
		})
		return all, err
	})
	if f.Spec.Kind == contest.Match && !s.Live && s.Games > 0 {
		report, err := f.Report()
		if err != nil {
			return nil, err
		}
		s.Match = newMatch(report)
		s.Complete = s.Complete || report.SPRT != nil && report.SPRT.Verdict != rating.Undecided
	}
	return s, nil
}

// describe leaves out the seed, which may be a secret until the last game.
func (s *Snapshot) describe() {
	spec := &s.folder.Spec
	name := strings.TrimSpace(spec.Settings.Game + " contest")
	s.Name = strings.ToUpper(name[:1]) + name[1:]
	if spec.Kind == contest.Match {
		s.Name = spec.Entrants[0].Name + " vs " + spec.Entrants[1].Name
	}
	about := []string{spec.Settings.Game, string(spec.Kind), text.Count(len(spec.Entrants), "entrant")}
	if spec.Players > 2 {
		about = append(about, fmt.Sprintf("tables of %d", spec.Players))
	}
	s.About = strings.Join(append(about, text.Number(spec.Settings.Limits.TurnMS)+" ms a turn"), " · ")
	if s.folder.OpenEnded() {
		s.Planned = 0
	}
}

func (s *Snapshot) addRows(standings *contest.Standings) {
	var estimates []rating.Estimate
	for _, r := range standings.Rows {
		estimates = append(estimates, rating.Estimate{Elo: r.Elo, Low: r.EloLow, High: r.EloHigh})
	}
	for i, interval := range scale(estimates) {
		row := Row{Row: standings.Rows[i], Rating: interval}
		// Points are no ranking where entrants play unequal numbers of games.
		if row.Points > 0 && row.Rank <= 3 && !s.PerGame() && !s.IsMatch() {
			row.Medal = row.Rank
		}
		for j, other := range standings.Rows {
			row.Against = append(row.Against, Cell{other.Name, other.Entrant, i == j, standings.Cross[i][j], standings.Met[i][j]})
		}
		s.Rows = append(s.Rows, row)
	}
}

// scale places estimates on one axis that includes 0. An open end runs to the edge.
func scale(estimates []rating.Estimate) []Interval {
	low, high := -10.0, 10.0
	for _, e := range estimates {
		for _, value := range []*float64{e.Elo, e.Low, e.High} {
			if value != nil {
				low, high = min(low, *value), max(high, *value)
			}
		}
	}
	place := func(value *float64, otherwise float64) float64 {
		if value == nil {
			return otherwise
		}
		return math.Round(30+940*(*value-low)/(high-low)) / 10
	}
	var intervals []Interval
	for _, e := range estimates {
		intervals = append(intervals, Interval{e, place(e.Low, 0), place(e.Elo, 0), place(e.High, 100), place(new(0.0), 0)})
	}
	return intervals
}

func newMatch(r *contest.Report) *Match {
	m := &Match{Report: r}
	groups := []struct {
		by    string
		parts []contest.Part
	}{{"Map", r.ByMap}, {"Seat", r.BySeat}, {"Rules", r.ByVariant}}
	estimates := []rating.Estimate{r.Estimate}
	for _, g := range groups {
		for _, part := range g.parts {
			estimates = append(estimates, part.Estimate)
		}
	}
	intervals := scale(estimates)
	m.Total, intervals = Part{r.Part, intervals[0]}, intervals[1:]
	m.Total.Name = "All games"
	for _, g := range groups {
		group := Group{By: g.by}
		for _, part := range g.parts {
			group.Parts, intervals = append(group.Parts, Part{part, intervals[0]}), intervals[1:]
		}
		if len(group.Parts) > 1 {
			m.Groups = append(m.Groups, group)
		}
	}
	return m
}

// Progress says how many games have been played.
func (s *Snapshot) Progress() string {
	if s.Planned == 0 || s.Games >= s.Planned {
		return text.Count(s.Games, "game")
	}
	return text.Number(s.Games) + " of " + text.Count(s.Planned, "game")
}

// Uneven reports whether some entrants have played more games than others. It
// holds throughout a live contest, so that the pages do not flicker.
func (s *Snapshot) Uneven() bool {
	return s.Live || slices.ContainsFunc(s.Rows, func(r Row) bool { return r.Games != s.Rows[0].Games })
}

// Leaders returns the rows for a podium, or none if that would be the whole
// table or a crowd of ties.
func (s *Snapshot) Leaders() []Row {
	if len(s.Rows) <= 3 || s.Rows[2].Medal == 0 || s.Rows[3].Medal != 0 {
		return nil
	}
	return s.Rows[:3]
}

// Formats are the ways in which templates write numbers.
func Formats() template.FuncMap {
	return template.FuncMap{
		"count":  func(n int) string { return text.Number(n) },
		"score":  func(n int64) string { return strings.Replace(text.Number(n), "-", "−", 1) },
		"points": points,
		"signed": signed,
		"ms":     text.Millis,
		"percent": func(share *float64) string {
			switch { // Rounding must not claim certainty.
			case *share < 0.001:
				return "<0.1%"
			case *share > 0.999:
				return ">99.9%"
			}
			return strconv.FormatFloat(100**share, 'f', 1, 64) + "%"
		},
	}
}

// points writes a number of points, which is whole or a half.
func points(p float64) string {
	switch whole := int(p); {
	case p == float64(whole):
		return text.Number(whole)
	case whole == 0:
		return "½"
	default:
		return text.Number(whole) + "½"
	}
}

// signed writes a rating or a margin, or a dash if there is none.
func signed(value *float64) string {
	if value == nil {
		return "–"
	}
	switch n := int64(math.Round(*value)); {
	case n < 0:
		return "−" + text.Number(-n)
	case n > 0:
		return "+" + text.Number(n)
	}
	return "0"
}

// Range writes the interval.
func (i Interval) Range() string {
	switch {
	case i.Low == nil && i.High == nil:
		return ""
	case i.Low == nil:
		return "up to " + signed(i.High)
	case i.High == nil:
		return signed(i.Low) + " or more"
	}
	return signed(i.Low) + " to " + signed(i.High)
}

// MeanMargin is Margin for the format "signed".
func (p Part) MeanMargin() *float64 { return &p.Margin }
