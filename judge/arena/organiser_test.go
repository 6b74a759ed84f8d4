package arena

import (
	"errors"
	"fmt"
	"html"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/contest"
)

// post sends one of a session's forms.
func (s *site) post(as session, path string, namesAndValues ...string) answer {
	form := url.Values{"key": {as.key}}
	for pair := range slices.Chunk(namesAndValues, 2) {
		form.Set(pair[0], pair[1])
	}
	return s.send("POST", path, strings.NewReader(form.Encode()), "Cookie", as.cookie, "Content-Type", formType)
}

func wantSays(t *testing.T, a answer, status int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if a.status != status || !strings.Contains(html.UnescapeString(a.body), part) {
			t.Fatalf("the answer should be %d and say %q, and is %d %s", status, part, a.status, a.body)
		}
	}
}

func TestADeadlineMovesEarlierOnlyKnowingly(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.config.Deadlines = []string{"2099-01-15 17:00 America/New_York"}
	s.start().add("red", "")
	boss := s.signIn(s.organiser)
	due := func() string { return get[api.Arena](s, "/arena", "").Sections[0].DeadlineText }
	was := due()
	wantSays(t, s.post(boss, "/deadline", "section", "main", "deadline", "2099-01-15 20:00 UTC"), 200, "would lose 2 h 0 min", was, "15:00 America/New_York")
	wantSays(t, s.post(boss, "/deadline", "section", "main", "deadline", "next friday"), 400, `value="next friday"`, "24-hour time")
	if due() != was {
		t.Fatalf("the deadline has moved to %s", due())
	}
	moved := s.post(boss, "/deadline", "section", "main", "deadline", "2099-01-15 20:00 UTC", "earlier", "true")
	s.wantPage(moved.header.Get("Location"), boss.cookie, "the deadline was "+was, "20:00 UTC")

	if warnings := decode[api.Arena](s, s.api("POST", "/deadline?section=main&deadline=2099-01-14T20:00Z", s.organiser, "")).Warnings; len(warnings) != 1 {
		t.Errorf("the API warns %q", warnings)
	}
	for _, c := range [][2]string{{"2099-01-11 20:00 UTC", "3 days earlier: it was Wed 14 Jan 2099, 20:00 UTC"}, {"2099-02-01 20:00 UTC", ""}, {"none", ""}} {
		warnings, err := s.roster.MoveDeadline("main", c[0], false)
		if said := strings.Join(warnings, ""); err != nil || !strings.Contains(said, c[1]) || (said == "") != (c[1] == "") {
			t.Errorf("moving to %s says %q, %v", c[0], said, err)
		}
	}
	for flag, idle := range map[string]bool{"2099-06-01 17:00 UTC": true, "main=2099-07-01 17:00 UTC": false} {
		s.stop()
		var log strings.Builder
		s.config.Deadlines, s.config.Log = []string{flag}, slog.New(slog.NewTextHandler(&log, nil))
		if s.start().stop(); strings.Contains(log.String(), "holds for no section") != idle {
			t.Errorf("a start with --deadline %s logs\n%s", flag, &log)
		}
	}
}

func TestARefusalSaysWhatPlaysAndCanBeUndone(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	cookie := s.signIn(red).cookie
	crashed := s.submit(red, "bot.sh", crasher)
	s.wantPage("/submissions/1", cookie, "no other submission does")
	wantSays(t, s.api("POST", "/submissions/1/restore", s.organiser, ""), 400, "nothing to undo")
	first := s.enter(red, "first")
	s.ladderGame("red")
	second := s.enter(red, "second")
	s.wantPage("/games?entrant=red", cookie, "upload 3", "with an upload that no longer plays")
	if page := s.send("GET", "/games?entrant=red", nil).body; strings.Contains(page, "upload 2") {
		t.Error("the list mixes in a replaced upload's games")
	}
	s.wantPage("/games?submission=2", cookie, "upload 2", "Does not count")

	refused := decode[Submission](s, s.api("POST", fmt.Sprint("/submissions/", second.ID, "/refuse?reason=copied"), s.organiser, ""))
	if *crashed.PlayingID != 0 || *refused.PlayingID != first.ID || !refused.Overruled {
		t.Errorf("the refusals are %+v and %+v", crashed, refused)
	}
	s.wantPage("/submissions/3", cookie, "Submission 2</a> is the one that plays")
	decode[Submission](s, s.api("POST", "/submissions/3/restore", s.organiser, ""))
	if !s.checked(red, second.ID).Playing || !s.enter(red, "second").Playing {
		t.Error("the refusal still holds")
	}
}

func TestAnExclusionHoldsEverywhereAndIsKept(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	cheat := s.add("cheat", "")
	s.enter(cheat, "x")
	s.enter(s.add("red", ""), "x")
	s.submit(s.add("blue", ""), "bot", passer)
	check(t, s.roster.Exclude("cheat", "a first doubt"))
	if ladder := get[api.Standings](s, "/standings", ""); slices.Contains(names(ladder), "cheat") {
		t.Errorf("the ladder has %q", names(ladder))
	}
	check(t, s.roster.Include("cheat"))
	before := s.finish("main")
	wantSays(t, s.api("POST", "/exclude?entrant=cheat", s.organiser, ""), 400, "give a reason")
	decode[api.Entrants](s, s.api("POST", "/exclude", s.organiser, `{"entrant":"Cheat","reason":"=copied red"}`))
	s.stop()
	table := get[api.Standings](s.start(), "/standings", "")
	if !slices.Equal(names(table), []string{"red", "blue"}) || table.Rows[0].Games != 2 || !slices.Equal(table.Excluded, []string{"cheat"}) {
		t.Errorf("without the cheat, the finale is %+v", table)
	}
	for _, path := range []string{"/", "/finales/1/", "/finales/1/projector.html"} {
		if page := s.send("GET", path, nil).body; !strings.Contains(page, "The standings leave out their") || strings.Contains(page, "copied") {
			t.Errorf("%s should tell of the exclusion, and not its reason:\n%s", path, page)
		}
	}
	s.wantPage("/submissions", s.signIn(cheat).cookie, "Excluded by the organiser: =copied red")
	s.wantPage("/organiser", s.signIn(s.organiser).cookie, "a first doubt", "=copied red")
	if export := s.export(); !strings.Contains(export, ",,,,'=copied red\n") || !strings.Contains(export, fmt.Sprintf(",finale,1,2,%d,\n", table.Rows[0].Score)) {
		t.Errorf("the export is\n%s", export)
	}
	decode[api.Entrants](s, s.api("POST", "/include?entrant=cheat", s.organiser, ""))
	if after := get[api.Standings](s, "/standings", ""); !slices.Equal(names(after), names(before)) || after.Games != before.Games {
		t.Errorf("the finale was %+v, and is %+v", before, after)
	}
}

func TestThePageReopensASectionAndVoidsItsFinale(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.add("first", "a")
	s.enter(s.add("red", "b"), "x")
	s.finish("b")
	boss := s.signIn(s.organiser)
	s.wantPage("/games/finale-1-0", "", "/games?section=b&table=finale", "/signin?next=%2Fgames%2Ffinale-1-0")
	s.wantPage("/games?section=b", s.signIn(s.add("blue", "a")).cookie, `href="/games?entrant=blue&section=a"`)
	if a := s.post(boss, "/deadline", "section", "b", "deadline", "+1h", "reopen", "true"); a.status != 303 {
		t.Fatalf("reopening gives %d %s", a.status, a.body)
	}
	for _, path := range []string{"/finales/1/", "/finales/1/projector.html", "/games/finale-1-0", "/api/v1/games/finale-1-0/replay"} {
		wantSays(t, s.send("GET", path, nil), 410, "finale is void")
	}
	s.wantPage("/finales/1/", boss.cookie, "Void, since its section was reopened")
}

func TestTheOrganiserFindsWhoHasNotSubmitted(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.enter(s.add("plays", "a"), "x")
	s.submit(s.add("fails", "a"), "bot.sh", crasher)
	s.add("late", "a")
	s.add("absent", "b")
	cookie := s.signIn(s.organiser).cookie
	s.wantPage("/organiser", cookie, "No upload <b>2</b>", "None has passed <b>1</b>", "Playing <b>1</b>")
	for query, want := range map[string]string{
		"show=missing": "late absent", "show=missing&section=b": "absent", "show=failing": "fails", "find=LA": "late plays",
		"sort=name": "absent fails late plays", "sort=latest": "late absent plays fails",
	} {
		var listed []string
		for _, row := range strings.Split(s.send("GET", "/organiser?"+query, nil, "Cookie", cookie).body, `<tr data-key="`)[1:] {
			name, _, _ := strings.Cut(row, `"`)
			listed = append(listed, name)
		}
		if strings.Join(listed, " ") != want {
			t.Errorf("%s lists %q, not %s", query, listed, want)
		}
	}
}

func TestSigningInKeepsThePlace(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	wantSays(t, s.send("GET", "/submissions/7?a=b", nil), 401, `name="next" value="/submissions/7?a=b"`)
	wantSays(t, s.post(session{}, "/signin", "token", "wrong", "next", "/rules"), 401, `name="next" value="/rules"`)
	for next, want := range map[string]string{
		"/games?page=2": "/games?page=2", "//elsewhere.example": "/submissions", `/\elsewhere.example`: "/submissions",
		"/\t/elsewhere.example": "/submissions", "https://elsewhere.example": "/submissions",
	} {
		if got := s.post(session{}, "/signin", "token", red, "next", next).header.Get("Location"); got != want {
			t.Errorf("signing in for %q leads to %q", next, got)
		}
	}
	body, kind := uploadForm(t, "old", crasher)
	wantSays(t, s.send("POST", "/submissions", body, "Content-Type", kind, "Cookie", "gavel_session=ended"), 401, "the file was not submitted")
}

func TestAKnockoutIsSeededByTheLadder(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.playCards("", "", "")
	s.config.Plan.Contest.Kind = contest.Knockout
	s.start().enterCaller("z", "", "1")
	s.ladderGame("z")
	s.stop()
	// These two are checked only once entries have closed, so the ladder never sees them.
	db, err := store.Open(s.config.Dir)
	check(t, err)
	for name, call := range map[string]string{"a": "3", "b": "2"} {
		s.add(name, "")
		path, script := filepath.Join(db.Scratch(), name), caller(t, call)
		check(t, os.WriteFile(path, []byte(script), 0o644))
		_, err := db.Submit(store.Submission{Entrant: name, Filename: "bot.sh", Size: int64(len(script)), Received: time.Now(), Status: store.Waiting}, path)
		check(t, err)
	}
	check(t, errors.Join(db.Close(), s.roster.Freeze("")))
	table := s.start().finished("main")
	bye := table.Bracket.Rounds[0].Ties[0]
	if bye.By != contest.ByBye || bye.Winner != "z" || !slices.Equal(names(table), []string{"z", "b", "a"}) {
		t.Errorf("the finale is %+v, with %+v", table, table.Bracket)
	}
	s.wantPage("/", "", "Reached", "semi-final", ">Bracket</a>")
	for _, name := range []string{"z", "b", "a"} {
		check(t, s.roster.Exclude(name, "why not"))
		s.wantPage("/", "", "Excluded by the organiser")
	}
}
