package web

import (
	"cmp"
	"html/template"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel"
	"github.com/gavel-judge/gavel/examples/starter"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/director"
	"github.com/gavel-judge/gavel/judge/arena/internal/markdown"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/build"
	"github.com/gavel-judge/gavel/judge/referee"
)

const (
	maxRules = 1 << 20
	// kitUnits is the cost of making a kit's zip, in units of the public's allowance.
	kitUnits = 5
	// lessonWait is how long a page's first visitor waits for what the director
	// works out on demand. After that the page fills it in by itself.
	lessonWait = 3 * time.Second
)

func (s *Site) game() *referee.Info { return s.Plan.Contest.Settings.Referee.Info() }

// A contestSummary is what a contest plays, and how it ranks.
type contestSummary struct {
	Settings judge.Settings
	Players  int
	Format   contest.Kind
	Ranking  string
}

func describePlay(spec *contest.Spec) contestSummary {
	p := contestSummary{Settings: spec.Settings, Players: spec.Players, Format: cmp.Or(spec.Kind, contest.RoundRobin)}
	points, total := "1 for each opponent placed below, and ½ for each tie", "total score"
	if spec.Points == contest.PointsICFP {
		points = "the number of seats, less those placed above"
	} else if spec.Players == 2 {
		points = "1 for a win, and ½ for a draw"
	}
	if info := spec.Settings.Info; info != nil && info.Best == referee.Low {
		total = "the lower total score"
	}
	p.Ranking = "Ranked by points, then " + total + ". A game's points are " + points + "."
	if spec.Players == 1 {
		p.Ranking = "Ranked by the mean share of the best score that any entrant made on each case."
	}
	return p
}

// A firstSteps is what a newcomer needs, in order to write a bot.
type firstSteps struct {
	Kits []string
	// Languages is nil while they are being found out.
	Languages *[]build.Language
	// Platform is the system that the downloadable gavel runs on, if there is one.
	Platform string
	MaxMiB   int
}

func (s *Site) firstSteps(c *call) firstSteps {
	steps := firstSteps{Kits: s.kits(), Languages: await(s, c, s.Languages), MaxMiB: archive.MaxBytes >> 20}
	if s.Executable != "" {
		steps.Platform = runtime.GOOS + "/" + runtime.GOARCH
	}
	return steps
}

// await asks until there is an answer, for at most lessonWait.
func await[T any](s *Site, c *call, ask func() *T) (answer *T) {
	_ = s.waitUntil(c, lessonWait, func() (bool, error) { // It has no error to give.
		answer = ask()
		return answer != nil, nil
	})
	return answer
}

// sitePages maps the names of the manual's files to their addresses on the site.
func (s *Site) sitePages() map[string]string {
	return map[string]string{"PROTOCOL.md": "/protocol", s.Plan.Contest.Settings.Game + ".md": "/rules"}
}

func (s *Site) manualPage(name string) (template.HTML, error) {
	source, err := fs.ReadFile(gavel.Manual(), name)
	if err != nil {
		return "", err
	}
	return markdown.Document{Source: source, Pages: s.sitePages()}.HTML()
}

// renderRules returns "" for a game that has no rules for people.
func (s *Site) renderRules() (template.HTML, error) {
	info := s.game()
	if info.Stored() == nil {
		return s.manualPage("docs/" + s.Plan.Contest.Settings.Game + ".md")
	} else if info.Rules == "" {
		return "", nil
	}
	source, err := text.ReadFile(info.Rules, maxRules)
	if err != nil {
		return "", err
	}
	folder, err := os.OpenRoot(filepath.Dir(info.Rules))
	if err != nil {
		return "", err
	}
	defer folder.Close()
	return markdown.Document{Source: source, Folder: folder.FS(), Pages: s.sitePages()}.HTML()
}

type lessonView struct {
	Played contestSummary
	Steps  firstSteps
	Text   template.HTML
	// Exchange is nil while it is being played.
	Exchange *director.Exchange
	// PlainText marks a game whose bots speak its own lines, and not gavel's protocol.
	PlainText bool
}

func (s *Site) rulesPage(c *call) error {
	rules, err := s.rules()
	if err != nil {
		s.Log.Error("the game's rules cannot be shown", "error", err)
		return refusef(http.StatusServiceUnavailable, "the game's rules cannot be read, and the arena's log says why: tell the organiser")
	}
	view := lessonView{Played: describePlay(&s.Plan.Contest), Steps: s.firstSteps(c), Text: rules}
	return render(c, http.StatusOK, "rules", frame{Title: "Rules", Tab: "rules", Refresh: soonIf(view.Steps.Languages == nil)}, view)
}

func (s *Site) protocolPage(c *call) (err error) {
	view := lessonView{Played: describePlay(&s.Plan.Contest), Exchange: await(s, c, s.Exchange), PlainText: s.game().Dialect == referee.Text}
	if !view.PlainText {
		if view.Text, err = s.protocol(); err != nil {
			return err
		}
	}
	return render(c, http.StatusOK, "protocol", frame{Title: "Protocol", Tab: "protocol", Refresh: soonIf(view.Exchange == nil)}, view)
}

func (s *Site) kitFile(c *call) error {
	language, isZip := strings.CutSuffix(c.r.PathValue("file"), ".zip")
	if kits := s.kits(); len(kits) == 0 {
		return refusef(http.StatusNotFound, "this game has no starter kits")
	} else if !isZip || !slices.Contains(kits, language) {
		return refusef(http.StatusNotFound, "there is no such starter kit here: choose %s.zip", text.List(kits, "or"))
	}
	if err := s.throttle(c, kitUnits); err != nil {
		return err
	}
	data, err := starter.Zip(s.Plan.Contest.Settings.Game, s.game(), language)
	if err != nil {
		s.Log.Error("a starter kit cannot be handed out", "error", err)
		return refusef(http.StatusServiceUnavailable, "that kit cannot be read, and the arena's log says why: tell the organiser")
	}
	c.download(language+".zip", "application/zip")
	return c.answer(http.StatusOK, "application/zip", data)
}

func (s *Site) executableFile(c *call) error {
	if s.Executable == "" {
		return refusef(http.StatusNotFound, "this arena does not hand out gavel")
	}
	return c.sendFile(s.Executable, "gavel")
}
