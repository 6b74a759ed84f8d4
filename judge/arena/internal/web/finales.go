package web

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/viewer"
)

// finaleSites holds the viewer's site of each finale, which caches its results.
type finaleSites struct {
	mu   sync.Mutex
	byID map[int64]*viewer.Site
}

// finalePage serves a finale's live standings, cross-table and projector view.
func (s *Site) finalePage(c *call) error {
	id, _ := strconv.ParseInt(c.r.PathValue("id"), 10, 64) // None has the id 0.
	folder, err := s.Results.Finale(id)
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
	section, err := s.Store.FinaleSection(id)
	if err != nil {
		return err
	}
	title := fmt.Sprint("Finale ", id)
	if section != store.MainSection {
		title += ": " + section
	}
	s.finales.mu.Lock()
	site := s.finales.byID[id]
	if site == nil {
		site = viewer.NewSite(folder, viewer.PageOptions{Title: title, Redact: true, Links: []viewer.Link{{Text: "Arena", URL: "/"}}})
		s.finales.byID[id] = site
	}
	s.finales.mu.Unlock()
	http.StripPrefix("/finales/"+c.r.PathValue("id"), site).ServeHTTP(c, c.r)
	return nil
}
