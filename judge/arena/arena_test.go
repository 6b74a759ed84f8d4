package arena

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/contest"
)

func TestSectionsHaveTheirOwnDeadlinesAndFinales(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.config.Plan.Seed = new(int64(4242424242))
	red, blue, gone, green := s.add("red", "mon"), s.add("blue", "mon"), s.add("gone", "mon"), s.add("=green", "tue")
	s.start()
	s.enter(red, "x")
	s.enter(blue, "x")
	goneEntry := s.enter(gone, "y")
	check(t, s.roster.Revoke("gone"))
	seed := judge.DeriveSeed(4242424242, "finale", 1)
	for _, path := range []string{"/", "/organiser", "/api/v1/arena", "/api/v1/standings", "/games/" + s.ladderGame("red").ID + "/replay"} {
		if body := s.send("GET", path, nil).body; strings.Contains(body, "4242424242") || strings.Contains(body, fmt.Sprint(seed)) {
			t.Errorf("%s gives the seed away", path)
		}
	}

	check(t, s.roster.SetDeadline("mon", "+1s", false))
	table := s.finished("mon")
	if got := slices.Sorted(slices.Values(names(table))); !slices.Equal(got, []string{"blue", "red"}) || table.Games != 2 || *table.Section.Seed != seed {
		t.Errorf("the finale is %+v", table)
	}
	if a := s.upload(red, "bot", crasher); a.status != http.StatusConflict {
		t.Errorf("an upload after the deadline: %d %s", a.status, a.body)
	}
	s.enter(green, "x")
	if other := get[api.Standings](s, "/standings", green); other.Table != "ladder" || other.Section.Seed != nil || slices.Contains(names(other), "red") {
		t.Errorf("the other section is %+v", other)
	}
	for _, want := range []string{"blue,mon,,,no,yes,1,", ",finale,1,1,", "gone,mon,,,yes,yes,1,", goneEntry.SHA256, "\n'=green,tue,"} {
		if got := s.export(); !strings.Contains(got, want) {
			t.Errorf("the export lacks %q:\n%s", want, got)
		}
	}

	wantError(t, s.roster.SetDeadline("mon", "+1h", false), "--reopen")
	decode[api.Arena](s, s.api("POST", "/deadline", s.organiser, `{"section":"mon", "deadline":"none", "reopen": true }`))
	// A backup can hold a finale that its database does not know.
	unknown := filepath.Join(s.config.Dir, "finales", "2-mon")
	check(t, os.MkdirAll(filepath.Join(unknown, "games"), 0o755))
	check(t, os.WriteFile(filepath.Join(unknown, "games", "0.jsonl"), nil, 0o644))
	check(t, s.roster.NewToken("gone", new(bytes.Buffer)))
	if again := s.finish("mon"); len(again.Rows) != 3 || *again.Section.Seed == seed {
		t.Errorf("the second finale is %+v", again)
	}
	if kept, _ := filepath.Glob(unknown + ".*/games/0.jsonl"); len(kept) != 1 {
		t.Error("the unknown finale is gone")
	}
	if page := s.send("GET", "/finales/2/projector.html", nil).body; !strings.Contains(page, "Finale 2: mon") {
		t.Errorf("the projector does not name the section:\n%s", page)
	}
	first, err := contest.Open(filepath.Join(s.config.Dir, "finales", "1-mon"))
	check(t, err)
	if limits := first.Spec.Settings.Limits; !limits.Sandbox || !limits.Fresh {
		t.Errorf("the first finale was played under %+v", limits)
	}
}

func TestSwissFinaleWithMoreSeatsThanBundledBots(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.config.Plan = smallPlan(t, "1")
	s.config.Plan.Contest.Players, s.config.Plan.Contest.Kind, s.config.Plan.Contest.Points = 8, contest.Swiss, contest.PointsICFP
	s.start().enter(s.add("red", ""), "x")
	if table := s.finish("main"); len(table.Rows) != 8 || table.Games != 8 {
		t.Errorf("the finale is %+v", table)
	}
}

func TestLadderKeepsToItsDiskAndDropsReplacedEntries(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.config.LadderBytes = 3000
	red := s.start().add("red", "")
	s.enter(red, "x")
	games := func() int { return get[api.Standings](s, "/standings", "").Games }
	for n := range 20 {
		testenv.Eventually(t, "another game", func() bool { return games() > n })
	}
	table := get[api.Standings](s, "/standings", "")
	if !slices.Contains(names(table), "greedy (bundled)") || !slices.IsSortedFunc(table.Rows, func(a, b contest.Row) int { return int(*b.Elo*100) - int(*a.Elo*100) }) {
		t.Errorf("the ladder is %+v", table.Rows)
	}
	testenv.Eventually(t, "the replays to fit", func() bool {
		var size int64
		files, _ := os.ReadDir(filepath.Join(s.config.Dir, "ladder"))
		for _, f := range files {
			if info, err := f.Info(); err == nil {
				size += info.Size()
			}
		}
		return size > 0 && size <= 3000 && len(get[api.Games](s, "/games", "").Games) == len(files)
	})
	if a := s.api("GET", "/games/ladder-1/replay", "", ""); a.status != http.StatusNotFound {
		t.Errorf("the oldest replay: %d", a.status)
	}
	decode[Submission](s, s.api("POST", "/submissions/1/refuse?reason=copied", s.organiser, ""))
	testenv.Eventually(t, "its games to stop counting", func() bool { return games() == 0 })
}

func TestRestarts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	mapFile := filepath.Join(t.TempDir(), "own.json")
	deal, err := judge.NewDealer(s.config.Plan.Contest.Settings, 2)
	check(t, err)
	first, err := deal.Deal(0, 1)
	check(t, err)
	check(t, os.WriteFile(mapFile, first.Board.Map().JSON(), 0o644))
	s.config.Plan = planOf(t, judge.Options{Maps: []string{mapFile}, Rules: map[string]string{"tokens": "2"}})
	s.config.Deadlines = []string{"2099-01-01 12:00 UTC"}
	red := s.start().add("red", "")
	organiser := s.organiser
	s.enter(red, "x")
	wantError(t, s.tryStart(), "another gavel serve is using")
	check(t, s.roster.SetDeadline("", "2099-02-02 12:00 UTC", false))

	s.stop()
	s.start().stop()
	s.config.Deadlines = []string{"2099-01-01T13:00+01:00"} // The same time.
	s.start().stop()
	s.config.Plan = smallPlan(t, "3")
	wantError(t, s.tryStart(), "the rules: was 2 tokens, now 3 tokens")
	s.config.Keep = true
	arena := get[api.Arena](s.start(), "/arena", organiser)
	if arena.Settings.Maps[0].Name != "own" || !strings.Contains(arena.Sections[0].DeadlineText, "2 Feb 2099") || s.organiser != organiser {
		t.Errorf("after a restart the arena is %+v", arena)
	}

	s.stop()
	s.config.Keep, s.config.Change, s.config.Deadlines = false, true, []string{"main=2099-03-03 12:00 UTC"}
	if sub := s.start().checked(red, 1); !sub.Playing || !strings.Contains(sub.Log, "3 tokens") {
		t.Errorf("under new rules, the entry is %+v", sub)
	}
	if got := get[api.Me](s, "/me", red).Section.DeadlineText; !strings.Contains(got, "3 Mar 2099") {
		t.Errorf("the deadline is %s", got)
	}
}

func TestADeadlineInThePast(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	red := s.add("red", "")
	s.config.Deadlines = []string{"2001-01-01 12:00 UTC"}
	if a := s.start().upload(red, "bot", crasher); a.status != http.StatusConflict {
		t.Errorf("an upload: %d %s", a.status, a.body)
	}
	s.finished("main")
	s.stop()
	s.config.Deadlines = []string{"2099-01-01 12:00 UTC"}
	decode[Submission](s, s.start().upload(red, "bot", crasher))
	s.stop()
	s.config.Deadlines = []string{"2002-01-01 12:00 UTC"}
	wantError(t, s.tryStart(), "has taken 1 submission since")
}

func TestFuturesAreHiddenUntilTheGameEnds(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.config.Plan = planOf(t, judge.Options{Game: "punter", Maps: []string{"testdata/path.json"}, Rules: map[string]string{"extensions": "futures"}})
	red := s.start().add("red", "")
	s.submit(red, "bot", strings.Replace(passer, `"ready":true`, `"ready":true,"futures":[{"source":0,"target":2}]`, 1))
	s.finish("main")
	whole := s.api("GET", "/games/finale-1-0/replay", "", "").body
	if !strings.Contains(whole, `"futures":[{"source":0,"target":2}]`) {
		t.Fatalf("a finished game lacks the futures:\n%s", whole)
	}
	// Put the game back to where it was before its result, under either name.
	path := filepath.Join(s.config.Dir, "finales", "1-main", "games", "0.jsonl")
	check(t, os.Remove(path+".gz"))
	for _, name := range []string{path + ".part", path} {
		check(t, os.WriteFile(name, []byte(whole[:strings.Index(whole, `{"type":"result"`)]), 0o644))
		for _, page := range []string{"/games/finale-1-0", "/games/finale-1-0/replay", "/finales/1/games/0.jsonl.part", "/finales/1/contest.json"} {
			if a := s.send("GET", page, nil); a.status != http.StatusNotFound {
				t.Errorf("%s, with %s: %d", page, name, a.status)
			}
		}
	}
}

func TestLostTokensAreReplacedAndNoneIsStored(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	old := []string{s.add("red", ""), s.organiser}
	sessions := []session{s.signIn(old[0]), s.signIn(old[1])}
	var out strings.Builder
	check(t, s.roster.NewToken("RED", &out))
	check(t, s.roster.NewOrganiserToken(&out))
	fresh := strings.Fields(out.String())
	for i := range old {
		if s.api("GET", "/me", old[i], "").status != 401 || s.send("GET", "/submissions", nil, "Cookie", sessions[i].cookie).status != 401 {
			t.Errorf("token %d, or its session, outlives its replacement", i)
		}
	}
	if get[api.Me](s, "/me", fresh[0]).Name != "red" || !get[api.Me](s, "/me", fresh[1]).Organiser {
		t.Error("the new tokens are not red's and the organiser's")
	}
	secrets := slices.Concat(old, fresh, []string{strings.TrimPrefix(sessions[0].cookie, "gavel_session=")})
	check(t, filepath.WalkDir(s.config.Dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		if slices.ContainsFunc(secrets, func(secret string) bool { return bytes.Contains(data, []byte(secret)) }) {
			t.Errorf("%s holds a secret", path)
		}
		return err
	}))
}
