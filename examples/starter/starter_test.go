package starter_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/examples/starter"
	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestMain(m *testing.M) {
	os.Unsetenv("PYTHONUNBUFFERED")
	testbot.Main(m)
}

func TestEachKitBuildsAndPlays(t *testing.T) {
	testenv.Long(t)
	for _, kit := range starter.All() {
		for name, rules := range map[string]map[string]string{"voronoi": nil, "punter": {"extensions": "all"}} {
			t.Run(kit.Language+"/"+name, func(t *testing.T) {
				t.Parallel()
				dir := build(t, kit, name)
				g := gameOf(t, dir, judge.Options{Game: name, Rules: rules})
				var j judge.Judge
				defer j.Close()
				first := play(t, &j, g, 0)
				if again := play(t, &j, g, 0); again != first {
					t.Errorf("the kept process plays another game:\n%s\n%s", first, again)
				}
				for _, kind := range []string{"splurge", "option"} {
					if rules != nil && !strings.Contains(first, kind) {
						t.Errorf("the opponent played no %s", kind)
					}
				}
				killAfter(g, 12)
				play(t, &j, g, 1)
				play(t, &j, gameOf(t, dir, extremes(t, name)), 0)
			})
		}
	}
}

func build(t *testing.T, kit starter.Kit, game string) string {
	testenv.Program(t, kit.Needs)
	dir := filepath.Join(t.TempDir(), "my bot")
	if _, err := kit.Write(game, dir); err != nil {
		t.Fatal(err)
	}
	if source, _ := os.ReadFile(filepath.Join(dir, kit.Edit)); bytes.Count(source, []byte("EDIT HERE")) != 1 {
		t.Errorf("%s does not mark one place to edit", kit.Edit)
	}
	shell := exec.Command("sh", "-c", kit.Build)
	shell.Dir, shell.Env = dir, append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", kit.Build, err, out)
	}
	return dir
}

// extremes is a game on a map with the largest and the smallest numbers allowed.
func extremes(t *testing.T, name string) judge.Options {
	o := judge.Options{Game: name, Maps: []string{filepath.Join(t.TempDir(), "map.json")}}
	m := `{"sites":[{"id":0},{"id":9007199254740991}],"rivers":[{"source":9007199254740991,"target":0}],"mines":[0]}`
	if name == "voronoi" {
		o.Rules = map[string]string{"tokens": "1"}
		m = `{"vertices":[{"id":9007199254740991,"value":1000000000},{"id":0,"value":1},{"id":1,"value":-1000000000},{"id":2,"value":0}],
			"edges":[{"source":9007199254740991,"target":0,"distance":1e15},{"source":1,"target":2,"distance":1e-320}]}`
	}
	if err := os.WriteFile(o.Maps[0], []byte(m), 0o644); err != nil {
		t.Fatal(err)
	}
	return o
}

func gameOf(t *testing.T, dir string, o judge.Options) *judge.Game {
	bots, err := bot.ParseAll([]string{dir, "sparring"}, ".", o.Game)
	if err != nil {
		t.Fatal(err)
	}
	o.Limits = replay.Limits{TurnMS: 60_000, SetupMS: 60_000}
	return testbot.Deal(t, o, bots...)
}

// killAfter has the bot in seat 0 killed after a turn, so that it is restarted.
func killAfter(g *judge.Game, turn int) {
	var pid int
	g.Hooks.Debug = &judge.Debug{Started: func(started int) { pid = started }}
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		if played, ok := record.(*replay.Turn); ok && played.Turn == turn {
			return testenv.KillGroup(pid)
		}
		return nil
	}
}

// play expects that many faults of seat 0, and a score. It returns the moves.
func play(t *testing.T, j *judge.Judge, g *judge.Game, faults int) (moves string) {
	t.Helper()
	var out bytes.Buffer
	result, err := j.Play(t.Context(), g, &out)
	if err != nil {
		t.Fatal(err)
	}
	r, err := replay.Read(&out)
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range r.Records {
		if turn, ok := record.(*replay.Turn); ok {
			if moves += string(turn.Move); turn.Fault != "" {
				t.Logf("turn %d: %s %s", turn.Turn, turn.Detail, turn.Log)
			}
		}
	}
	if result.Faults[0] != faults || result.Scores[0] <= 0 {
		t.Errorf("it has %d faults, not %d, and scores %d", result.Faults[0], faults, result.Scores[0])
	}
	return moves
}
