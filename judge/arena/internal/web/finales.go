package web

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/viewer"
)

// finaleSites holds the viewer's site of each finale, which caches its results.
type finaleSites struct {
	mu   sync.Mutex
	byID map[int64]finaleSite
}

// A finaleSite is made anew when its title changes, or who is excluded.
type finaleSite struct {
	*viewer.Site
	title    string
	excluded []string
}

// finalePage serves a finale's live standings, cross-table and projector view.
func (s *Site) finalePage(c *call) error {
	id, _ := strconv.ParseInt(c.r.PathValue("id"), 10, 64) // A bad id becomes 0, which is not found.
	folder, section, err := s.Results.FinaleFor(id, c.user)
	if err != nil {
		return err
	}
	// The arena's own page of a game shows each entrant its log.
	if name, isGame := strings.CutPrefix(c.r.PathValue("file"), "games/"); isGame {
		index, err := strconv.Atoi(strings.TrimSuffix(name, ".html"))
		if err != nil {
			return refusef(http.StatusNotFound, "there is no such game")
		}
		return c.redirect(fmt.Sprintf("/games/finale-%d-%d", id, index))
	}
	if folder, err = results.Ranked(folder, &section); err != nil {
		return err
	} else if folder == nil {
		return refusef(http.StatusNotFound, "the organiser has excluded every entrant of that finale")
	}
	title := fmt.Sprint("Finale ", id)
	if section.Name != store.MainSection {
		title += ": " + section.Name
	}
	void := section.Finale.ID != id
	if void {
		title = "Void, since its section was reopened. " + title
	}
	s.finales.mu.Lock()
	site := s.finales.byID[id]
	if site.title != title || !slices.Equal(site.excluded, section.Excluded) {
		links := []viewer.Link{{Text: "Arena", URL: link("/", "section", section.Name)}}
		site = finaleSite{viewer.NewSite(folder, viewer.PageOptions{Title: title, Redact: true, Links: links}), title, section.Excluded}
		if void {
			site.Stop()
		}
		s.finales.byID[id] = site
	}
	s.finales.mu.Unlock()
	http.StripPrefix("/finales/"+c.r.PathValue("id"), site).ServeHTTP(c, c.r)
	return nil
}
