// Package standings arranges a contest's results as the site's pages show them.
package standings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/rating"
	"github.com/gavel-judge/gavel/judge/referee"
)

// A Snapshot is a contest's results at one moment.
type Snapshot struct {
	// Name and About head the pages.
	Name, About string
	// Live says that more games are to come, and Complete that the result is final.
	Live, Complete bool
	// Planned is 0 for a match that only its test ends, and once time has run out.
	Games, Planned int
	Rows           []Row
	// Match is nil for a contest, and while a match is live: a report reads every replay.
	Match *Match

	folder    *contest.Folder
	standings *contest.Standings
	cast      *Cast
	// rowOf gives the position in Rows of each page's entrant.
	rowOf []int
	maps  []string
	games func() (*gameList, error)
}

// A Row is an entrant's line in the standings, and in the cross-table.
type Row struct {
	// Its Name and Entrant are the Cast's name and page.
	contest.Row
	Label  Label
	Rating Interval
	// Share is its points as a percentage of the leader's. Only Ladder sets it.
	Share float64
	// Medal is its rank if that is of the first three, and has been earned.
	Medal int

	// at is its position in the contest's own standings.
	at int
}

// A Cell is how one entrant did against another.
type Cell struct {
	Opponent string
	Entrant  int // the opponent's page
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
	// Beyond stands for an Elo that is off any scale, as when every game is lost.
	Beyond string
}

// Take returns a Snapshot of f, with the names that cast gives. An empty title
// means the default one. running says whether more games may be played. before is
// the previous Snapshot or nil, and is returned again if nothing has changed.
func Take(f *contest.Folder, cast *Cast, title string, running bool, before *Snapshot) (*Snapshot, error) {
	standings, err := f.Standings()
	if err != nil {
		return nil, err
	}
	s := &Snapshot{folder: f, standings: standings, cast: cast, Games: standings.Games, Planned: standings.Planned, Complete: standings.Games >= standings.Planned}
	s.Live = running && (!s.Complete || s.IsLeague())
	if before != nil && before.Games == s.Games && before.standings.ExcludedGames == standings.ExcludedGames && before.Live == s.Live {
		return before, nil
	}
	if !running && !s.Complete && f.OutOfTime(standings) {
		s.Complete, s.Planned = true, 0
	}
	s.describe()
	s.Name = cmp.Or(title, s.Name)
	s.addRows()
	s.nameMaps()
	s.games = sync.OnceValues(s.readGames)
	if f.Spec.Kind == contest.Match && !s.Live && s.Games > 0 {
		report, err := f.Report()
		if err != nil {
			return nil, err
		}
		if s.Match, err = s.newMatch(report); err != nil {
			return nil, err
		}
		s.Complete = s.Complete || report.SPRT != nil && report.SPRT.Verdict != rating.Undecided
	}
	return s, nil
}

// describe leaves out the seed, which may be a secret until the last game.
func (s *Snapshot) describe() {
	spec := &s.folder.Spec
	name := strings.TrimSpace(spec.Settings.Game + " contest")
	if s.IsLeague() {
		name = spec.Settings.Game + " league"
	}
	s.Name = strings.ToUpper(name[:1]) + name[1:]
	if spec.Kind == contest.Match {
		s.Name = s.cast.Names[0] + " vs " + s.cast.Names[1]
	}
	about := []string{spec.Settings.Game, string(spec.Kind), text.Count(len(spec.Entrants), "entrant")}
	if spec.Players > 2 {
		about = append(about, fmt.Sprintf("tables of %d", spec.Players))
	}
	limits := spec.Settings.Limits
	if limits.TurnMS > 0 {
		about = append(about, text.Number(limits.TurnMS)+" ms a turn")
	}
	if limits.Banked() {
		about = append(about, "a bank of "+text.Number(limits.BankMS)+" ms")
	}
	if s.lowWins() {
		about = append(about, "lowest score wins")
	}
	s.About = strings.Join(about, " · ")
	if s.folder.OpenEnded() {
		s.Planned = 0
	}
}

func (s *Snapshot) lowWins() bool {
	info := s.folder.Spec.Settings.Info
	return info != nil && info.Best == referee.Low
}

func (s *Snapshot) addRows() {
	var estimates []rating.Estimate
	for _, r := range s.standings.Rows {
		estimates = append(estimates, rating.Estimate{Elo: r.Elo, Low: r.EloLow, High: r.EloHigh})
	}
	labels := labelsOf(s.cast.Names)
	for i, interval := range scale(estimates) {
		row := Row{Row: s.standings.Rows[i], Rating: interval, at: i}
		row.Entrant = s.cast.Pages[row.Entrant]
		row.Name, row.Label = s.cast.Names[row.Entrant], labels[row.Entrant]
		// Points earn no medal when entrants play unequal numbers of games.
		if row.Points > 0 && row.Rank <= 3 && !s.PerGame() && !s.IsMatch() && (s.Complete || !s.IsKnockout()) {
			row.Medal = row.Rank
		}
		s.Rows = append(s.Rows, row)
	}
	slices.SortFunc(s.Rows, func(a, b Row) int { return cmp.Or(a.Rank-b.Rank, a.Entrant-b.Entrant) })
	s.rowOf = make([]int, len(s.cast.Names))
	for i, row := range s.Rows {
		s.rowOf[row.Entrant] = i
	}
}

// nameMaps numbers the maps that share a name.
func (s *Snapshot) nameMaps() {
	seen := map[string]int{}
	for _, m := range s.folder.Spec.Settings.Maps {
		name := m.Name
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, seen[name])
		}
		s.maps = append(s.maps, name)
	}
}

// HasMaps reports whether games have a map or a variant to name.
func (s *Snapshot) HasMaps() bool {
	return s.folder.Spec.Settings.Cycle() > 1 || s.maps[0] != ""
}

// mostCrossed is the largest field that gets a cross-table, which grows with its square.
const mostCrossed = 64

// HasCross reports whether the field is small enough for a cross-table.
func (s *Snapshot) HasCross() bool { return len(s.Rows) <= mostCrossed }

// Against returns a row's cells in the cross-table.
func (s *Snapshot) Against(row Row) []Cell {
	cells := make([]Cell, len(s.Rows))
	for i, other := range s.Rows {
		cells[i] = Cell{other.Name, other.Entrant, other.at == row.at, s.standings.Cross[row.at][other.at], s.standings.Met[row.at][other.at]}
	}
	return cells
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
		intervals = append(intervals, Interval{e, place(e.Low, 0), place(e.Elo, 0), place(e.High, 100), place(new(0.0), 0), ""})
	}
	return intervals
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
	return !s.IsKnockout() && (s.Live || slices.ContainsFunc(s.Rows, func(r Row) bool { return r.Games != s.Rows[0].Games }))
}

// Leaders returns the rows for a podium, or none if that would be the whole
// table or a crowd of ties.
func (s *Snapshot) Leaders() []Row {
	if len(s.Rows) <= 3 || s.IsKnockout() || s.Rows[2].Medal == 0 || s.Rows[3].Medal != 0 {
		return nil
	}
	return s.Rows[:3]
}
