package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
)

// wrapped returns a file bot that runs a line of shell, and then plays as greedy does.
func wrapped(t *testing.T, line string) bot.Bot {
	path := filepath.Join(t.TempDir(), "wrapped")
	must(0, os.WriteFile(path, fmt.Appendf(nil, "%s%s\nexec %s\n", script, line, testbot.Spec(t, "fresh")), 0o755))
	return must(bot.FromPath(path))
}

func wantNoBlame(t *testing.T, f *contest.Folder) {
	t.Helper()
	for _, row := range must(f.Standings()).Rows {
		if row.Faults > 0 {
			t.Errorf("%s is blamed", row.Name)
		}
	}
}

func TestABotDoesNotNeedTheCoordinatorsFolder(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), smallContest(t, 2, wrapped(t, ""), testbot.Bundled(t, "voronoi", "random")[0])
	// A contest runs its copy of a binary in the folder of the original.
	f.Spec.Entrants[0].Dir = filepath.Join(t.TempDir(), "not on the worker")
	s.work("sound")
	s.finish(s.play(f))
	wantNoBlame(t, f)
}

func TestACacheThatIsClearedCostsNoBotItsTurn(t *testing.T) {
	t.Parallel()
	// Seat 0 is held at its start, so seat 1 is yet to be started when its file goes.
	gate := filepath.Join(t.TempDir(), "gate")
	first := wrapped(t, fmt.Sprintf("cd /; touch %s.waiting; until [ -e %[1]s ]; do sleep 0.05; done", text.Shell(gate)))
	second := wrapped(t, "cd /")
	second.Name = "second"
	s, f := newStage(t, Options{}), smallContest(t, 2, first, second)
	cache := s.work("sound").Cache
	wait := s.play(f)
	testenv.Eventually(t, "game 0", func() bool { _, err := os.Stat(gate + ".waiting"); return err == nil })
	must(0, errors.Join(os.RemoveAll(cache), os.WriteFile(gate, nil, 0o644)))
	s.finish(wait)
	wantNoBlame(t, f)
	if !strings.Contains(s.said(), "game 0 failed on worker sound: wrapped was removed") {
		t.Error("nobody was told")
	}
}

func TestAWorkerForOneContestLeavesEvenIfItMissesTheEnd(t *testing.T) {
	t.Parallel()
	s := newStage(t, Options{})
	// With no Play, the run is open and has no games.
	q := must(s.Open(t.Context(), smallContest(t, 2), 0)).(*queue)
	defer q.Close()
	o, done := s.workerOptions("once"), make(chan error, 1)
	o.Once = true
	s.running.Go(func() { done <- Work(t.Context(), o) })
	s.says("worker once joined")
	must(0, s.js.DeleteStream(t.Context(), q.run))
	// The coordinator has gone, for all that the worker can tell.
	s.conn.Close()
	testenv.Eventually(t, "the worker to exit", func() bool { return len(done) > 0 })
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestAWorkerNeedsAJob(t *testing.T) {
	o := newStage(t, Options{}).workerOptions("idle")
	o.Jobs = 0
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Work(ctx, o); err == nil || !strings.Contains(err.Error(), "--jobs must be at least 1") {
		t.Errorf("got %v", err)
	}
}

func TestAShortStallSpoilsOnlyAGameWithATimeout(t *testing.T) {
	t.Parallel()
	s := newStage(t, Options{})
	hanger := wrapped(t, "exec "+testbot.Spec(t, "turn0:hang"))
	s.play(smallContest(t, 2, append(testbot.Bundled(t, "voronoi", "greedy", "random"), hanger)...))
	p := s.puppet("stalled")
	j, msg := p.take()
	play := func(entrants ...int) error {
		job := &slot{worker: p.worker, judge: &judge.Judge{}}
		defer job.judge.Close()
		h := startHeartbeat(msg, p.run.AckWait)
		defer h.release()
		h.mu.Lock()
		h.longest = 3 * tick
		h.mu.Unlock()
		j.Entrants = entrants
		_, err := job.play(p.run, j, h)
		return err
	}
	if err := play(0, 1); err != nil {
		t.Errorf("without a timeout: %v", err)
	}
	p.run.limits.TurnMS = 100
	if err := play(2, 1); err == nil || !strings.Contains(err.Error(), "stood still") {
		t.Errorf("with a timeout: %v", err)
	}
}
