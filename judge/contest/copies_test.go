package contest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
)

// withCopies returns a contest, not yet played, of a folder bot and a binary.
func withCopies(t *testing.T) *Folder {
	home := t.TempDir()
	script(t, home+"/red/bin/play")
	check(t, errors.Join(
		os.WriteFile(home+"/red/bot", []byte("#!/bin/sh\nexec bin/play\n"), 0o755),
		os.WriteFile(home+"/red/book", []byte("e4"), 0o644),
		os.WriteFile(home+"/mute", must(os.ReadFile(testenv.Program(t, "true"))), 0o755)))
	return create(t, Spec{Games: 2, Entrants: must(bot.ParseAll([]string{home + "/red", home + "/mute"}, ".", "voronoi"))})
}

func dropRunBits(t *testing.T, dir string) {
	check(t, filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		return os.Chmod(path, 0o644)
	}))
}

func TestResumeRestoresStoredBots(t *testing.T) {
	for _, hasLayouts := range []bool{true, false} {
		f := withCopies(t)
		red, later := f.Spec.Entrants[0].Path, time.Now().Add(time.Minute)
		if !hasLayouts {
			check(t, os.Remove(f.path(botsDir, layoutsFile)))
		}
		check(t, errors.Join(os.WriteFile(red+"/.DS_Store", nil, 0o644), os.WriteFile(red+"/out", []byte("mine"), 0o644), os.Chtimes(red+"/out", later, later)))
		dropRunBits(t, f.Dir)
		f = must(Open(f.Dir))
		check(t, f.Run(t.Context(), Options{Jobs: 1}))
		for _, b := range f.Spec.Entrants {
			if must(b.Hash()) != b.SHA256 || must(os.Stat(b.Path)).Mode()&0o100 == 0 {
				t.Errorf("%s is not as it entered", b.Name)
			}
		}
		kept := must(filepath.Glob(f.path(supersededDir, "*", "out")))
		if best := must(f.Standings()).Rows[0]; best.Wins != 2 || best.Faults != 0 || len(kept) != 1 {
			t.Errorf("the first row is %+v, and it kept %v", best, kept)
		}
		dropRunBits(t, f.Dir)
		check(t, errors.Join(os.WriteFile(f.path(gamesDir, ".DS_Store"), nil, 0o644), os.WriteFile(red+"/moves.txt", nil, 0o644)))
		wantAuditOK(t, f)
	}
}

func TestResumeRestoresALinkThatAnArchiverFollowed(t *testing.T) {
	home := t.TempDir()
	play := script(t, home+"/red/play")
	check(t, os.Symlink("play", home+"/red/bot"))
	f := create(t, Spec{Games: 2, Entrants: testbot.Bundled(t, "voronoi", home+"/red", "random")})
	link := f.Spec.Entrants[0].Path + "/bot"
	check(t, errors.Join(os.Remove(link), os.WriteFile(link, must(os.ReadFile(play)), 0o644)))
	check(t, must(Open(f.Dir)).Run(t.Context(), Options{Jobs: 1}))
	if must(os.Readlink(link)) != "play" {
		t.Error("the link leads elsewhere")
	}
}

func TestAuditFailsAStoredBotThatDidNotPlay(t *testing.T) {
	f := withCopies(t)
	check(t, f.Run(t.Context(), Options{Jobs: 1}))
	for file, want := range map[string]string{"0-red/red/book": "copy of red", "0-red/red/bot.py": "bot.py has been added", "1-mute/mute": "copy of mute"} {
		f := copyOf(t, f.Dir)
		check(t, os.WriteFile(f.path(botsDir, file), []byte("other"), 0o644))
		if a := must(f.Audit(t.Context())); a.OK || !strings.Contains(fmt.Sprint(a.Altered), want) {
			t.Errorf("%s: %+v", file, a)
		}
	}
	edit(t, f.path(botsDir, "0-red/red/book"), "e4", "d4")
	check(t, os.Remove(f.ReplayPath(1)))
	notices := ""
	check(t, must(Open(f.Dir)).Run(t.Context(), Options{Jobs: 1, Notice: func(s string) { notices += s }}))
	if !strings.Contains(notices, "differs from what red entered") {
		t.Errorf("it says %q", notices)
	}
}

func TestAProjectThatHasMovedResumesWithTheSameBots(t *testing.T) {
	top := t.TempDir()
	old, moved := top+"/old/project", top+"/renamed"
	script(t, old+"/bots/red.sh")
	script(t, old+"/bots/blue.sh")
	bots := must(bot.ParseAll([]string{"bots/red.sh", "a=sh bots/blue.sh", "b=sh " + old + "/bots/blue.sh"}, old, "voronoi"))
	must(Create(old+"/gavel-out/c", Spec{Games: 2, Entrants: bots, Settings: small()}))
	check(t, os.Rename(old, moved))
	run := func() error { return must(Open(moved+"/gavel-out/c")).Run(t.Context(), Options{Jobs: 1}) }

	edit(t, moved+"/bots/red.sh", "exec", "true; exec")
	wantError(t, run(), "entrant red: "+old)
	check(t, os.Chmod(script(t, moved+"/bots/red.sh"), 0o644))
	wantError(t, run(), "chmod +x")
	check(t, os.Chmod(moved+"/bots/red.sh", 0o755))
	check(t, run())
	for _, r := range must(must(Open(moved + "/gavel-out/c")).Standings()).Rows {
		if r.Games != 4 || r.Faults != 0 {
			t.Errorf("%+v", r)
		}
	}
}

func TestAReplayWithMoreAfterItsResultIsSetAside(t *testing.T) {
	f := played(t, Spec{Entrants: field(2), Games: 2})
	whole := string(must(os.ReadFile(f.ReplayPath(1))))
	for _, more := range []string{"checked by hand\n", whole[strings.LastIndex(whole, "{"):]} {
		check(t, errors.Join(os.RemoveAll(f.path(supersededDir)), os.WriteFile(f.ReplayPath(1), []byte(whole+more), 0o644)))
		check(t, f.Run(t.Context(), Options{Jobs: 1}))
		if aside := must(filepath.Glob(f.path(supersededDir, "*"))); len(aside) != 1 || string(must(os.ReadFile(aside[0]))) != whole+more {
			t.Errorf("it set aside %v", aside)
		}
		wantAuditOK(t, f)
	}
}

func TestResumeSaysHowAnEditedPlanDiffers(t *testing.T) {
	original := played(t, Spec{Entrants: field(3), Games: 4})
	check(t, os.Remove(original.ReplayPath(2)))
	for want, change := range map[string][2]string{
		"its seed is":                  {`"seed": 0`, `"seed": 1`},
		`the plan's are {"turn_ms":5,`: {`"turn_ms": 20000`, `"turn_ms": 5`},
		`the plan has {"tokens":3}`:    {`"tokens": 2`, `"tokens": 3`},
		"its map is not":               {`"generator": "random:n=16`, `"generator": "random:n=17`},
		"is not e9":                    {`"name": "e2"`, `"name": "e9"`},
		"another hash":                 {`"sha256": "`, `"sha256": "0`},
		`the "args" of entrant e0`:     {"\"random\"\n", "\"gain\"\n"},
		"plans 6 games, but game 11":   {`"games": 4`, `"games": 2`},
	} {
		f := copyOf(t, original.Dir)
		edit(t, f.path(specFile), change[0], change[1])
		err := must(Open(f.Dir)).Run(t.Context(), Options{Jobs: 1})
		if wantError(t, err, want); !badinput.Is(err) || paths.Exists(f.ReplayPath(2)) || len(files(f)) != 11 {
			t.Errorf("%s: the games have changed", want)
		}
	}
}

func TestResumeDeletesNoGameForAnEditedTest(t *testing.T) {
	f := copyOf(t, "../../testdata/match-1-repeats")
	edit(t, f.path(specFile), `"alpha": 0.05`, `"alpha": 0.4`)
	wantError(t, must(Open(f.Dir)).Run(t.Context(), Options{Jobs: 1}), `the "sprt" in`)
}

// No guess would find that this bot's tool was runnable, and its book was not.
func TestTheSampleOfLayoutsOpensWithoutItsRunBits(t *testing.T) {
	f := copyOf(t, "../../testdata/contest-1-layouts")
	dropRunBits(t, f.Dir)
	wantAuditOK(t, f)
	check(t, os.Remove(f.path(botsDir, layoutsFile)))
	if must(f.Audit(t.Context())).OK {
		t.Error("it passes without its layouts too")
	}
}
