package web

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/contest"
)

const latestGames = 8

// A choice is the section and the table that a request is about.
type choice struct {
	Section *sectionView
	Table   results.Table
	// Sections are all that there are, on a page.
	Sections []store.Section
}

// Link returns the address of a page about the same section and table.
func (ch choice) Link(path string, namesAndValues ...string) string {
	return link(path, append([]string{"section", ch.Section.Name, "table", string(ch.Table)}, namesAndValues...)...)
}

func (s *Site) choose(c *call) (ch choice, err error) {
	if ch.Section, err = s.section(c); err != nil {
		return ch, err
	}
	switch ch.Table = results.Table(c.query("table")); ch.Table {
	case "":
		ch.Table = results.Current(&ch.Section.stored)
	case results.Ladder, results.Finale:
	default:
		return ch, badinput.Errorf("table must be %s or %s", results.Ladder, results.Finale)
	}
	if !c.api {
		ch.Sections, err = s.Store.Sections()
	}
	return ch, err
}

func (s *Site) standings(ch choice) (api.Standings, error) {
	table, err := s.Results.Standings(&ch.Section.stored, ch.Table)
	if err != nil {
		return api.Standings{}, err
	}
	return api.Standings{
		Section: ch.Section.Section, Table: string(ch.Table), Games: table.Games, Planned: table.Planned, Rows: table.Rows,
		Bracket: table.Bracket, Excluded: ch.Section.stored.Excluded,
	}, nil
}

func (s *Site) standingsJSON(c *call) error {
	ch, err := s.choose(c)
	if err != nil {
		return err
	}
	standings, err := s.standings(ch)
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, standings)
}

type standingsView struct {
	choice
	Standings api.Standings
	Winners   []string
	Latest    []api.GameSummary
	Played    contestSummary
	Steps     firstSteps
}

func (s *Site) standingsPage(c *call) (err error) {
	view := standingsView{Played: describePlay(&s.Plan.Contest), Steps: s.firstSteps(c)}
	if view.choice, err = s.choose(c); err != nil {
		return err
	}
	if view.Standings, err = s.standings(view.choice); err != nil {
		return err
	}
	games, err := s.games(view.choice, gameFilter{Counting: true}, 1)
	if err != nil {
		return err
	}
	view.Latest = games.Games.Games[:min(len(games.Games.Games), latestGames)]
	if id := view.Section.Finale(); id != 0 {
		// The arena's settings may have changed since.
		folder, err := s.Results.Finale(id)
		if err != nil {
			return err
		}
		view.Played = describePlay(&folder.Spec)
	}
	if store.Stage(view.Section.Stage) == store.Finished && view.Table == results.Finale {
		view.Winners = winners(view.Standings.Rows)
	}
	f := frame{Title: "Standings", Tab: "standings", Refresh: cmp.Or(soonIf(view.Steps.Languages == nil), view.Section.refresh())}
	return render(c, http.StatusOK, "standings", f, view)
}

// winners returns the best entrants. A bundled bot only fills a seat.
func winners(rows []contest.Row) (names []string) {
	best := 0
	for _, row := range rows {
		if !strings.HasSuffix(row.Name, store.BundledSuffix) && (best == 0 || row.Rank == best) {
			best, names = row.Rank, append(names, row.Name)
		}
	}
	return names
}
