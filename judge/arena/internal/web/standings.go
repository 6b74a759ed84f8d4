package web

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer"
)

const (
	gamesAPage  = 50
	latestGames = 8
)

// A choice is the section and the table that a request is about.
type choice struct {
	Section *sectionView
	Table   results.Table
	// Sections are all that there are, on a page.
	Sections []store.Section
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
	return api.Standings{Section: ch.Section.Section, Table: string(ch.Table), Games: table.Games, Planned: table.Planned, Rows: table.Rows}, nil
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
	Settings  judge.Settings
	Players   int
}

func (s *Site) standingsPage(c *call) (err error) {
	view := standingsView{Settings: s.Plan.Contest.Settings, Players: s.Plan.Seats()}
	if view.choice, err = s.choose(c); err != nil {
		return err
	}
	if view.Standings, err = s.standings(view.choice); err != nil {
		return err
	}
	games, err := s.games(view.choice, "", 1)
	if err != nil {
		return err
	}
	view.Latest = games.Games[:min(len(games.Games), latestGames)]
	if id := view.Section.Finale(); id != 0 {
		// The arena's settings may have changed since.
		folder, err := s.Results.Finale(id)
		if err != nil {
			return err
		}
		view.Settings, view.Players = folder.Spec.Settings, folder.Spec.Players
	}
	f := frame{Title: "Standings", Tab: "standings", Refresh: 5}
	switch view.Section.stored.Stage(time.Now()) {
	case store.Ladder:
		f.Refresh = 20
	case store.Finished:
		f.Refresh = 0
		if view.Table == results.Finale {
			view.Winners = winners(view.Standings.Rows)
		}
	}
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

// games returns one page of the games of an entrant, or of all for "".
func (s *Site) games(ch choice, entrant string, page int) (api.Games, error) {
	all, err := s.Results.Games(&ch.Section.stored, ch.Table)
	list, found := api.Games{Games: []api.GameSummary{}, Page: page}, 0
	for _, g := range slices.Backward(all) {
		if entrant != "" && !slices.Contains(g.Players, entrant) {
			continue
		}
		if found/gamesAPage+1 == page {
			list.Games = append(list.Games, g)
		}
		found++
	}
	list.Pages = max(1, (found+gamesAPage-1)/gamesAPage)
	return list, err
}

type gamesView struct {
	choice
	api.Games
	Entrant string
}

func (s *Site) gamesAsked(c *call) (view gamesView, err error) {
	page, err := c.number("page", 1)
	if err != nil {
		return view, err
	}
	if view.choice, err = s.choose(c); err != nil {
		return view, err
	}
	view.Entrant = c.query("entrant")
	view.Games, err = s.games(view.choice, view.Entrant, page)
	return view, err
}

func (s *Site) gamesJSON(c *call) error {
	view, err := s.gamesAsked(c)
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, view.Games)
}

func (s *Site) gamesPage(c *call) error {
	view, err := s.gamesAsked(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, "games", frame{Title: "Games", Tab: "games"}, view)
}

// convert returns what write makes of the game that the path names, as the user may see it.
func (s *Site) convert(c *call, write func(*bytes.Buffer, *replay.Replay) error) (*bytes.Buffer, error) {
	s.rendering.Lock()
	defer s.rendering.Unlock()
	if c.r.Context().Err() != nil {
		return nil, refusef(http.StatusRequestTimeout, "the request was given up")
	}
	// This is within the lock, so that the answers ahead in the queue have been charged.
	if err := s.throttle(c, replayUnits); err != nil {
		return nil, err
	}
	game, err := s.Results.Replay(c.r.PathValue("id"), c.user)
	if err != nil {
		return nil, err
	}
	out := &bytes.Buffer{}
	return out, write(out, game)
}

func (s *Site) replayPage(c *call) error {
	links := []viewer.Link{{Text: "Standings", URL: "/"}, {Text: "Games", URL: "/games"}, {Text: "Download", URL: c.r.URL.EscapedPath() + "/replay"}}
	page, err := s.convert(c, func(out *bytes.Buffer, game *replay.Replay) error {
		return viewer.WriteReplay(out, game, viewer.PageOptions{Links: links})
	})
	if err != nil {
		return err
	}
	c.Header().Set("Content-Type", "text/html; charset=utf-8")
	c.Header().Set("Content-Security-Policy", viewer.Policy())
	_, err = page.WriteTo(c)
	return err
}

func (s *Site) replayFile(c *call) error {
	file, err := s.convert(c, func(out *bytes.Buffer, game *replay.Replay) error { return results.WriteReplay(out, game) })
	if err != nil {
		return err
	}
	c.download(c.r.PathValue("id")+".jsonl", "application/jsonl")
	_, err = file.WriteTo(c)
	return err
}
