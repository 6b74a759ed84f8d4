package contest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/replay"
)

func copyOf(t testing.TB, dir string) *Folder {
	copied := filepath.Join(t.TempDir(), "copy")
	check(t, os.CopyFS(copied, os.DirFS(dir)))
	return must(Open(copied))
}

func TestAuditNamesWhatIsWrong(t *testing.T) {
	original := played(t, Spec{Entrants: field(3), Games: 4})
	digest := wantAuditOK(t, original).Digest
	in := func(index int, old, with string) func(*Folder) {
		return func(f *Folder) { edit(t, f.ReplayPath(index), old, with) }
	}
	for want, spoil := range map[string]func(*Folder){
		"Missing:[[2 3] [11 11]]": func(f *Folder) {
			check(t, errors.Join(os.Remove(f.ReplayPath(2)), os.Remove(f.ReplayPath(3)), os.Remove(f.ReplayPath(11))))
		},
		"games/12.jsonl]":           func(f *Folder) { check(t, os.Link(f.ReplayPath(0), f.gamePath(12, false))) },
		"games/01.jsonl]":           func(f *Folder) { check(t, os.Link(f.ReplayPath(1), f.path(gamesDir, "01.jsonl"))) },
		"it is game 0, not game 6":  func(f *Folder) { check(t, os.Rename(f.ReplayPath(0), f.ReplayPath(6))) },
		"cut off":                   func(f *Folder) { check(t, os.Truncate(f.ReplayPath(4), must(os.Stat(f.ReplayPath(4))).Size()-9)) },
		"but the moves give":        in(4, `"scores":[`, `"scores":[1`),
		"its seed is":               in(4, `"seed":`, `"seed":1`),
		"its map is not":            in(4, `"distance":`, `"distance":1`),
		"its rules are not":         in(4, `"tokens":2`, `"tokens":3`),
		"its limits are":            in(4, `"turn_ms":`, `"turn_ms":9`),
		"another hash":              in(4, `"sha256":"`, `"sha256":"0`),
		"seat 0 is not e0":          in(0, `"name":"e0"`, `"name":"e2"`),
		"unofficial":                in(4, `"format":1`, `"format":1,"unofficial":true`),
		"the rating of e":           func(f *Folder) { edit(t, f.path(standingsFile), `"elo_high": `, `"elo_high": 1`) },
		"Unfinished:true":           func(f *Folder) { check(t, errors.Join(os.Remove(f.ReplayPath(11)), os.Remove(f.path(standingsFile)))) },
		"row 1 is not what the rep": func(f *Folder) { edit(t, f.path(standingsFile), `"points": `, `"points": 1`) },
	} {
		f := copyOf(t, original.Dir)
		spoil(f)
		if a := must(f.Audit(t.Context())); a.OK || !strings.Contains(fmt.Sprintf("%+v", a), want) {
			t.Errorf("want %q, got %+v", want, a)
		}
	}
	f := copyOf(t, original.Dir)
	edit(t, f.ReplayPath(4), `"ms":`, `"log":"legal, but new","ms":`)
	if wantAuditOK(t, f).Digest == digest {
		t.Error("the digest misses a change")
	}
}

func TestAuditAndStandingsAgreeOnAPackedReplayWithoutItsChecksum(t *testing.T) {
	f := played(t, Spec{Entrants: field(2), Games: 2, Compress: true})
	check(t, os.Truncate(f.ReplayPath(1), must(os.Stat(f.ReplayPath(1))).Size()-5))
	if a, s := must(f.Audit(t.Context())), must(f.Standings()); a.OK || a.Verified != 1 || s.Torn != 1 {
		t.Errorf("the audit is %+v, and %d are torn", a, s.Torn)
	}
}

func TestAuditOfAContestThatRanOutOfTime(t *testing.T) {
	f := create(t, Spec{Entrants: field(3), Games: 100_000})
	const limit = 2 * time.Second
	check(t, f.Run(t.Context(), Options{Jobs: 1, Time: limit, Progress: func(p Progress) {
		if p.Done == 5 {
			time.Sleep(limit)
		}
	}}))
	a := wantAuditOK(t, f)
	if !a.StoppedEarly || a.Verified == 0 || a.Verified > 6 {
		t.Fatalf("%+v", a)
	}
	check(t, os.Remove(f.ReplayPath(a.Verified-1)))
	if a := must(f.Audit(t.Context())); a.OK || len(a.Missing) != 1 {
		t.Errorf("%+v", a)
	}
}

func TestAWorkerMayConfineButNotFree(t *testing.T) {
	f := played(t, Spec{Entrants: field(2), Games: 2})
	g, r := must(f.Game(f.Fixture(0))), must(replay.ReadFile(f.ReplayPath(0)))
	r.Header.Limits.Sandbox, r.Header.Limits.Memory = true, 1<<30
	wantError(t, Verify(g, r), "its limits")
	r.Header.Worker = "w"
	check(t, Verify(g, r))
	g.Limits, r.Header.Limits = r.Header.Limits, g.Limits
	wantError(t, Verify(g, r), "its limits")
}

func TestAnotherGamesReplayIsNeitherCountedNorOverwritten(t *testing.T) {
	f := played(t, Spec{Entrants: field(2), Games: 2})
	check(t, os.Rename(f.ReplayPath(0), f.ReplayPath(1)))
	_, err := f.Standings()
	wantError(t, err, "1.jsonl is not this contest's game 1")
	wantError(t, f.Run(t.Context(), Options{Jobs: 1}), "1.jsonl is not this contest's game 1")
}

func TestSamplesOfFormat1OpenAndVerify(t *testing.T) {
	for name, games := range map[string]int{"contest-1": 10, "match-1": 6} {
		if a := wantAuditOK(t, must(Open("../../testdata/"+name))); a.Verified != games {
			t.Errorf("%s has %d games", name, a.Verified)
		}
	}
}

func TestABadContestFileIsNamed(t *testing.T) {
	for want, change := range map[string][2]string{
		"install a newer gavel": {`"format": 1`, `"format": 3`},
		"wrong type":            {`"players": 2`, `"players": "2"`},
		"name no game":          {`"game": "voronoi"`, `"game": ""`},
		"--games must be":       {`"games": 4`, `"games": 9223372036854775807`},
		"must be at least 1":    {`"turn_ms": `, `"turn_ms": -`},
		"valid sha256":          {`"sha256": "`, `"sha256": "../`},
		"outside the folder":    {`"kind": "bundled"`, `"kind": "file", "path": "../x"`},
		"line ":                 {`"entrants": [`, `"entrants": [,`},
	} {
		f := copyOf(t, "../../testdata/contest-1")
		edit(t, f.path(specFile), change[0], change[1])
		_, err := Open(f.Dir)
		wantError(t, err, want)
		wantError(t, err, specFile)
	}
	f := copyOf(t, "../../testdata/contest-1")
	edit(t, must(filepath.Glob(f.path(mapsDir, "*")))[0], `"distance":`, `"distance":1`)
	_, err := Open(f.Dir)
	wantError(t, err, "has been altered")
}

func FuzzOpen(f *testing.F) {
	var dirs []string
	for i, name := range []string{"contest-1", "match-1"} {
		dirs = append(dirs, copyOf(f, "../../testdata/"+name).Dir)
		f.Add(i == 1, must(os.ReadFile(filepath.Join(dirs[i], specFile))))
	}
	f.Fuzz(func(t *testing.T, isMatch bool, spec []byte) {
		dir := dirs[0]
		if isMatch {
			dir = dirs[1]
		}
		check(t, os.WriteFile(filepath.Join(dir, specFile), spec, 0o644))
		folder, err := Open(dir)
		if err != nil {
			return
		}
		if s, err := folder.Standings(); err == nil && (s.Games > folder.Planned() || len(s.Rows) != len(folder.Spec.Entrants)) {
			t.Errorf("%d games of %d", s.Games, folder.Planned())
		}
		folder.Fixture(folder.Planned() - 1)
		_, _ = folder.Report()
		_, _ = folder.Review(folder.Spec.Entrants[0].Name)
		_, _ = folder.Audit(t.Context())
	})
}
