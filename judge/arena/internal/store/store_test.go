package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/judge/arena/internal/classlist"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, and should hold %q", err, part)
	}
}

func shown([]Admission) error { return nil }

func newStore(t *testing.T) *Store {
	s, err := Create(t.TempDir())
	must(t, err)
	t.Cleanup(func() { s.Close() })
	must(t, s.Claim())
	must(t, s.Admit([]classlist.Row{{Name: "red", Number: "1"}, {Name: "blue"}}, shown))
	return s
}

func submit(t *testing.T, s *Store, name string, status Status, at time.Time) error {
	path := filepath.Join(s.Scratch(), "upload")
	must(t, os.WriteFile(path, []byte("0123456789"), 0o600))
	_, err := s.Submit(Submission{Entrant: name, Received: at, Size: 10, Status: status}, path)
	return err
}

func ids(list []Submission, keep func(Submission) bool) (ids []int64) {
	for _, sub := range list {
		if keep == nil || keep(sub) {
			ids = append(ids, sub.ID)
		}
	}
	return ids
}

func TestMigrationsApplyWholeOrNotAtAll(t *testing.T) {
	s := newStore(t)
	next := append(slices.Clone(migrations), `ALTER TABLE entrants ADD COLUMN colour TEXT`)
	wantError(t, s.migrate(append(next, `NONSENSE`)), "syntax error")
	must(t, s.migrate(next))
	must(t, s.migrate(next))
	if n, err := one(s.db, scanInt, `SELECT count(*) FROM entrants WHERE colour IS NULL`); n != 2 {
		t.Errorf("%d entrants came through: %v", n, err)
	}
	_, err := Open(s.Dir)
	wantError(t, err, "install a newer gavel")
	must(t, exec(s.db, `PRAGMA application_id = 7`))
	_, err = Open(s.Dir)
	wantError(t, err, "another program's database")
}

func TestCreateKeepsOutOfOtherFolders(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, scratchDir), 0o755))
	_, err := Create(dir)
	wantError(t, err, "holds other files")
}

func TestAListIsAddedWholeOrNotAtAll(t *testing.T) {
	s := newStore(t)
	green := classlist.Row{Name: "green"}
	wantError(t, s.Admit([]classlist.Row{green}, func([]Admission) error { return errors.New("disk full") }), "disk full")
	wantError(t, s.Admit([]classlist.Row{green, {Name: "Red", Number: "2"}}, shown), `has the id "1"`)
	wantError(t, s.Admit([]classlist.Row{green, {Name: "gain (Bundled)"}}, shown), "for the bundled bots")
	must(t, s.Freeze(MainSection, time.Now(), false))
	wantError(t, s.Admit([]classlist.Row{green, {Name: "red", Section: "late"}}, shown), "frozen")
	if entrants, err := s.Entrants(); len(entrants) != 2 {
		t.Errorf("the entrants are %+v, %v", entrants, err)
	}
}

func TestTheFinaleWaitsForEveryCheck(t *testing.T) {
	s, now := newStore(t), time.Now()
	must(t, s.SetDeadline(Reschedule{Deadline: "+1h"}, now))
	main, err := s.Section(MainSection)
	must(t, err)
	for _, name := range []string{"red", "red", "red", "blue"} {
		must(t, submit(t, s, name, Waiting, main.Deadline.At.Add(-time.Millisecond)))
	}
	if err := submit(t, s, "blue", Waiting, main.Deadline.At); !errors.Is(err, ErrClosed) {
		t.Errorf("at the deadline: %v", err)
	}
	queue, err := s.Queue(now, 10)
	if want := []int64{3, 4, 2, 1}; err != nil || !slices.Equal(ids(queue, nil), want) {
		t.Fatalf("the queue is %v, not %v: %v", ids(queue, nil), want, err)
	}
	must(t, s.Freeze(MainSection, main.Deadline.At, true))
	begun := false
	for i, status := range []Status{Refused, Passed, Passed, Passed} {
		must(t, s.BeginFinale(main.ID, func(int64) int64 { begun = true; return 0 }))
		must(t, s.SetResult(queue[i].ID, status, "", ""))
	}
	if begun {
		t.Error("the finale began with a check to come")
	}
	must(t, s.BeginFinale(main.ID, func(int64) int64 { begun = true; return 0 }))
	if entries, err := s.Entries(main.ID); !begun || !slices.Equal(ids(entries, nil), []int64{4, 2}) {
		t.Errorf("begun is %v, with the entries %v: %v", begun, ids(entries, nil), err)
	}
	wantError(t, s.Refuse(2, "copied"), "finale has begun")
}

func TestASectionReopenedUnderOtherSettingsStartsAfresh(t *testing.T) {
	s, now := newStore(t), time.Now()
	main, err := s.Section(MainSection)
	must(t, err)
	must(t, submit(t, s, "red", Passed, now))
	replay := filepath.Join(s.Scratch(), "replay")
	must(t, os.WriteFile(replay, nil, 0o600))
	must(t, s.AddRound(main.ID, []Played{{Path: replay, Seats: []Seat{{Name: "red", Submission: 1}, {Name: "random"}}}}))
	want := func(when string, entries, games int) {
		t.Helper()
		passed, errEntries := s.Entries(main.ID)
		played, errGames := s.LadderGames(main.ID)
		files, errFiles := os.ReadDir(filepath.Join(s.Dir, ladderDir))
		must(t, errors.Join(errEntries, errGames, errFiles))
		if len(passed) != entries || len(played) != games || len(files) != games {
			t.Errorf("%s: %d entries, %d games and %d replays", when, len(passed), len(played), len(files))
		}
	}
	begin := func() {
		must(t, s.Freeze(MainSection, now, false))
		must(t, s.BeginFinale(main.ID, func(int64) int64 { return 0 }))
	}
	reopen := Reschedule{Deadline: "+1h", Reopen: true}

	begin()
	must(t, s.SetPlan(&Plan{}, true))
	want("in the finale", 1, 1)
	must(t, s.SetDeadline(reopen, now))
	want("reopened", 0, 0)

	must(t, s.SetResult(1, Passed, "", ""))
	begin()
	must(t, s.SetDeadline(reopen, now))
	want("reopened under the same settings", 1, 0)
}

func TestOldFilesMakeRoomButNeverTheOneThatPlays(t *testing.T) {
	s := newStore(t)
	for _, status := range []Status{Passed, Passed, Waiting, Refused, Refused, Refused} {
		must(t, submit(t, s, "red", status, time.Now()))
	}
	must(t, submit(t, s, "blue", Refused, time.Now()))
	must(t, s.TrimFiles("red", 25))
	list, err := s.Submissions("")
	must(t, err)
	kept := ids(list, func(sub Submission) bool { return sub.Kept })
	there := ids(list, func(sub Submission) bool { _, err := os.Stat(s.FilePath(sub.ID)); return err == nil })
	if want := []int64{7, 6, 5, 3, 2}; !slices.Equal(kept, want) || !slices.Equal(there, want) {
		t.Errorf("%v are kept and %v are there, not %v", kept, there, want)
	}
}

func TestSessionsEnd(t *testing.T) {
	s, now := newStore(t), time.Now()
	var token string
	must(t, s.NewToken("red", func(fresh string) error { token = fresh; return nil }))
	var cookies []string
	for range maxSessions + 1 {
		cookie, err := s.SignIn(token, now)
		must(t, err)
		cookies = append(cookies, cookie)
	}
	known := func(cookie string, at time.Time) bool {
		user, err := s.Session(cookie, at)
		must(t, err)
		return user.Known()
	}
	if known(cookies[0], now) || !known(cookies[1], now) || known(cookies[1], now.Add(SessionLife)) {
		t.Error("only the oldest session, and those past their life, should have ended")
	}
}

// An upload is timed once it has been let in, so another's commit must not hold that up.
func TestAnUploadIsLetInDuringAWrite(t *testing.T) {
	s := newStore(t)
	var token string
	must(t, s.NewToken("red", func(fresh string) error { token = fresh; return nil }))
	cookie, err := s.SignIn(token, time.Now())
	must(t, err)
	var reader conc.WaitGroup
	defer reader.Wait()
	must(t, s.write(func(querier) error {
		read := make(chan error, 1)
		reader.Go(func() {
			_, errToken := s.User(token)
			_, errCookie := s.Session(cookie, time.Now())
			_, errSection := s.Section(MainSection)
			read <- errors.Join(errToken, errCookie, errSection)
		})
		select {
		case err := <-read:
			return err
		case <-time.After(time.Minute):
			return errors.New("the reads wait for the write")
		}
	}))
}

func TestStaleUploadsWaitForEveryonesLatest(t *testing.T) {
	s, now := newStore(t), time.Now()
	for _, name := range []string{"red", "red", "red", "blue"} {
		must(t, submit(t, s, name, Waiting, now))
	}
	for _, want := range []int64{3, 4, 2, 1} {
		next, err := s.Queue(now, 1)
		if must(t, err); next[0].ID != want {
			t.Fatalf("submission %d is checked before %d", next[0].ID, want)
		}
		must(t, s.SetResult(want, Passed, "", ""))
	}
}
