package web

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/bot"
)

// maxWait is how long a request may wait for a check, in seconds. Proxies allow 60.
const maxWait = 30

// submission returns the one that the path names. Another entrant's is reported as not found.
func (s *Site) submission(c *call) (api.Submission, error) {
	id, _ := strconv.ParseInt(c.r.PathValue("id"), 10, 64) // A bad id becomes 0, which is not found.
	sub, err := s.Store.Submission(id)
	if errors.Is(err, store.ErrNotFound) || err == nil && !c.user.MaySee(sub.Entrant) {
		return api.Submission{}, store.NotFound("you have no submission with that number")
	} else if err != nil {
		return api.Submission{}, err
	}
	shown := show(c, sub)
	shown.Log, err = s.Store.Log(id)
	return shown, err
}

// show returns a submission as this user may see it. Only the organiser gets the
// details of the judge's own failures, which name its files.
func show(c *call, sub store.Submission) api.Submission {
	if sub.Status == store.Waiting && sub.Reason != "" && !c.user.Organiser {
		sub.Reason = "the judge failed to check it, through no fault of the entry's, and will try again"
	}
	return results.Submission(sub)
}

func (s *Site) submissions(c *call) ([]api.Submission, error) {
	name := c.query("entrant")
	if c.user.Entrant != nil {
		if name != "" && !c.user.MaySee(name) {
			return nil, refusef(http.StatusForbidden, "only the organiser may see another entrant's submissions")
		}
		name = c.user.Entrant.Name
	}
	stored, err := s.Store.Submissions(name)
	list := make([]api.Submission, len(stored))
	for i, sub := range stored {
		list[i] = show(c, sub)
	}
	return list, err
}

func (s *Site) submissionsJSON(c *call) error {
	list, err := s.submissions(c)
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, api.Submissions{Submissions: list})
}

func (s *Site) submissionJSON(c *call) error {
	seconds, err := c.number("wait", 0)
	if err != nil {
		return err
	}
	var sub api.Submission
	err = s.waitUntil(c, time.Duration(min(seconds, maxWait))*time.Second, func() (done bool, err error) {
		sub, err = s.submission(c)
		return sub.Status != string(store.Waiting), err
	})
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, sub)
}

// number reads a whole number from the query. least is its minimum and its default.
func (c *call) number(name string, least int) (int, error) {
	if c.query(name) == "" {
		return least, nil
	}
	n, err := strconv.Atoi(c.query(name))
	if err != nil || n < least {
		return 0, badinput.Errorf("%s must be a whole number from %d", name, least)
	}
	return n, nil
}

func (s *Site) submissionFile(c *call) error {
	sub, err := s.submission(c)
	if err != nil {
		return err
	}
	err = c.sendFile(s.Store.FilePath(sub.ID), sub.Filename)
	if errors.Is(err, fs.ErrNotExist) {
		return refusef(http.StatusGone, "that file has been removed, to make room for the entrant's later ones")
	}
	return err
}

func (s *Site) refuse(c *call) error {
	return s.changeSubmission(c, func(id int64) error {
		why, err := store.CleanReason(c.r.Form.Get("reason"))
		if err != nil {
			return err
		}
		return s.Store.Refuse(id, why)
	})
}

func (s *Site) restore(c *call) error { return s.changeSubmission(c, s.Store.Restore) }

func (s *Site) changeSubmission(c *call, change func(id int64) error) error {
	sub, err := s.submission(c)
	if err != nil {
		return err
	}
	if err := change(sub.ID); err != nil {
		return err
	}
	if s.Wake(); c.api {
		return s.submissionJSON(c)
	}
	return c.redirect(fmt.Sprint("/submissions/", sub.ID))
}

type submissionsView struct {
	// Entrant and Section are nil in the organiser's list of everyone's.
	Entrant     *store.Entrant
	Section     *sectionView
	Submissions []api.Submission
	// ICFP offers the dialect that cannot be told from a file.
	ICFP   string
	Steps  firstSteps
	Origin string
}

func (s *Site) submissionsPage(c *call) (err error) {
	view := submissionsView{Entrant: c.user.Entrant, Origin: "http://" + c.r.Host}
	if c.secure() {
		view.Origin = "https://" + c.r.Host
	}
	if (&bot.Bot{Dialect: bot.ICFP}).CheckGame(s.Plan.Contest.Settings.Game) == nil {
		view.ICFP = bot.ICFP
	}
	if view.Submissions, err = s.submissions(c); err != nil {
		return err
	}
	if name := c.query("entrant"); name != "" && c.user.Organiser {
		e, err := s.Store.Entrant(name)
		if err != nil {
			return err
		}
		view.Entrant = &e
	}
	f := frame{Title: "Submissions", Tab: "submissions", Refresh: slowly}
	if view.Entrant != nil {
		if view.Section, err = s.sectionCalled(view.Entrant.Section); err != nil {
			return err
		}
		f.Refresh = min(steadily, view.Section.refresh())
	}
	if !c.user.Organiser {
		view.Steps = s.firstSteps(c)
	}
	if err := s.localise(view.Submissions); err != nil {
		return err
	}
	return render(c, http.StatusOK, "submissions", f, view)
}

// localise puts times at the offset of their deadline, so that the two can be compared.
func (s *Site) localise(list []api.Submission) error {
	sections, err := s.Store.Sections()
	for _, section := range sections {
		for i := range list {
			if list[i].Section == section.Name {
				list[i].Received = section.Deadline.Local(list[i].Received)
			}
		}
	}
	return err
}

func (s *Site) submissionPage(c *call) error {
	sub, err := s.submission(c)
	if err != nil {
		return err
	}
	list := []api.Submission{sub}
	if err := s.localise(list); err != nil {
		return err
	}
	view := submissionView{Submission: list[0], Plays: *sub.PlayingID}
	section, errSection := s.Store.Section(sub.Section)
	entrant, errEntrant := s.Store.Entrant(sub.Entrant)
	if err := errors.Join(errSection, errEntrant); err != nil {
		return err
	}
	view.Settled, view.Excluded = section.Finale.ID != 0, entrant.Excluded
	f := frame{Title: fmt.Sprint("Submission ", sub.ID), Tab: "submissions", Refresh: cmp.Or(soonIf(sub.Status == string(store.Waiting)), slowly)}
	return render(c, http.StatusOK, "submission", f, view)
}

type submissionView struct {
	api.Submission
	// Plays is the id of the entrant's submission that plays, or 0.
	Plays int64
	// Settled is true once the finale's entries are fixed.
	Settled  bool
	Excluded string
}
