package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/replay"
)

// withCards puts the game in the rig's folder, and a bot ./callN for each call.
func (r *rig) withCards(calls ...string) {
	err := os.CopyFS(r.path("cards"), os.DirFS("../../testdata/cards"))
	script, _ := os.ReadFile(r.path("cards", "caller.sh"))
	for i := 0; i < len(calls) && err == nil; i++ {
		err = os.WriteFile(r.path("call"+calls[i]), bytes.ReplaceAll(script, []byte("CALL"), []byte(calls[i])), 0o755)
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

var cardsFlags = []string{"--game", "cards", "--turn-ms", "60000", "--setup-ms", "60000"}

func TestAnArenaAndTwoWorkersPlayAGameWithItsOwnReferee(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.withCards("1", "2")
	tokens := addClass(t, r.dir, 2)
	a := startArena(t, r.dir, slices.Concat(cardsFlags, []string{
		"--set", "probe=" + r.path("call1"), "--games", "40", "--listen", "127.0.0.1:0", "--token", r.token, "--jobs", "0",
	})...)
	if err := os.RemoveAll(r.path("cards")); err != nil {
		t.Fatal(err)
	}
	var workers []*node
	for _, name := range []string{"one", "two"} {
		workers = append(workers, r.start(nil, "worker", "--nats", a.logged(`--nats (\S+)`), "--name", name, "--jobs", "1", "--once", "--cache", name))
		workers[len(workers)-1].says("is connected")
	}
	for i, bot := range []string{"./call2", "./call1"} {
		gavel(t, r.dir, "submit", bot, "--to", a.url, "--token", tokens[i])
	}
	gavel(t, r.dir, "entrant", "freeze", "--data", "data")
	testenv.Eventually(t, "the finale", func() bool { return askArena[arenaStandings](a, "/standings", tokens[0]).Section.Stage == "finished" })
	for _, w := range workers {
		w.result()
		w.says("joined")
	}
	finale := filepath.Join("data", "finales", "1-main")
	table := gavel(t, r.dir, "standings", finale, "--verify", "--game", filepath.Join(finale, "game"), "--sandbox") + gavel(t, r.dir, "standings", finale)
	if !regexp.MustCompile(`(?s)team-001.*team-000`).MatchString(table) {
		t.Errorf("the lower call should win:\n%s", table)
	}
	game, err := replay.ReadFile(r.path(finale, "games", "0.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	if seen, told := game.Result.Stats["probe_seen"]; game.Header.Worker == "" || !strings.Contains(string(game.Header.Rules), "call1") || !told || seen != 0 {
		t.Errorf("a worker's confined referee did not play it: %+v %+v", game.Header, game.Result)
	}
}

func TestARefereeThatFailsOnAWorkerIsExitOne(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.withCards("13")
	far := r.start(nil, slices.Concat([]string{"contest", "./call13", "high", "--out", "far", "--listen", "127.0.0.1:0", "--jobs", "0"}, cardsFlags)...)
	r.worker(far.url(), "one")
	far.fails(exitFailed, `(?s)on worker one: the referee of cards failed at step 1: .*\| unlucky`)
}

func TestAFolderTakesSubmissionsForAGameWithItsOwnReferee(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.withCards("1", "2", "13")
	submit := func(bot string) *node {
		return r.start(nil, slices.Concat([]string{"submit", bot, "--to", "entries", "--set", "probe=/x"}, cardsFlags)...)
	}
	submit("./call2").result()
	submit("./call1").result()
	submit("./call13").fails(exitFailed, "the referee of cards failed")
	table := gavel(t, r.dir, append([]string{"contest", "entries", "--games", "2", "--out", "c"}, cardsFlags...)...)
	if !regexp.MustCompile(`(?s)call1\b.*call2`).MatchString(table) || strings.Contains(table, "call13") {
		t.Errorf("the standings are\n%s", table)
	}
}
