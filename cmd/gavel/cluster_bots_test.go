package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

func workersNeedSandbox(t *testing.T) {
	if err := judge.CheckSandbox(); err != nil {
		testenv.Lack(t, "%v", err)
	}
}

func TestAWorkerConfinesBotsByDefault(t *testing.T) {
	t.Parallel()
	workersNeedSandbox(t)
	r := newRig(t)
	// It passes if it can see the judge's files, and plays a vertex if not.
	peeker := fmt.Sprintf(`#!/bin/sh
read -r line; echo '{"ready":true}'
read -r line; if [ -e %s ]; then echo '{"pass":true}'; else echo '{"vertex":0}'; fi
`, r.path("steered"))
	if err := os.WriteFile(r.path("peeker"), []byte(peeker), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, demanded := range []bool{false, true} {
		out := fmt.Sprint(demanded)
		far := r.start(nil, "contest", "./peeker", "random", "--seed", "7", "--games", "2", "--tokens", "1", "--turn-ms", "60000", "--setup-ms", "60000",
			"--listen", "127.0.0.1:0", "--jobs", "0", "--sandbox="+out, "--out", out)
		if demanded {
			r.worker(far.url(), "bare").fails(exitFailed, "refused: the contest requires the sandbox")
			far.says("worker bare is refused: the contest requires the sandbox")
		}
		r.start(nil, "worker", "--nats", far.url(), "--once", "--jobs", "1").result()
		far.result()
		r.start(nil, "standings", "--verify", out).result()
		game, _ := os.ReadFile(filepath.Join(r.dir, out, "games", "0.jsonl"))
		if !strings.Contains(string(game), `"sandbox":true`) || !strings.Contains(string(game), `"seat":0,"move":{"vertex":0}`) {
			t.Errorf("the game was not confined:\n%s", game)
		}
	}
}

func TestAWorkerWithoutAnInterpreterIsRefused(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	r := newRig(t)
	if err := os.WriteFile(r.path("snake.py"), []byte("pass\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	far := r.start(nil, "contest", "snake.py", "random", "--listen", "127.0.0.1:0", "--jobs", "0")
	r.worker(far.url(), "bare", "PATH="+r.dir).fails(exitFailed, "bot snake: .*needs python3")
	far.says("worker bare is refused: bot snake: .*needs python3")
}

func TestAWorkerPlaysACourseClassWithItsHelpers(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	testenv.Program(t, "javac")
	r := newRig(t)
	class, _ := filepath.Abs("../../judge/testdata/course/Scribe.java")
	far := r.start(nil, "contest", "course:"+class, "random", "--seed", "7", "--games", "2", "--tokens", "2", "--map", "grid:rows=3,cols=3",
		"--turn-ms", "60000", "--setup-ms", "60000", "--listen", "127.0.0.1:0", "--jobs", "0", "--json")
	r.worker(far.url(), "w", "XDG_CACHE_HOME="+r.path("elsewhere"))
	if standings := far.result(); strings.Count(standings, `"faults":0`) != 2 {
		t.Errorf("a bot failed: %s", standings)
	}
}

func TestAWorkerPlaysAnArenasFinale(t *testing.T) {
	t.Parallel()
	workersNeedSandbox(t)
	r := newRig(t)
	passer := "#!/bin/sh\nread -r line; echo '{\"ready\":true}'\nwhile read -r line; do echo '{\"pass\":true}'; done\n"
	if err := os.WriteFile(r.path("passer"), []byte(passer), 0o755); err != nil {
		t.Fatal(err)
	}
	arena := r.start(nil, "serve", "--data", "data", "--addr", "127.0.0.1:0", "--listen", "127.0.0.1:0", "--jobs", "0",
		"--games", "2", "--tokens", "1", "--turn-ms", "60000", "--setup-ms", "60000")
	r.start(nil, "worker", "--nats", arena.url(), "--name", "w", "--jobs", "1")
	site := arena.says(`(http://127\.0\.0\.1:\d+)\D`)[1]
	for _, name := range []string{"red", "blue"} {
		token := strings.TrimSpace(r.start(nil, "entrant", "add", name, "--data", "data").result())
		r.start(nil, "submit", "passer", "--to", site, "--token", token).result()
	}
	words := strings.Fields(arena.stdout.String())
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, site+"/api/v1/finale", nil)
	request.Header.Set("Authorization", "Bearer "+words[len(words)-1])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	if response.Body.Close(); response.StatusCode != http.StatusOK {
		t.Fatal(response.Status)
	}
	arena.says(`"news":"worker w joined`)
	arena.says("finale finished")
	games, _ := filepath.Glob(r.path("data", "finales", "*", "games", "*"))
	if len(games) != 2 {
		t.Fatalf("the finale has %v", games)
	}
	if game, err := replay.ReadFile(games[0]); err != nil || game.Header.Worker != "w" {
		t.Errorf("got %+v, %v", game, err)
	}
}
