package grade

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sourcegraph/conc/iter"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer"
)

// mostLosses is how many lost games against each baseline a page offers.
const mostLosses = 3

//go:embed feedback.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"percent": Percent, "margin": Margin, "count": text.Count, "safe": text.Lines, "gamePage": gamePage,
	}).Parse(pageSource))
})

// A page is all that one student is shown. It is filled field by field, so that
// nothing about another student can reach it.
type page struct {
	ID, Name, Game, Reason, BuildOutput string
	Status                              Status
	Late, Close                         bool
	Games                               int
	Results                             []pageResult
	Faults                              []fault
	Style                               template.CSS
}

type pageResult struct {
	Result
	Needed float64
	Lost   int
	Worst  []loss
}

type loss struct {
	contest.Trial
	Map string
}

// Margin writes a margin with its sign.
func Margin(margin float64) string {
	if math.Abs(margin) >= 100 {
		return fmt.Sprintf("%+.0f", margin)
	}
	return fmt.Sprintf("%+.1f", margin)
}

func gamePage(index int) string { return fmt.Sprintf("game-%d.html", index) }

// CheckFeedbackDir reports why WriteFeedback would refuse a folder.
func CheckFeedbackDir(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case dir == "":
		return badinput.Flagf("feedback", "needs the name of a folder")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return badinput.Flagf("feedback", "%s cannot hold the pages: %w", text.Shell(dir), text.Cause(err))
	case len(entries) > 0:
		return badinput.Flagf("feedback", "%s is not empty, and gavel overwrites nothing: choose a new folder", text.Shell(dir))
	}
	return nil
}

// WriteFeedback writes a folder for each student into dir: index.html, and the
// games that it links to.
func (r *Report) WriteFeedback(ctx context.Context, f *contest.Folder, dir string) error {
	names, used := map[string]string{}, map[string]bool{}
	for _, row := range r.Students {
		name := folderName(&row)
		// Some file systems do not tell upper case from lower.
		for n := 2; used[text.NameKey(name)]; n++ {
			name = fmt.Sprintf("%s-%d", folderName(&row), n)
		}
		names[row.ID], used[text.NameKey(name)] = name, true
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", dir, text.Cause(err))
	}
	return cmp.Or(iter.Map(r.Students, func(row *Row) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return r.writePages(f, row, filepath.Join(dir, names[row.ID]))
	})...)
}

// folderName is the student's id and name, in their own script.
func folderName(row *Row) string {
	name := row.ID
	if row.Name != row.ID {
		name += " " + row.Name
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) })
	return paths.Portable(text.Clip(cmp.Or(strings.Join(words, "-"), "student"), 120))
}

func (r *Report) writePages(f *contest.Folder, row *Row, dir string) (err error) {
	p := page{
		ID: row.ID, Name: row.Name, Game: f.Spec.Settings.Game, Reason: row.Reason, BuildOutput: row.buildOutput,
		Status: row.Status, Late: row.Late, Close: row.Close, Games: r.Games, Style: template.CSS(viewer.Stylesheet()),
	}
	if p.Faults, err = faultsIn(f, row.entrant, row.faultyGames()); err != nil {
		return err
	}
	shown := map[int]bool{}
	for _, first := range p.Faults {
		shown[first.Game] = true
	}
	for at, result := range row.Against {
		lost := slices.DeleteFunc(slices.Clone(row.trials), func(t contest.Trial) bool { return t.Baseline != at || t.Share >= 0.5 })
		slices.SortStableFunc(lost, func(a, b contest.Trial) int { return cmp.Compare(a.Margin, b.Margin) })
		against := pageResult{Result: result, Needed: r.Baselines[at].Needed, Lost: len(lost)}
		for _, t := range lost[:min(len(lost), mostLosses)] {
			mapAt, _ := f.Spec.Settings.Pick(t.Round)
			against.Worst, shown[t.Index] = append(against.Worst, loss{t, f.Spec.Settings.Maps[mapAt].Name}), true
		}
		p.Results = append(p.Results, against)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", dir, text.Cause(err))
	}
	for index := range shown {
		if err := writePage(filepath.Join(dir, gamePage(index)), func(w io.Writer) error { return writeGame(w, f, row, index) }); err != nil {
			return err
		}
	}
	return writePage(filepath.Join(dir, "index.html"), func(w io.Writer) error { return pageTemplate().Execute(w, p) })
}

func writePage(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	err := write(&content)
	if err == nil {
		err = text.Cause(os.WriteFile(path, content.Bytes(), 0o644))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// writeGame shows a game without the baseline's logs and notes, which may give
// away a teacher's solution, and without the names of the student's team.
func writeGame(w io.Writer, f *contest.Folder, row *Row, index int) error {
	game, err := replay.ReadFile(f.ReplayPath(index))
	if err != nil {
		return err
	}
	seat := slices.Index(f.Fixture(index).Entrants, row.entrant)
	for i, record := range game.Records {
		setup, isSetup := record.(*replay.Setup)
		if turn, isTurn := record.(*replay.Turn); isSetup && setup.Seat != seat || isTurn && turn.Seat != seat {
			game.Records[i] = replay.Redact(record)
		}
	}
	if seat >= len(game.Header.Players) || game.Result == nil {
		return fmt.Errorf("%s is not the game that was graded: move it away, and --resume plays it again", f.ReplayPath(index))
	}
	game.Header.Players[seat].Name = text.Line(row.Name)
	game.Result.Players = game.Header.Names()
	return viewer.WriteReplay(w, game, viewer.PageOptions{Links: []viewer.Link{{Text: "Your feedback", URL: "index.html"}}})
}
