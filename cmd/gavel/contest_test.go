package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

func finishedGames(dir string) []string {
	plain, _ := filepath.Glob(filepath.Join(dir, "games", "*.jsonl"))
	packed, _ := filepath.Glob(filepath.Join(dir, "games", "*.gz"))
	return append(plain, packed...)
}

func TestAContestKilledTwentyTimesEndsAsAnUnbrokenOne(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"--games 60", "--games 120 --format swiss --compress"} {
		t.Run(flags, func(t *testing.T) {
			dir, dice := t.TempDir(), rand.New(rand.NewPCG(1, 1))
			args := strings.Fields("contest random greedy gain --seed 3 --turn-ms 20000 --setup-ms 20000 --json " + flags)
			want := gavel(t, dir, append(args, "--out", "whole")...)
			args = append(args, "--out", "broken")
			kept, cut := map[string][]byte{}, 0
			for kill := range 20 {
				cmd := gavelCommand(dir, args...)
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				// Every fourth kill may land before the first game.
				if kill%4 != 0 {
					testenv.Eventually(t, "a game", func() bool { return len(finishedGames(dir+"/broken")) >= min(len(kept)+1, 180) })
				}
				time.Sleep(time.Duration(dice.IntN(8000)) * time.Microsecond)
				_ = cmd.Process.Kill() // It may have finished.
				if cmd.Wait() != nil {
					cut++
				}
				if _, err := os.Stat(dir + "/broken/contest.json"); err == nil {
					args = []string{"contest", "--resume", "broken", "--json"}
				}
				for _, path := range finishedGames(dir + "/broken") {
					if kept[path] == nil {
						kept[path], _ = os.ReadFile(path)
					}
				}
			}
			if got := gavel(t, dir, args...); got != want || cut < 5 {
				t.Errorf("after %d kills:\n%s\nunbroken:\n%s", cut, got, want)
			}
			t.Logf("%d kills landed, with %d games finished by the last", cut, len(kept))
			for path, before := range kept {
				if now, _ := os.ReadFile(path); !bytes.Equal(now, before) {
					t.Errorf("%s has changed", path)
				}
			}
			gavel(t, dir, "standings", "broken", "--verify")
		})
	}
}

func TestCtrlCEndsAContestInMidTurnAndKeepsItsGames(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pids := filepath.Join(dir, "pids")
	cmd := gavelCommand(dir, "contest", "random", "greedy", "stuck=testbot turn:pid="+pids+" turn:hang", "--turn-ms", "600000", "--jobs", "1", "--out", "c")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the turn that never ends", func() bool { return len(testenv.PIDs(pids)) > 0 })
	_ = cmd.Process.Signal(os.Interrupt) // Wait says how it went.
	began := time.Now()
	status := statusOf(cmd.Wait())
	t.Logf("it stopped in %v", time.Since(began))
	left, _ := os.ReadDir(filepath.Join(dir, "c", "games"))
	if status != exitInterrupted || len(left) != 2 || !strings.Contains(stderr.String(), "Kept 2 finished games. Go on with: gavel contest --resume c") {
		t.Errorf("status %d, %d files: %s", status, len(left), &stderr)
	}
	if slices.ContainsFunc(testenv.PIDs(pids), testenv.Alive) {
		t.Error("the bot lives on")
	}
}

// Bots that share a core lose turns that they have earned.
func TestByDefaultAContestPlaysOneGameACore(t *testing.T) {
	t.Parallel()
	for cores, want := range map[string]int{"1": 1, "3": 3} {
		dir := t.TempDir()
		cmd := gavelCommand(dir, "contest", "random", "counted=testbot start:pid="+dir+"/pids", "--turn-ms", "20000", "--setup-ms", "20000")
		cmd.Env = append(os.Environ(), "GOMAXPROCS="+cores)
		out, err := cmd.CombinedOutput()
		// Each job starts a reusable bot once.
		if jobs := len(testenv.PIDs(dir + "/pids")); err != nil || jobs != want || bytes.Contains(out, []byte("warning")) {
			t.Errorf("%s cores ran %d jobs: %v\n%s", cores, jobs, err, out)
		}
	}
}

func TestNamesInAStrangersFolderStayText(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	gavel(t, dir, "match", "EVIL=testbot turn0:exit=1", "gain", "--games", "2", "--out", "m")
	for _, path := range append(finishedGames(dir+"/m"), dir+"/m/contest.json") {
		data, _ := os.ReadFile(path)
		if err := os.WriteFile(path, bytes.ReplaceAll(data, []byte("EVIL"), []byte(`\u001b[2J`)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, flag := range []string{"--", "--csv", "--entrant=gain", "--entrant=\x1b[2J", "--verify"} {
		if out, _ := gavelCommand(dir, "standings", "m", flag).CombinedOutput(); bytes.Contains(out, []byte("\x1b")) || flag == "--" && !bytes.Contains(out, []byte(`\x1b[2J`)) {
			t.Errorf("%q prints %q", flag, out)
		}
	}
}

func TestTheCrossTableOfSixtyFitsThePage(t *testing.T) {
	var spec contest.Spec
	var outcomes []contest.Outcome
	for a := range 60 {
		spec.Entrants = append(spec.Entrants, bot.Bot{Name: fmt.Sprintf("%d, a team with a long name", a)})
		for b := range a {
			outcomes = append(outcomes, contest.Outcome{
				Fixture: contest.Fixture{Entrants: []int{a, b}}, Result: &replay.Result{Scores: []int64{1, 0}, Faults: []int{0, 0}},
			})
		}
	}
	s := contest.Tabulate(&spec, outcomes)
	for width, whole := range map[int]bool{80: true, 100: true, 60: false} {
		table := crossTable(s, width)
		for _, line := range strings.Split(table, "\n")[2:] {
			if uniseg.StringWidth(line) > width {
				t.Fatalf("this is wider than %d: %s", width, line)
			}
		}
		if strings.HasSuffix(table, "000000000\\\n") != whole || strings.Contains(table, "Only the first") == whole || !strings.Contains(table, "0\\********") {
			t.Errorf("at %d columns:\n%s", width, table)
		}
	}
}

func TestProgressBar(t *testing.T) {
	b := &progressBar{folder: &contest.Folder{}, before: 100}
	share, words := b.describe(contest.Progress{Done: 300, Planned: 1200}, 20*time.Second)
	if got := barLine(share, words, 44); got != "[###..........] 300/1,200 games, 1m30s left" {
		t.Errorf("the bar is %q", got)
	}
	if got := barLine(share, words, 10); got != "300/1,200" {
		t.Errorf("the narrow bar is %q", got)
	}
	b.limit = time.Minute
	if _, words := b.describe(contest.Progress{Done: 300, Planned: 1200}, 20*time.Second); !strings.HasSuffix(words, ", 40s left") {
		t.Errorf("with --time it says %q", words)
	}
}
