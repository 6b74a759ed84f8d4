package cluster

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
)

func TestAnAlteredReplayIsRejected(t *testing.T) {
	t.Parallel()
	edit := func(pattern, with string) func([]byte) []byte {
		return func(data []byte) []byte { return regexp.MustCompile(pattern).ReplaceAll(data, []byte(with)) }
	}
	for name, c := range map[string]struct {
		game  func(*judge.Game)
		bytes func([]byte) []byte
	}{
		"a score":        {bytes: edit(`"scores":\[`, `"scores":[1`)},
		"a move":         {bytes: edit(`("turn":0,"seat":0,"move":)\{.*?\}`, `$1{"pass":true}`)},
		"cut off":        {bytes: edit(`\{"type":"result".*\n`, ``)},
		"empty":          {bytes: func([]byte) []byte { return nil }},
		"redacted":       {bytes: edit(`"format":1`, `"format":1,"redacted":true`)},
		"another worker": {game: func(g *judge.Game) { g.Worker = "honest" }},
		"swapped seats":  {game: func(g *judge.Game) { slices.Reverse(g.Bots) }},
		"another bot":    {game: func(g *judge.Game) { g.Bots[0].SHA256 = g.Bots[1].SHA256 }},
		"another seed":   {game: func(g *judge.Game) { g.SeatSeeds = []int64{1, 2} }},
		"another index":  {game: func(g *judge.Game) { g.Index = new(1) }},
		"more time":      {game: func(g *judge.Game) { g.Limits.TurnMS++ }},
		"a bank":         {game: func(g *judge.Game) { g.Limits.BankMS = 1000 }},
		"other rules":    {game: func(g *judge.Game) { g.Variant.Rules = []byte(`{"tokens":2}`) }},
		"another map": {game: func(g *judge.Game) {
			sources := must(g.Game.Maps().Resolve("grid:rows=5,cols=5", ""))
			g.Board = g.Game.Board(must(g.Game.Maps().Draw(sources[0], 1)))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, f := newStage(t, Options{}), smallContest(t, 2)
			wait := s.play(f)
			cheat := s.puppet("cheat")
			j, msg := cheat.take()
			body := cheat.replay(j, c.game)
			if c.bytes != nil {
				body = c.bytes(body)
			}
			cheat.answer(j, msg, outcome{}, body)
			s.says("game 0 failed on worker cheat: its replay is rejected")
			s.work("sound")
			s.finish(wait)
			if got := workerOf(t, f, 0); got != "sound" {
				t.Errorf("game 0 is %s's", got)
			}
		})
	}
}

func TestAGameAnsweredTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), smallContest(t, 2)
	wait := s.play(f)
	late, prompt := s.puppet("late"), s.puppet("prompt")
	j, first := late.take()
	last, lastMsg := prompt.take()
	// It comes round again, as it would if its worker were silent.
	must(0, first.Nak())
	again, second := prompt.take()
	prompt.answer(again, second, outcome{}, prompt.replay(again, nil))
	late.answer(j, first, outcome{}, late.replay(j, nil))
	prompt.answer(last, lastMsg, outcome{}, prompt.replay(last, nil))
	s.finish(wait)
	if got, games := workerOf(t, f, 0), must(f.Standings()).Games; got != "prompt" || games != 2 {
		t.Errorf("game 0 is %s's, and %d games count", got, games)
	}
}

func TestMessagesWithoutTheTokenAreDropped(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), smallContest(t, 2)
	wait := s.play(f)
	forger, wrong := s.puppet("forger"), namespaceFor("wrong")
	j, msg := forger.take()
	run := forger.run.Run
	must(forger.js.Publish(t.Context(), s.outcomes(run), seal(wrong, outcome{Attempt: j.Attempt, Worker: "forger"}, forger.replay(j, nil))))
	must(forger.js.Publish(t.Context(), s.jobs(run), seal(wrong, j, nil)))
	s.says("dropped a message among the replays: it is not signed")
	must(0, msg.Nak())
	s.work("sound")
	s.says("dropped a message among the games: it is not signed")
	s.finish(wait)
	if got := workerOf(t, f, 0); got != "sound" {
		t.Errorf("game 0 is %s's", got)
	}
}

func TestAFailedGameGoesToAnotherWorker(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), smallContest(t, 2)
	wait := s.play(f)
	broken, other := s.puppet("broken"), s.puppet("other")
	j, msg := broken.take()
	broken.answer(j, msg, outcome{Failure: "disk full\x1b[2J"}, nil)
	s.says(`game 0 failed on worker broken: disk full\x1b[2J`)
	// A real worker of that name passes game 0 on, however often it gets it.
	s.work("broken")
	testenv.Eventually(t, "game 1", func() bool { _, err := os.Stat(f.ReplayPath(1)); return err == nil })
	j, msg = other.take()
	other.answer(j, msg, outcome{}, other.replay(j, nil))
	s.finish(wait)
	if got := workerOf(t, f, 0); got != "other" {
		t.Errorf("game 0 is %s's", got)
	}
	wantNoBlame(t, f)
}

func TestAGameThatFailsEverywhereIsReported(t *testing.T) {
	t.Parallel()
	// A worker that was killed is still among those who might play it.
	test := func(t *testing.T, ghost bool) {
		s, f := newStage(t, Options{AckWait: time.Second}), smallContest(t, 4)
		wait := s.play(f)
		p := s.puppet("only")
		if ghost {
			s.puppet("ghost")
		}
		ctx := t.Context()
		s.running.Go(func() {
			for ctx.Err() == nil {
				msg, err := p.run.consumer.Next(jetstream.FetchContext(ctx))
				if err != nil {
					sleep(ctx, lookEvery)
					continue
				}
				switch j, _, _ := unseal[job](p.namespace, msg.Data()); {
				case j.Index != 1:
					p.answer(j, msg, outcome{}, p.replay(j, nil))
				case slices.Contains(j.Avoid, "only"):
					p.answer(j, msg, outcome{Declined: true}, nil)
				default:
					p.answer(j, msg, outcome{Failure: "no memory"}, nil)
				}
			}
		})
		if err := wait(); err == nil || !strings.Contains(err.Error(), "last on worker only: no memory") {
			t.Errorf("the run ends with %v", err)
		}
		if games := must(f.Standings()).Games; games != 3 {
			t.Errorf("%d games count", games)
		}
	}
	t.Run("alone", func(t *testing.T) { test(t, false) })
	t.Run("beside a killed worker", func(t *testing.T) { test(t, true) })
}

func TestAGameThatNeverComesBackIsReported(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), smallContest(t, 2)
	wait := s.play(f)
	p := s.puppet("frail")
	for taken := 0; taken < maxDeliveries; {
		j, msg := p.take()
		if j.Index != 0 {
			p.answer(j, msg, outcome{}, p.replay(j, nil))
			continue
		}
		must(0, msg.Nak())
		taken++
	}
	s.work("sound")
	if err := wait(); err == nil || !strings.Contains(err.Error(), "5 workers took it and never answered") {
		t.Errorf("the run ends with %v", err)
	}
}

func TestAWorkerOfAnotherBuildIsRefused(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*build){
		"the coordinator is gavel v9":      func(b *build) { b.Version = "v9" },
		"the coordinator is plan9/mips":    func(b *build) { b.Platform = "plan9/mips" },
		"the coordinator's have format 99": func(b *build) { b.Format = 99 },
	} {
		s := newStage(t, Options{})
		done := make(chan error, 1)
		s.running.Go(func() { done <- Work(t.Context(), s.workerOptions("odd")) })
		s.says("waits for a contest")
		other := announcement{build: thisBuild()}
		change(&other.build)
		testenv.Eventually(t, "the worker to exit", func() bool {
			must(0, s.conn.Publish(s.announcements(), seal(s.namespace, other, nil)))
			return len(done) > 0
		})
		if err := <-done; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the worker ends with %v", err)
		}
		s.says("worker odd is refused: the worker")
	}
}
