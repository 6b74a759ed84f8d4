package contest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
)

func TestResumePlaysTornGamesAgainAndNoOthers(t *testing.T) {
	for _, spec := range []Spec{{}, {Compress: true}, {Kind: Swiss}} {
		spec.Entrants, spec.Games = field(4), 6
		f := played(t, spec)
		want, before := must(f.Standings()), files(f)
		for index, tear := range map[int]func([]byte) []byte{
			1: func([]byte) []byte { return nil },
			2: func(data []byte) []byte { return data[:len(data)-9] },
			5: func(data []byte) []byte { clear(data[len(data)/2:]); return data },
			6: func(data []byte) []byte { clear(data[128:384]); return data },
		} {
			check(t, os.WriteFile(f.ReplayPath(index), tear(must(os.ReadFile(f.ReplayPath(index)))), 0o644))
			delete(before, filepath.Base(f.ReplayPath(index)))
		}
		check(t, os.WriteFile(f.partPath(7), []byte("{"), 0o644))
		if s := must(must(Open(f.Dir)).Standings()); s.Torn < 2 || s.Games >= want.Games {
			t.Errorf("%d games count, and %d are torn", s.Games, s.Torn)
		}
		replayed := -1
		var final *Standings
		check(t, must(Open(f.Dir)).Run(t.Context(), Options{Jobs: 2, Progress: func(Progress) { replayed++ }, Finished: func(s *Standings) { final = s }}))
		after := files(f)
		for name, content := range before {
			if after[name] != content {
				t.Errorf("%s has changed", name)
			}
		}
		if diff := cmp.Diff(want, must(f.Standings())) + cmp.Diff(want, final); diff != "" || replayed != 4 || len(after) != f.Planned() {
			t.Errorf("it played %d and left %d files: %s", replayed, len(after), diff)
		}
		wantAuditOK(t, f)
	}
}

func TestEveryGameOfALongContestWithGapsIsReadOnce(t *testing.T) {
	f := create(t, Spec{Entrants: field(34), Games: 2})
	check(t, f.Run(t.Context(), Options{Remote: &fakeQueue{room: 4, play: byPosition}}))
	check(t, errors.Join(os.Remove(f.ReplayPath(3)), os.Truncate(f.ReplayPath(gamesAhead), 0), os.Remove(f.ReplayPath(gamesAhead+1))))
	if s := must(f.Standings()); f.Planned() < gamesAhead+3 || s.Games != f.Planned()-3 || s.Torn != 1 {
		t.Errorf("%d of %d games count, and %d are torn", s.Games, f.Planned(), s.Torn)
	}
}

func TestSwissSetsAsideGamesThatWereSeatedFromALostResult(t *testing.T) {
	f := create(t, Spec{Kind: Swiss, Entrants: field(8), Games: 6})
	check(t, f.Run(t.Context(), Options{Remote: &fakeQueue{room: 2, play: byPosition}}))
	check(t, errors.Join(os.Truncate(f.ReplayPath(0), 0), os.Truncate(f.ReplayPath(1), 0)))
	upset := &fakeQueue{room: 2, play: func(_ context.Context, fx Fixture) ([]int64, error) {
		return []int64{int64(100 - fx.Entrants[0]), int64(100 - fx.Entrants[1])}, nil
	}}
	check(t, must(Open(f.Dir)).Run(t.Context(), Options{Remote: upset}))
	if aside, _ := os.ReadDir(f.path(supersededDir)); len(aside) == 0 || must(must(Open(f.Dir)).Standings()).Games != f.Planned() {
		t.Errorf("%d games were set aside", len(aside))
	}
}

func TestAFolderTakesOneRunAndOneContest(t *testing.T) {
	f := create(t, Spec{Entrants: field(2), Games: 2})
	check(t, f.Run(t.Context(), Options{Jobs: 1, Progress: func(p Progress) {
		if p.Done == 1 {
			wantError(t, must(Open(f.Dir)).Run(t.Context(), Options{Jobs: 1}), "another gavel is playing")
		}
	}}))
	_, err := Create(f.Dir, f.Spec)
	wantError(t, err, "--resume")

	// Without contest.json it is what a killed Create leaves, unless it has games.
	check(t, errors.Join(os.Remove(f.path(specFile)), os.Remove(f.path(standingsFile))))
	_, err = Create(f.Dir, f.Spec)
	wantError(t, err, "is not empty")
	check(t, errors.Join(os.Remove(f.ReplayPath(0)), os.Remove(f.ReplayPath(1))))
	_, err = Create(f.Dir, f.Spec)
	check(t, err)
}

func script(t *testing.T, path string) string {
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte("#!/bin/sh\nexec "+testbot.Spec(t)+"\n"), 0o755))
	return path
}

func TestBinariesAndFoldersAreCopiedAndMoveWithTheContest(t *testing.T) {
	home := t.TempDir()
	binary := filepath.Join(home, "mute")
	check(t, os.WriteFile(binary, must(os.ReadFile(testenv.Program(t, "true"))), 0o755))
	bots := must(bot.ParseAll([]string{binary, filepath.Dir(script(t, home+"/red/bot"))}, ".", "voronoi"))
	bots[1].Name = "../../red"
	f, moved := create(t, Spec{Games: 2, Entrants: bots}), filepath.Join(t.TempDir(), "moved")
	check(t, errors.Join(os.RemoveAll(home), os.Rename(f.Dir, moved)))
	f = must(Open(moved))
	check(t, f.Run(t.Context(), Options{Jobs: 1}))
	if best := must(f.Standings()).Rows[0]; best.Name != "../../red" || best.Wins != 2 || best.Faults != 0 || !paths.Exists(f.path("bots/1-red/red/bot")) {
		t.Errorf("the first row is %+v", best)
	}
	check(t, os.RemoveAll(f.path(botsDir)))
	wantAuditOK(t, f)
}

func TestAScriptThatChangesIsRefused(t *testing.T) {
	path := script(t, t.TempDir()+"/red.sh")
	f := create(t, Spec{Games: 6, Entrants: testbot.Bundled(t, "voronoi", path, "random")})
	err := f.Run(t.Context(), Options{Jobs: 1, Progress: func(p Progress) {
		if p.Done == 2 {
			edit(t, path, "exec", "true; exec")
		}
	}})
	wantError(t, err, "entrant red has changed")
	if err := f.Run(t.Context(), Options{Jobs: 1}); !badinput.Is(err) || len(files(f)) != 2 {
		t.Errorf("resuming gives %v, with %d games", err, len(files(f)))
	}
	script(t, path)
	check(t, f.Run(t.Context(), Options{Jobs: 1}))
}

func TestReplaysMayBePackedAfterwards(t *testing.T) {
	f := played(t, Spec{Kind: Match, Entrants: field(2), Games: 4})
	standings, report := must(f.Standings()), must(f.Report())
	check(t, exec.Command(testenv.Program(t, "gzip"), f.ReplayPath(0), f.ReplayPath(3)).Run())
	if diff := cmp.Diff(standings, must(f.Standings())) + cmp.Diff(report, must(f.Report()), anyPath); diff != "" || !strings.HasSuffix(f.ReplayPath(3), ".gz") {
		t.Error(diff)
	}
	wantAuditOK(t, f)
}
