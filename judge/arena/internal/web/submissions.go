package web

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/archive"
)

// maxWait is how long a request may wait for a check, in seconds. Proxies allow 60.
const maxWait = 30

// submission returns the one that the path names. Another's looks like none.
func (s *Site) submission(c *call) (api.Submission, error) {
	id, _ := strconv.ParseInt(c.r.PathValue("id"), 10, 64) // None has the id 0.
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

// show keeps the details of the judge's own failures, which name its files, for the organiser.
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
	patience := time.After(time.Duration(min(seconds, maxWait)) * time.Second)
	for last := false; ; {
		changed := s.Changed()
		sub, err := s.submission(c)
		if err != nil {
			return err
		}
		if last || sub.Status != string(store.Waiting) {
			return writeJSON(c, http.StatusOK, sub)
		}
		select {
		case <-changed:
			continue
		case <-patience:
		case <-s.stopping:
		case <-c.r.Context().Done():
		}
		last = true
	}
}

// number reads a whole number of at least least from the query, where least is also its default.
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
	file, err := os.Open(s.Store.FilePath(sub.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return refusef(http.StatusGone, "that file has been removed, to make room for the entrant's later ones")
	} else if err != nil {
		return err
	}
	defer file.Close()
	if err := http.NewResponseController(c).SetWriteDeadline(time.Now().Add(uploadTime)); err != nil {
		return err
	}
	c.download(sub.Filename, "application/octet-stream")
	http.ServeContent(c, c.r, "", time.Time{}, file)
	return nil
}

func (s *Site) refuse(c *call) error {
	sub, err := s.submission(c)
	if err != nil {
		return err
	}
	why := strings.TrimSpace(c.r.Form.Get("reason"))
	if why == "" {
		return badinput.Errorf("give a reason, which the entrant will see")
	}
	if err := s.Store.Refuse(sub.ID, text.Clip(text.Line(why), 500)); err != nil {
		return err
	}
	if s.Wake(); c.api {
		return s.submissionJSON(c)
	}
	return c.redirect(fmt.Sprint("/submissions/", sub.ID))
}

type submissionsView struct {
	// Section is nil for the organiser.
	Section     *sectionView
	Submissions []api.Submission
	// ICFP offers the dialect that cannot be told from a file.
	ICFP   string
	MaxMiB int
	Origin string
}

func (s *Site) submissionsPage(c *call) (err error) {
	view := submissionsView{MaxMiB: archive.MaxBytes >> 20, Origin: "http://" + c.r.Host}
	if c.secure() {
		view.Origin = "https://" + c.r.Host
	}
	if (&bot.Bot{Dialect: bot.ICFP}).CheckGame(s.Plan.Contest.Settings.Game) == nil {
		view.ICFP = bot.ICFP
	}
	if view.Submissions, err = s.submissions(c); err != nil {
		return err
	}
	if c.user.Entrant != nil {
		if view.Section, err = s.sectionCalled(c.user.Entrant.Section); err != nil {
			return err
		}
	}
	if err := s.localise(view.Submissions); err != nil {
		return err
	}
	return render(c, http.StatusOK, "submissions", frame{Title: "Submissions", Tab: "submissions"}, view)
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
	f := frame{Title: fmt.Sprint("Submission ", sub.ID), Tab: "submissions"}
	// The organiser's page has a form, which a refresh would clear.
	if sub.Status == string(store.Waiting) && !c.user.Organiser {
		f.Refresh = 2
	}
	return render(c, http.StatusOK, "submission", f, list[0])
}
