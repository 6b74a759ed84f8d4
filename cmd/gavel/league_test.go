package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/contest"
)

// gamesOf returns how many games of the league in dir a bot has finished.
func gamesOf(dir, name string) int {
	folder, err := contest.Open(dir)
	if err != nil {
		return 0
	}
	s, err := folder.Standings()
	for at := 0; err == nil && at < len(s.Rows); at++ {
		if s.Rows[at].Name == name {
			return s.Rows[at].Games
		}
	}
	return 0
}

func TestALeagueOnWorkersTakesABotFromAnotherTerminalAndEndsAtCtrlC(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	dir := r.path("league")
	running := r.start(nil, "league", dir, "random", "greedy", "--tokens", "2", "--turn-ms", "20000", "--jobs", "0", "--listen", "127.0.0.1:0")
	r.worker(running.url(), "far")
	testenv.Eventually(t, "the first games", func() bool { return gamesOf(dir, "greedy") >= 2 })
	r.start(nil, "league", dir).fails(exitBadInput, "another gavel is playing")
	if out := gavel(t, r.path(), "league", dir, "gain"); !strings.Contains(out, "gain") {
		t.Errorf("adding prints:\n%s", out)
	}
	testenv.Eventually(t, "the newcomer's games", func() bool { return gamesOf(dir, "gain") >= 2 })
	running.signal(syscall.SIGINT)
	if status := running.status(); status != exitInterrupted || !strings.Contains(running.stdout.String(), "gain") {
		t.Errorf("it exits with %d, and prints:\n%s%s", status, &running.stdout, &running.stderr)
	}
	gavel(t, r.path(), "standings", dir, "--verify")
}

func TestAKilledLeagueKeepsEveryFinishedGame(t *testing.T) {
	t.Parallel()
	for _, keep := range []string{"all", "none"} {
		r := newRig(t)
		dir, seen := r.path("league"), 0
		for range 3 {
			running := r.start(nil, "league", dir, "random", "greedy", "--tokens", "2", "--turn-ms", "20000", "--keep", keep)
			before := seen
			testenv.Eventually(t, "more games", func() bool { seen = gamesOf(dir, "random"); return seen > before+2 })
			running.signal(syscall.SIGKILL)
			running.status()
			if now := gamesOf(dir, "random"); now < seen {
				t.Fatalf("with --keep %s, %d games are left of %d", keep, now, seen)
			}
		}
		seen = gamesOf(dir, "random")
		if out := gavel(t, r.path(), "league", dir, "--games", "3", "--json"); !strings.Contains(out, fmt.Sprintf(`{"games":%d,`, seen+3)) {
			t.Errorf("after %d games, 3 more give %s", seen, out)
		}
		gavel(t, r.path(), "standings", dir, "--verify")
		if files, _ := os.ReadDir(r.path("league", "games")); keep == "none" && len(files) > 0 {
			t.Errorf("it kept %v", files)
		}
	}
}
