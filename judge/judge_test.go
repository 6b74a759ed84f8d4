package judge_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestASlowAnswerInsideTheLimitCounts(t *testing.T) {
	t.Parallel()
	r := play(t, scripted(t, "turn:sleep=400"))
	wantStory(t, r, 0, clean)
	least := 400.0
	if runtime.GOOS == "windows" {
		least -= 10 // A bot may wake that long before its clock starts.
	}
	if ms := turnsOf(r)[0].MS; ms < least {
		t.Errorf("a turn of 400 ms is recorded as %v", ms)
	}
}

// slowWriter stands for a judge that is held up while a bot's clock runs.
type slowWriter struct{ trigger string }

func (w slowWriter) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte(w.trigger)) {
		time.Sleep(2 * brief * time.Millisecond)
	}
	return len(p), nil
}

func TestTheJudgesOwnDelayCostsNoTurn(t *testing.T) {
	t.Parallel()
	for _, trigger := range []string{"0! thinking", `0> {"type":"turn","turn":2`} {
		t.Run(trigger, func(t *testing.T) {
			t.Parallel()
			g := scripted(t, "turn2:log=thinking", "turn2:sleep=20")
			g.Limits.TurnMS, g.Hooks.Transcript = brief, slowWriter{trigger}
			wantStory(t, play(t, g), 0, clean)
		})
	}
}

func wantDead(t *testing.T, file string, count int) {
	t.Helper()
	pids := testenv.PIDs(file)
	if len(pids) != count {
		t.Errorf("%d processes were started, not %d", len(pids), count)
	}
	for _, pid := range pids {
		if testenv.Survives(pid) {
			t.Errorf("process %d is alive", pid)
		}
	}
}

func TestNoChildOutlivesItsBot(t *testing.T) {
	t.Parallel()
	testenv.FollowsChildren(t)
	// With the ample limit, waiting for the child to let go of the pipes
	// would end in a timeout.
	for step, fault := range map[string]replay.Fault{"exit=1": replay.Crash, "hang": replay.Timeout, "log=fine": ""} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			pids := filepath.Join(t.TempDir(), "pids")
			g := scripted(t, "turn2:child="+pids, "turn2:"+step)
			if fault == replay.Timeout {
				g.Limits.TurnMS = brief
			}
			g.Hooks.Record = func(record replay.Record, _ game.State) error {
				if turn, ok := record.(*replay.Turn); ok && turn.Fault != "" {
					wantDead(t, pids, 1)
				}
				return nil
			}
			if got := turnsOf(play(t, g))[2].Fault; got != fault {
				t.Errorf("the fault is %q, not %q", got, fault)
			}
			wantDead(t, pids, 1)
		})
	}
}

func TestCancellingEndsTheTurnAndTheBots(t *testing.T) {
	t.Parallel()
	testenv.FollowsChildren(t)
	pids := filepath.Join(t.TempDir(), "pids")
	g := scripted(t, "turn2:pid="+pids, "turn2:child="+pids, "turn2:hang")
	g.Limits.TurnMS = 3_600_000
	ctx, cancel := context.WithCancel(t.Context())
	var j judge.Judge
	defer j.Close()
	var out bytes.Buffer
	done := make(chan error)
	go func() {
		_, err := j.Play(ctx, g, &out)
		done <- err
	}()
	testenv.Eventually(t, "turn 2", func() bool { return len(testenv.PIDs(pids)) == 2 })
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	wantDead(t, pids, 2)
	if r, err := replay.Read(&out); err != nil || r.Result != nil || len(turnsOf(r)) != 2 {
		t.Errorf("the replay so far is %+v, %v", r, err)
	}
}

// ticksOf returns the CPU time that a process has had, and whether it is stopped.
func ticksOf(t *testing.T, pid int) (ticks string, stopped bool) {
	t.Helper()
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		t.Fatal(err)
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	return fields[11] + " " + fields[12], fields[0] == "T"
}

func TestABotGetsNoCPUBetweenItsTurns(t *testing.T) {
	t.Parallel()
	testenv.Linux(t)
	for _, ponder := range []bool{false, true} {
		pids := filepath.Join(t.TempDir(), "pids")
		g := scripted(t, "setup:pid="+pids, "setup:busy")
		g.Limits.Ponder = ponder
		g.Hooks.Record = func(record replay.Record, _ game.State) error {
			if turn, ok := record.(*replay.Turn); !ok || turn.Turn != 1 {
				return nil
			}
			pid := testenv.PIDs(pids)[0]
			if ponder {
				before, _ := ticksOf(t, pid)
				testenv.Eventually(t, "it to ponder", func() bool { now, _ := ticksOf(t, pid); return now != before })
				return nil
			}
			testenv.Eventually(t, "it to stop", func() bool { _, stopped := ticksOf(t, pid); return stopped })
			time.Sleep(100 * time.Millisecond)
			before, _ := ticksOf(t, pid)
			time.Sleep(400 * time.Millisecond)
			if after, stopped := ticksOf(t, pid); after != before || !stopped {
				t.Errorf("its CPU time went from %s to %s", before, after)
			}
			return nil
		}
		wantStory(t, play(t, g), 0, clean)
	}
}

func TestEachRecordIsWrittenWhenItsTurnEnds(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	records := 0
	g := scripted(t)
	g.Hooks.Record = func(replay.Record, game.State) error {
		if records++; bytes.Count(out.Bytes(), []byte("\n")) != records {
			t.Errorf("record %d is not written", records)
		}
		return nil
	}
	var j judge.Judge
	defer j.Close()
	if _, err := j.Play(t.Context(), g, &out); err != nil || records != 10 {
		t.Errorf("%d records, and the error %v", records, err)
	}
}

func TestAFailedWriteIsTheJudgesError(t *testing.T) {
	t.Parallel()
	in, out := io.Pipe()
	full := errors.New("the disk is full")
	in.CloseWithError(full)
	var j judge.Judge
	defer j.Close()
	if _, err := j.Play(t.Context(), scripted(t), out); !errors.Is(err, full) {
		t.Errorf("the error is %v", err)
	}
}

func TestReuse(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script    string
		fresh     bool
		processes int
	}{
		"reusable":       {"as=greedy", false, 1},
		"not offered":    {"fresh", false, 3},
		"not allowed":    {"as=greedy", true, 3},
		"exits after it": {"end:exit=0", false, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pids := filepath.Join(t.TempDir(), "pids")
			g := scripted(t, c.script, "start:pid="+pids)
			g.Limits.Fresh = c.fresh
			var j judge.Judge
			var moves []string
			for range 3 {
				r := playOn(t, &j, g)
				wantStory(t, r, 0, clean)
				moves = append(moves, movesOf(r))
			}
			j.Close()
			wantDead(t, pids, c.processes)
			if len(slices.Compact(moves)) != 1 {
				t.Errorf("the same game went differently: %q", moves)
			}
		})
	}
}

func TestABotHearsTheEnd(t *testing.T) {
	t.Parallel()
	var transcript bytes.Buffer
	g := scripted(t)
	g.Hooks.Transcript = &transcript
	r := play(t, g)
	turns, scores := turnsOf(r), r.Result.Scores
	wantIn(t, "the transcript", transcript.String(), fmt.Sprintf(
		`1> {"type":"end","moves":[{"seat":1,"move":%s}],"scores":[%d,%d],"ranks":[`, turns[5].Move, scores[0], scores[1]))
}

func TestADebuggedSeatHasNoClock(t *testing.T) {
	t.Parallel()
	pids := filepath.Join(t.TempDir(), "pids")
	g := scripted(t, "start:pid="+pids, "turn0:log=here", fmt.Sprint("turn0:sleep=", brief+200))
	var log bytes.Buffer
	var told []int
	g.Limits.TurnMS = brief
	g.Hooks.Debug = &judge.Debug{Seat: 0, Log: &log, Started: func(pid int) { told = append(told, pid) }}
	r := play(t, g)
	wantStory(t, r, 0, clean)
	if !r.Header.Unofficial || log.String() != "here\n" || !slices.Equal(told, testenv.PIDs(pids)) {
		t.Errorf("unofficial %v, log %q, pids %v", r.Header.Unofficial, &log, told)
	}
}

func TestSeedsNeverChange(t *testing.T) {
	t.Parallel()
	// Worked out apart from this code, as docs/formats.md describes.
	got := append([]int64{judge.DeriveSeed(7, "round", 0)}, scripted(t).SeatSeeds...)
	if want := []int64{6277303638279086, 600146032, 204727905}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPositionIsWhatTheSeatFaced(t *testing.T) {
	t.Parallel()
	for _, o := range []judge.Options{{Game: "voronoi"}, {Game: "punter", Maps: []string{"island:sites=20"}, Rules: map[string]string{"extensions": "all"}}} {
		g := deal(t, o, testbot.Bundled(t, o.Game, "greedy", "sparring", "greedy")...)
		r := play(t, g)
		var j judge.Judge
		defer j.Close()
		for _, turn := range []int{0, 2, 9} {
			position, err := judge.PositionAt(r, turn)
			if err != nil {
				t.Fatal(err)
			}
			now, err := j.Ask(t.Context(), position, g.Bots[0], g.Limits)
			if err != nil || now.Turn != turn || now.Fault != "" || !bytes.Equal(now.Move, turnsOf(r)[turn].Move) {
				t.Errorf("%s, turn %d: got %+v, %v; want %s", o.Game, turn, now, err, turnsOf(r)[turn].Move)
			}
		}
	}
}

func TestATranscriptHasTheExactBytes(t *testing.T) {
	t.Parallel()
	var transcript bytes.Buffer
	g := scripted(t, "turn0:say={\"pass\": true}\r", "turn2:log=bye", "turn2:raw={unfinished", "after-turn2:exit=1")
	g.Hooks.Transcript = &transcript
	play(t, g)
	for _, line := range []string{"\n0< {\"pass\": true}\r\n", "\n0! bye\n", "\n0<< {unfinished\n"} {
		wantIn(t, "the transcript", transcript.String(), line)
	}
}
