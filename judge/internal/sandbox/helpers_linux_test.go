package sandbox_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// ample is a limit, in ms, that no honest bot reaches on a busy machine.
const ample = 60_000

// roles are what the test binary can be started as, by its first argument.
var roles = map[string]func(args []string) error{"attempt": attempt, "slip": slip, "hog": hog, "judge": doomedJudge}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		time.AfterFunc(5*time.Minute, func() { os.Exit(1) })
		if err := roles[os.Args[1]](os.Args[2:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	if os.Getenv(waitForStdin) != "" {
		_ = os.Unsetenv(waitForStdin)
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
	testbot.Main(m)
}

func needSandbox(t testing.TB) {
	t.Helper()
	if err := judge.CheckSandbox(); err != nil {
		testenv.Lack(t, "%v", err)
	}
}

// eachWay runs a test without cgroups, and with each set that is granted.
func eachWay(t *testing.T, test func(*testing.T)) {
	needSandbox(t)
	var tried [][]string
	for _, way := range [][2]string{{"no-cgroups", "off"}, {"cgroups", ""}, {"cgroups-v1", "v1"}} {
		t.Setenv("GAVEL_CGROUPS", way[1])
		if dirs, _, _ := sandbox.Granted(); !slices.ContainsFunc(tried, func(d []string) bool { return slices.Equal(d, dirs) }) {
			tried = append(tried, dirs)
			t.Run(way[0], test)
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func self() string { return must(os.Executable()) }

func write(path, content string, mode os.FileMode) string {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), mode))
	return path
}

// role returns a bot that is the test binary in one of its roles.
func role(args ...string) bot.Bot {
	return bot.Bot{Name: args[0], Kind: bot.Command, Path: self(), Args: args, Dir: "/", SHA256: strings.Join(args, " ")}
}

func confined() replay.Limits {
	return replay.Limits{TurnMS: ample, SetupMS: ample, Sandbox: true}
}

// play plays a game of two turns each against a bundled bot, which must have
// no fault, and returns how b dealt with each request.
func play(t testing.TB, limits replay.Limits, b bot.Bot) []replay.Exchange {
	t.Helper()
	var j judge.Judge
	defer j.Close()
	return playWith(t, &j, limits, b)
}

func playWith(t testing.TB, j *judge.Judge, limits replay.Limits, b bot.Bot) (exchanges []replay.Exchange) {
	t.Helper()
	bots := []bot.Bot{b, testbot.Bundled(t, "voronoi", "greedy")[0]}
	settings, _, err := judge.Options{Rules: map[string]string{"tokens": "2"}, Limits: limits}.Settings(bots)
	check(err)
	var out bytes.Buffer
	g := &judge.Game{Deal: must(must(judge.NewDealer(settings, 2)).Deal(0, 7)), Bots: bots, Limits: settings.Limits}
	if result, err := j.Play(context.Background(), g, &out); err != nil || result.Faults[1] != 0 {
		t.Errorf("the honest bot's game: %v\n%s", err, out.Bytes()[bytes.IndexByte(out.Bytes(), '\n')+1:])
		return []replay.Exchange{{}, {}}
	}
	for _, record := range must(replay.Read(&out)).Records {
		if setup, ok := record.(*replay.Setup); ok && setup.Seat == 0 {
			exchanges = append(exchanges, setup.Exchange)
		} else if turn, ok := record.(*replay.Turn); ok && turn.Seat == 0 {
			exchanges = append(exchanges, turn.Exchange)
		}
	}
	return exchanges
}

func firstFault(exchanges []replay.Exchange) replay.Exchange {
	if at := slices.IndexFunc(exchanges, func(e replay.Exchange) bool { return e.Fault != "" }); at >= 0 {
		return exchanges[at]
	}
	return replay.Exchange{}
}

func wantNoFault(t testing.TB, exchanges []replay.Exchange) {
	t.Helper()
	if e := firstFault(exchanges); e.Fault != "" {
		t.Errorf("%s: %s\n%s", e.Fault, e.Detail, e.Log)
	}
}

// besideAnHonestGame plays a game between bundled bots while the test runs.
func besideAnHonestGame(t *testing.T) {
	done := make(chan struct{})
	honest := testbot.Bundled(t, "voronoi", "gain")[0]
	go func() {
		defer close(done)
		wantNoFault(t, play(t, confined(), honest))
	}()
	t.Cleanup(func() { <-done })
}

// A run is a process and all that it has written.
type run struct {
	*process.Process
	t      testing.TB
	output []byte
}

func (r *run) Receive(_ process.Stream, data []byte) { r.output = append(r.output, data...) }

func command(confine bool, args ...string) process.Command {
	c := process.Command{Path: args[0], Args: args, Dir: "/", Env: []string{"PATH=/usr/bin:/bin"}}
	if confine {
		c.Sandbox = &sandbox.Spec{Memory: judge.DefaultMemory}
	}
	return c
}

// start starts a process, which is killed at the end of the test at the latest.
func start(t testing.TB, c process.Command) *run {
	t.Helper()
	pool := new(process.Pool)
	t.Cleanup(pool.Close)
	return startIn(t, pool, c)
}

func startIn(t testing.TB, pool *process.Pool, c process.Command) *run {
	t.Helper()
	p, err := pool.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	r := &run{Process: p, t: t}
	t.Cleanup(r.kill)
	return r
}

func (r *run) kill() {
	if r.Process != nil {
		r.Kill(r)
		r.Process = nil
	}
}

// await waits until the output holds text, and returns all of it.
func (r *run) await(text string) string {
	r.t.Helper()
	outcome, err := r.Await(r.t.Context(), time.Now().Add(time.Minute), r, func() bool { return bytes.Contains(r.output, []byte(text)) })
	if err != nil || outcome != process.Done {
		r.t.Fatalf("waiting for %q: outcome %d, error %v, output %q", text, outcome, err, r.output)
	}
	return string(r.output)
}

// ending waits until the process has gone, which Ending does only for a moment.
func (r *run) ending() (how string) {
	r.t.Helper()
	testenv.Eventually(r.t, "it to end", func() bool {
		how = r.Ending(r)
		return how != stillRunning
	})
	return how
}

const stillRunning = "closed its stdout"

// marked returns the live processes that have a mark in their command line.
func marked(mark string) (pids []int) {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(mark)) {
			var pid int
			must(fmt.Sscanf(path, "/proc/%d/", &pid))
			pids = append(pids, pid)
		}
	}
	return pids
}

// cgroupsOf returns the cgroups that a judge has made and not removed.
func cgroupsOf(judge int) (all []string) {
	dirs, _, _ := sandbox.Granted()
	for _, dir := range dirs {
		all = append(all, must(filepath.Glob(fmt.Sprintf("%s/gavel-%d-*", dir, judge)))...)
	}
	return all
}
