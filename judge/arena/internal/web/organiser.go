package web

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/deadline"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

// A group is a kind of entrant that the organiser can count and list.
type group struct {
	Key, Label string
	Count      int
	has        func(*api.Entrant) bool
}

func groups() []group {
	plays := func(e *api.Entrant) bool { return e.Playing != nil && e.Playing.Playing }
	out := func(e *api.Entrant) bool { return e.Revoked || e.Excluded != "" }
	return []group{
		{Key: "", Label: "All", has: func(*api.Entrant) bool { return true }},
		{Key: "missing", Label: "No upload", has: func(e *api.Entrant) bool { return e.Latest == nil && !out(e) }},
		{Key: "failing", Label: "None has passed", has: func(e *api.Entrant) bool { return e.Latest != nil && !plays(e) && !out(e) }},
		{Key: "playing", Label: "Playing", has: plays},
		{Key: "out", Label: "Excluded or revoked", has: out},
	}
}

// entrantOrder compares by a column. Those with nothing in it come first, except by rank.
func entrantOrder(column string) func(a, b api.Entrant) int {
	return func(a, b api.Entrant) int {
		switch column {
		case "name":
			return cmp.Compare(text.NameKey(a.Name), text.NameKey(b.Name))
		case "uploads":
			return cmp.Compare(a.Submissions, b.Submissions)
		case "latest":
			return cmp.Or(a.Latest, &api.Submission{}).Received.Compare(cmp.Or(b.Latest, &api.Submission{}).Received)
		case "rank":
			return cmp.Compare(*cmp.Or(a.Rank, new(math.MaxInt)), *cmp.Or(b.Rank, new(math.MaxInt)))
		}
		return 0
	}
}

// An entrantList is the organiser's table, as its query asks for it.
type entrantList struct {
	Show, Section, Find, Sort string
	Groups                    []group
	Rows                      []api.Entrant
	Total                     int
}

func listEntrants(c *call, all []api.Entrant) entrantList {
	l := entrantList{Show: c.query("show"), Section: c.query("section"), Find: c.query("find"), Sort: c.query("sort"), Groups: groups(), Total: len(all)}
	find := text.NameKey(l.Find)
	for _, e := range all {
		if l.Section != "" && e.Section != l.Section || find != "" && !strings.Contains(text.NameKey(e.Name+" "+e.Email+" "+e.Number), find) {
			continue
		}
		for i := range l.Groups {
			if g := &l.Groups[i]; g.has(&e) {
				if g.Count++; g.Key == l.Show {
					l.Rows = append(l.Rows, e)
				}
			}
		}
	}
	slices.SortStableFunc(l.Rows, entrantOrder(l.Sort))
	return l
}

// With returns the address of the same list with one parameter changed.
func (l entrantList) With(name, value string) string {
	return link("/organiser", "show", l.Show, "section", l.Section, "find", l.Find, "sort", l.Sort, name, value) + "#roster"
}

// A deadlineNote is what came of the last use of one section's form.
type deadlineNote struct{ Section, Typed, Error, Was string }

type organiserView struct {
	Sections   []*sectionView
	Entrants   entrantList
	Exclusions []store.Exclusion
	Trouble    map[string]string
	Note       deadlineNote
}

func (s *Site) organiserPage(c *call) error {
	var note deadlineNote
	if was, err := deadline.Parse(c.query("was"), time.Now()); err == nil {
		note = deadlineNote{Section: c.query("moved"), Was: was.String()}
	}
	return s.renderOrganiser(c, http.StatusOK, note)
}

func (s *Site) renderOrganiser(c *call, status int, note deadlineNote) (err error) {
	view := organiserView{Trouble: s.Trouble(), Note: note}
	if view.Sections, err = s.sections(); err != nil {
		return err
	}
	if view.Exclusions, err = s.Store.Exclusions(); err != nil {
		return err
	}
	all, err := s.Results.Entrants()
	if err != nil {
		return err
	}
	view.Entrants = listEntrants(c, all)
	waiting, err := s.Store.Queue(time.Now().Add(time.Hour), -1)
	if err != nil {
		return err
	}
	for _, sub := range waiting {
		if sub.Reason != "" {
			view.Trouble["the check of "+sub.Entrant+"'s "+sub.Filename] = sub.Reason
		}
	}
	return render(c, status, "organiser", frame{Title: "Organiser", Tab: "organiser", Refresh: steadily}, view)
}

var errAskFirst = errors.New("the deadline would move earlier")

type earlierView struct {
	store.Reschedule
	Moves []deadline.Move
}

func (s *Site) setDeadline(c *call) error {
	change := store.Reschedule{Section: c.r.Form.Get("section"), Deadline: c.r.Form.Get("deadline")}
	if word := c.r.Form.Get("reopen"); word == "true" {
		change.Reopen = true
	} else if word != "" && word != "false" {
		return refusef(http.StatusBadRequest, "reopen must be true or false")
	}
	var moves, earlier []deadline.Move
	change.Review = func(all []deadline.Move) error {
		moves, earlier = all, slices.DeleteFunc(slices.Clone(all), func(m deadline.Move) bool { return !m.Earlier() })
		if len(earlier) > 0 && !c.api && c.r.Form.Get("earlier") != "true" {
			return errAskFirst
		}
		return nil
	}
	switch err := s.Store.SetDeadline(change, time.Now()); {
	case errors.Is(err, errAskFirst):
		return render(c, http.StatusOK, "earlier", frame{Title: "Move the deadline earlier?", Tab: "organiser"}, earlierView{change, earlier})
	case !c.api && change.Section != "" && badinput.Is(err) && !errors.Is(err, store.ErrNotFound):
		return s.renderOrganiser(c, statusOf(err), deadlineNote{Section: change.Section, Typed: change.Deadline, Error: err.Error()})
	case err != nil:
		return err
	}
	s.Log.Info("deadline set", "section", change.Section, "deadline", change.Deadline, "reopen", change.Reopen)
	if s.Wake(); c.api {
		var warnings []string
		for _, m := range earlier {
			warnings = append(warnings, m.Warning())
		}
		return s.writeArena(c, warnings)
	} else if len(moves) != 1 {
		return c.redirect("/organiser")
	}
	return c.redirect(link("/organiser", "moved", moves[0].Section, "was", moves[0].From.Typed()))
}

func (s *Site) exclude(c *call) error {
	name := c.r.Form.Get("entrant")
	if err := s.Store.Exclude(name, c.r.Form.Get("reason"), time.Now()); err != nil {
		return err
	}
	s.Log.Info("entrant excluded", "entrant", name)
	return s.changedEntrant(c, name)
}

func (s *Site) include(c *call) error {
	name := c.r.Form.Get("entrant")
	if err := s.Store.Include(name, time.Now()); err != nil {
		return err
	}
	s.Log.Info("exclusion lifted", "entrant", name)
	return s.changedEntrant(c, name)
}

func (s *Site) changedEntrant(c *call, name string) error {
	if s.Wake(); c.api {
		return s.entrantsJSON(c)
	}
	return c.redirect(link("/submissions", "entrant", name))
}
