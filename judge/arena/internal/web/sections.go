package web

import (
	"bytes"
	"net/http"
	"time"

	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

// A sectionView is a section as it is shown, and as it is stored.
type sectionView struct {
	api.Section
	stored store.Section
}

// Finale returns the finale's id once it has begun, or else 0.
func (v *sectionView) Finale() int64 {
	if v.Seed == nil {
		return 0
	}
	return v.stored.Finale.ID
}

// Early reports whether the organiser froze entries before any deadline did.
func (v *sectionView) Early() bool {
	return !v.stored.Closed.IsZero() && !v.stored.Deadline.Passed(v.stored.Closed)
}

// refresh is the seconds between updates of a page about the section.
func (v *sectionView) refresh() int {
	switch stage := store.Stage(v.Stage); {
	case stage == store.Frozen || stage == store.Playing || v.Waiting > 0 && stage == store.Ladder:
		return soon
	case stage == store.Ladder && v.Deadline != nil:
		return max(1, min(slowly, int(time.Until(*v.Deadline).Seconds()/2)))
	}
	return slowly // Even a finished section can be reopened.
}

func (s *Site) describe(c store.Section) (*sectionView, error) {
	waiting, err := s.Store.Unchecked(c.ID)
	view := &sectionView{stored: c, Section: api.Section{
		Name: c.Name, Stage: string(c.Stage(time.Now())), DeadlineText: c.Deadline.String(), Entrants: c.Entrants, Waiting: waiting,
	}}
	if !c.Deadline.IsZero() {
		view.Deadline = &c.Deadline.At
	}
	if results.Current(&c) == results.Finale {
		view.Seed = &c.Finale.Seed
	}
	return view, err
}

func (s *Site) sections() ([]*sectionView, error) {
	stored, err := s.Store.Sections()
	views := make([]*sectionView, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		views[i], err = s.describe(stored[i])
	}
	return views, err
}

func (s *Site) sectionCalled(name string) (*sectionView, error) {
	c, err := s.Store.Section(name)
	if err != nil {
		return nil, err
	}
	return s.describe(c)
}

// section returns the one that the query names, or else the user's own, or else the first.
func (s *Site) section(c *call) (*sectionView, error) {
	switch {
	case c.query("section") != "":
		return s.sectionCalled(c.query("section"))
	case c.user.Entrant != nil:
		return s.sectionCalled(c.user.Entrant.Section)
	}
	stored, err := s.Store.Sections()
	if err != nil {
		return nil, err
	}
	return s.describe(stored[0])
}

func (s *Site) arenaJSON(c *call) error { return s.writeArena(c, nil) }

func (s *Site) writeArena(c *call, warnings []string) error {
	views, err := s.sections()
	if err != nil {
		return err
	}
	arena := api.Arena{Now: time.Now().UTC(), Settings: s.Plan.Contest.Settings, Players: s.Plan.Seats(), Warnings: warnings}
	for _, view := range views {
		arena.Sections = append(arena.Sections, view.Section)
	}
	return writeJSON(c, http.StatusOK, arena)
}

func (s *Site) meJSON(c *call) error {
	me := api.Me{Organiser: c.user.Organiser}
	if e := c.user.Entrant; e != nil {
		view, err := s.sectionCalled(e.Section)
		if err != nil {
			return err
		}
		me.Name, me.Section = e.Name, &view.Section
	}
	return writeJSON(c, http.StatusOK, me)
}

func (s *Site) startFinale(c *call) error {
	name, err := s.Store.NameOrOnly(c.r.Form.Get("section"))
	if err != nil {
		return err
	}
	if err := s.Freeze(name); err != nil {
		return err
	}
	if s.Wake(); c.api {
		return s.arenaJSON(c)
	}
	return c.redirect("/organiser")
}

func (s *Site) entrantsJSON(c *call) error {
	list, err := s.Results.Entrants()
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, api.Entrants{Entrants: list})
}

func (s *Site) export(c *call) error {
	list, err := s.Results.Entrants()
	if err != nil {
		return err
	}
	var table bytes.Buffer
	if err := results.Export(&table, list); err != nil {
		return err
	}
	c.download("entrants.csv", "text/csv; charset=utf-8")
	_, err = table.WriteTo(c)
	return err
}
