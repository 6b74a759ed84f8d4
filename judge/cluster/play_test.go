package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/testnats"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/game/registry"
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
	s, f := newStage(t, Options{AckWait: time.Second}), smallContest(t, 2)
	wait := s.play(f)
	late, prompt := s.puppet("late"), s.puppet("prompt")
	j, first := late.take()
	lateReplay := late.replay(j, nil)
	// It is silent, so its game comes round again, before or after the other.
	jobs := map[int]func(){}
	for len(jobs) < 2 {
		again, msg := prompt.take()
		body := prompt.replay(again, nil)
		jobs[again.Index] = func() { prompt.answer(again, msg, outcome{}, body) }
	}
	jobs[0]()
	late.answer(j, first, outcome{}, lateReplay)
	jobs[1]()
	s.finish(wait)
	if got, games := workerOf(t, f, 0), must(f.Standings()).Games; got != "prompt" || games != 2 {
		t.Errorf("game 0 is %s's, and %d games count", got, games)
	}
}

func TestMessagesWithoutTheTokenAreDropped(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), smallContest(t, 2)
	wait := s.play(f)
	forger, wrong := s.puppet("forger"), spaceFor("wrong")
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
	for _, row := range must(f.Standings()).Rows {
		if row.Faults > 0 {
			t.Errorf("%s is blamed", row.Name)
		}
	}
}

func TestAGameThatFailsEverywhereIsReported(t *testing.T) {
	t.Parallel()
	// A worker that was killed is still among those who might play it.
	for _, ghost := range []bool{false, true} {
		s, f := newStage(t, Options{AckWait: time.Second}), smallContest(t, 4)
		wait := s.play(f)
		p := s.puppet("only")
		if ghost {
			s.puppet("ghost")
		}
		ctx, stop := context.WithCancel(t.Context())
		s.running.Go(func() {
			for ctx.Err() == nil {
				msg, err := p.run.consumer.Next(jetstream.FetchContext(ctx))
				if err != nil {
					continue
				}
				switch j, _, _ := unseal[job](p.space, msg.Data()); {
				case j.Index != 1:
					p.answer(j, msg, outcome{}, p.replay(j, nil))
				case slices.Contains(j.Avoid, "only"):
					p.answer(j, msg, outcome{Declined: true}, nil)
				default:
					p.answer(j, msg, outcome{Failure: "no memory"}, nil)
				}
			}
		})
		defer stop()
		if err := wait(); err == nil || !strings.Contains(err.Error(), "last on worker only: no memory") {
			t.Errorf("the run ends with %v", err)
		}
		if games := must(f.Standings()).Games; games != 3 {
			t.Errorf("%d games count", games)
		}
	}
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
		other := terms{build: thisBuild()}
		change(&other.build)
		testenv.Eventually(t, "the worker to exit", func() bool {
			must(0, s.conn.Publish(s.terms(), seal(s.space, other, nil)))
			return len(done) > 0
		})
		if err := <-done; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the worker ends with %v", err)
		}
		s.says("worker odd is refused: the worker")
	}
}

func TestLargeBotsMapsAndReplaysFitASmallMessageLimit(t *testing.T) {
	t.Parallel()
	const limit = 8 << 10
	small := testnats.Start(t, func(o *server.Options) { o.MaxPayload = limit })
	dir := filepath.Join(t.TempDir(), "folder bot")
	ballast := make([]byte, 2<<20)
	must(rand.NewChaCha8([32]byte{}).Read(ballast))
	must(0, errors.Join(
		os.MkdirAll(filepath.Join(dir, "data"), 0o755),
		os.WriteFile(filepath.Join(dir, "data", "book"), ballast, 0o644),
		os.Symlink("data/book", filepath.Join(dir, "book")),
		os.WriteFile(filepath.Join(dir, "bot"), fmt.Appendf(nil, "#!/bin/sh\ntest -s book && exec %s\n", testbot.Spec(t, "as=random")), 0o755),
	))
	bots := append(testbot.Bundled(t, "voronoi", "random"), must(bot.FromPath(dir)))
	kind := must(registry.Find("voronoi")).Maps()
	large := must(kind.Draw(must(kind.Resolve("grid:rows=60,cols=60", ""))[0], 1))
	file := filepath.Join(t.TempDir(), "large.json")
	must(0, os.WriteFile(file, large.JSON(), 0o644))
	options := judge.Options{Game: "voronoi", Maps: []string{file}}
	far, near := newContest(t, options, 2, bots...), newContest(t, options, 2, bots...)

	s := newStage(t, Options{Access: Access{URL: small.ClientURL()}})
	s.work("sound")
	s.finish(s.play(far))
	must(0, near.Run(t.Context(), contest.Options{Jobs: 1}))
	if diff := cmp.Diff(must(near.Standings()).Rows, must(far.Standings()).Rows); diff != "" || must(far.Standings()).Rows[0].Faults > 0 {
		t.Errorf("the standings differ, or have faults: %s", diff)
	}
	if stored := must(os.ReadFile(far.ReplayPath(0))); len(stored) < 10*limit || !bytes.Contains(stored, large.JSON()) {
		t.Errorf("the replay has %d bytes, or lacks the map", len(stored))
	}
	if small.Streams() > 0 {
		t.Errorf("%d streams are left", small.Streams())
	}
}

func TestTwoContestsOnOneServerDoNotMix(t *testing.T) {
	t.Parallel()
	shared := testnats.Start(t, testnats.Token(token))
	o := Options{Access: Access{URL: shared.ClientURL()}}
	first, second := newStage(t, o), newStage(t, o)
	folders := []*contest.Folder{
		smallContest(t, 4), smallContest(t, 4, testbot.Bundled(t, "voronoi", "random", "gain")...),
		newContest(t, judge.Options{Game: "punter"}, 2),
	}
	waits := []func() error{first.play(folders[0]), first.play(folders[1]), second.play(folders[2])}
	testenv.Eventually(t, "three runs", func() bool { return shared.Streams() == 6 })
	first.work("sound")
	for i, f := range folders {
		first.finish(waits[i])
		for index := range f.Planned() {
			workerOf(t, f, index)
		}
	}
	if said := first.said() + second.said(); strings.Contains(said, "rejected") || shared.Streams() > 0 {
		t.Errorf("%d streams are left, after:\n%s", shared.Streams(), said)
	}
}

func TestARunOutlivesARestartOfTheServer(t *testing.T) {
	t.Parallel()
	store := t.TempDir()
	before := testnats.Start(t, func(o *server.Options) { o.StoreDir = store })
	port := before.Port()
	s, f := newStage(t, Options{Access: Access{URL: before.ClientURL()}, AckWait: time.Second}), smallContest(t, 4)
	wait := s.play(f)
	s.puppet("early").take()
	before.Shutdown()
	before.WaitForShutdown()
	s.work("patient")
	s.says("waiting for it")
	testnats.Start(t, func(o *server.Options) { o.StoreDir, o.Port = store, port })
	s.finish(wait)
	workerOf(t, f, 0)
}

func TestARunWhoseStreamIsDeletedFails(t *testing.T) {
	t.Parallel()
	s := newStage(t, Options{})
	wait := s.play(smallContest(t, 2))
	must(0, s.js.DeleteStream(t.Context(), s.queue().run))
	if err := wait(); err == nil || !strings.Contains(err.Error(), "no longer has this run's stream") {
		t.Errorf("the run ends with %v", err)
	}
}

func TestOnlyWhatWorkersCanUseIsQueued(t *testing.T) {
	t.Parallel()
	s := newStage(t, Options{})
	s.play(smallContest(t, 10_000))
	p := s.puppet("three")
	for range 3 {
		p.take()
	}
	testenv.Eventually(t, "room for the three games held", func() bool { n, _ := s.queue().Room(); return n == 3 })
	if queued := must(must(s.js.Stream(t.Context(), p.run.Run)).Info(t.Context())).State.Msgs; queued != 3 {
		t.Errorf("%d games are on the queue", queued)
	}
}
