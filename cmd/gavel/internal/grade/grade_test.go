package grade

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/entry"
)

// sample was graded, and then grew by a new hand-in and more games.
const sample = "../../../../testdata/grade-2"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestAStoredGradeOpens(t *testing.T) {
	f := must(contest.Open(sample))
	if a := must(f.Audit(t.Context())); !a.OK || a.Verified != 12 || len(a.Late) != 1 {
		t.Errorf("the audit finds %+v", a)
	}
	var got []string
	for _, row := range must(Compute(f, must(ReadRoster(sample)), 2)).Students {
		got = append(got, fmt.Sprint(row.ID, " ", row.Status, row.Cause, row.Late, row.Faults, row.Against))
	}
	want := []string{"2 passedtrue 0 [{random 1 0.1652 1 170.5 true true}]", "3 unplayableno_programfalse 0 []", "1 failedtrue 4 [{random 0 0 0.8348 -335 false true}]"}
	if !slices.Equal(got, want) {
		t.Errorf("the rows are %q", got)
	}
}

func TestABadRosterIsNamed(t *testing.T) {
	for content, words := range map[string]string{
		`{"format":2}`: "install a newer gavel", `{}`: `no valid "format"`, `{"format":1,"students":7}`: "grade.json", ``: "grade.json",
		`{"format":1,"students":[{"id":"1","ID":"2"}]}`: "ID",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, rosterFile), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadRoster(dir); !badinput.Is(err) || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: the error is %v", content, err)
		}
	}
	edited := must(ReadRoster(sample))
	edited.Students[0].Handin = "random"
	if _, err := Compute(must(contest.Open(sample)), edited, 2); !badinput.Is(err) {
		t.Errorf("with a baseline for a hand-in, the error is %v", err)
	}
}

func TestEnterKeepsHandinsApart(t *testing.T) {
	handin := func(name, sum string, ids ...string) entry.Handin {
		h := entry.Handin{Bot: bot.Bot{Name: name, Kind: bot.Bundled, SHA256: sum}}
		for _, id := range ids {
			h.Students = append(h.Students, entry.Student{ID: id, Name: id})
		}
		return h
	}
	var r Roster
	entrants := []bot.Bot{{Name: "greedy", SHA256: "a"}}
	enter := func(handins ...entry.Handin) (names []string) {
		for _, e := range r.Enter(&entry.Class{Handins: handins}, entrants, 1).Entrants {
			entrants, names = append(entrants, e), append(names, e.Name)
		}
		return names
	}
	if got := enter(handin("greedy", "a", "1"), handin("team", "b", "2", "3")); !slices.Equal(got, []string{"greedy #2", "team"}) {
		t.Errorf("it entered %q", got)
	}
	// Going back to an earlier version finds that version's games.
	if got := slices.Concat(enter(handin("team", "c", "2", "3")), enter(handin("team", "b", "2", "3"))); !slices.Equal(got, []string{"team #2"}) || r.Students[2].Handin != "team" {
		t.Errorf("it entered %q, and has %+v", got, r.Students)
	}
	report := Report{Students: make([]Row, 3)}
	if report.findIdentical(&r); len(report.Identical) > 0 {
		t.Errorf("a team has copied from itself: %v", report.Identical)
	}
}

func TestTheShareNeededIsEnough(t *testing.T) {
	var trials []contest.Trial
	for game := range 30 {
		trials = append(trials, contest.Trial{Round: game / 3, Share: float64(min(game%10, 1))})
	}
	if r := resultAgainst(Baseline{Needed: 0.9}, trials); !r.Met || !r.Close || r.Share != 0.9 {
		t.Errorf("27 of 30 give %+v", r)
	}
	if r := resultAgainst(Baseline{Needed: 0.901}, trials); r.Met || Percent(0.89999) != "89.9%" || Percent(0.29) != "29%" {
		t.Errorf("27 of 30 give %+v", r)
	}
}

// A wrong status that is not marked as close is what a teacher cannot afford.
func TestAWrongStatusIsSeldomUnmarked(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, needed := range []float64{0.5, 0.6, 0.9} {
		for _, rounds := range []int{5, 20, 80} {
			// The bot is barely short, and the map alone decides both of its games.
			const tries = 2000
			unmarked, trials := 0, make([]contest.Trial, 2*rounds)
			for range tries {
				for round := range rounds {
					game := contest.Trial{Round: round}
					if dice.Float64() < needed-0.001 {
						game.Share = 1
					}
					trials[2*round], trials[2*round+1] = game, game
				}
				if r := resultAgainst(Baseline{Needed: needed}, trials); r.Met && !r.Close {
					unmarked++
				}
			}
			if unmarked > tries*35/1000 {
				t.Errorf("needing %v in %d rounds, %d of %d pass without a mark", needed, rounds, unmarked, tries)
			}
		}
	}
}

func TestFeedbackInABrowser(t *testing.T) {
	f, roster, dir := must(contest.Open(sample)), must(ReadRoster(sample)), t.TempDir()
	const name = `../<img src=x onerror="document.title=1">`
	roster.Students[2].Name = name
	if err := must(Compute(f, roster, 2)).WriteFeedback(t.Context(), f, dir); err != nil {
		t.Fatal(err)
	}
	b := testbrowser.Start(t)
	b.Open("file://" + filepath.Join(dir, "1-img-src-x-onerror-document-title-1", "index.html"))
	if page := b.Text("main"); b.Text("h1") != name || !strings.Contains(page, "vertex 99 is not on the map") || !strings.Contains(page, "To mend it: Play only") {
		t.Errorf("the page reads %s", page)
	}
	b.Follow("td a")
	b.Wait(`document.body.innerText.includes("onerror")`)
	if page, problems := b.Text("body"), b.TakeErrors(); strings.Contains(page, "blue") || len(problems) > 0 {
		t.Errorf("the game has the errors %q, and reads %s", problems, page)
	}
}
