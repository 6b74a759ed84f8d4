package web

import (
	"bytes"
	"net/http"
	"slices"
	"strconv"

	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer"
)

const gamesAPage = 50

// A gameFilter picks games. Its zero value picks all.
type gameFilter struct {
	Entrant    string
	Submission int
	// Counting picks only the games that count in the standings.
	Counting bool
}

// A gameList is one page of games.
type gameList struct {
	api.Games
	// Counted and Uncounted are over all pages, whether Counting is set or not.
	Counted, Uncounted int
}

func (s *Site) games(ch choice, filter gameFilter, page int) (gameList, error) {
	all, err := s.Results.Games(&ch.Section.stored, ch.Table)
	list, found := gameList{Games: api.Games{Games: []api.GameSummary{}, Page: page}}, 0
	for _, g := range slices.Backward(all) {
		if filter.Entrant != "" && !slices.Contains(g.Players, filter.Entrant) ||
			filter.Submission != 0 && !slices.Contains(g.Submissions, int64(filter.Submission)) {
			continue
		}
		if g.Counts {
			list.Counted++
		} else if list.Uncounted++; filter.Counting {
			continue
		}
		if found/gamesAPage+1 == page {
			list.Games.Games = append(list.Games.Games, g)
		}
		found++
	}
	list.Pages = max(1, (found+gamesAPage-1)/gamesAPage)
	return list, err
}

type gamesView struct {
	choice
	gameFilter
	gameList
}

// With returns the address of the same list with one parameter changed.
func (v gamesView) With(name, value string) string {
	query := []string{"entrant", v.Entrant}
	if v.Submission != 0 {
		query = append(query, "submission", strconv.Itoa(v.Submission))
	} else if !v.Counting {
		query = append(query, "all", "true")
	}
	return v.Link("/games", append(query, name, value)...)
}

func (s *Site) gamesAsked(c *call) (view gamesView, err error) {
	page, err := c.number("page", 1)
	if err != nil {
		return view, err
	}
	if view.choice, err = s.choose(c); err != nil {
		return view, err
	}
	if view.Submission, err = c.number("submission", 0); err != nil {
		return view, err
	}
	view.Entrant, view.Counting = c.query("entrant"), !c.api && c.query("all") != "true" && view.Submission == 0
	view.gameList, err = s.games(view.choice, view.gameFilter, page)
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
func (s *Site) convert(c *call, write func(*bytes.Buffer, *replay.Replay, results.Place) error) (*bytes.Buffer, error) {
	s.rendering.Lock()
	defer s.rendering.Unlock()
	if c.r.Context().Err() != nil {
		return nil, refusef(http.StatusRequestTimeout, "the request was given up")
	}
	// This is within the lock, so that the answers ahead in the queue have been charged.
	if err := s.throttle(c, replayUnits); err != nil {
		return nil, err
	}
	game, place, err := s.Results.Replay(c.r.PathValue("id"), c.user)
	if err != nil {
		return nil, err
	}
	out := &bytes.Buffer{}
	return out, write(out, game, place)
}

func (s *Site) replayPage(c *call) error {
	page, err := s.convert(c, func(out *bytes.Buffer, game *replay.Replay, place results.Place) error {
		query := []string{"section", place.Section, "table", string(place.Table)}
		links := []viewer.Link{
			{Text: "Standings", URL: link("/", query...)}, {Text: "Games", URL: link("/games", query...)},
			{Text: "Download", URL: c.r.URL.EscapedPath() + "/replay"},
		}
		if !c.user.Known() {
			links = append(links, viewer.Link{Text: "Sign in to see your log", URL: c.signInLink()})
		}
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
	file, err := s.convert(c, func(out *bytes.Buffer, game *replay.Replay, _ results.Place) error {
		return results.WriteReplay(out, game)
	})
	if err != nil {
		return err
	}
	c.download(c.r.PathValue("id")+".jsonl", "application/jsonl")
	_, err = file.WriteTo(c)
	return err
}
