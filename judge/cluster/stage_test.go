package cluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

const token = "a-token-for-tests"

func TestMain(m *testing.M) {
	testbot.Dispatch()
	testenv.Overlap(3)
	cache := must(os.MkdirTemp("", "cache"))
	os.Setenv("XDG_CACHE_HOME", cache)
	status := m.Run()
	os.RemoveAll(cache)
	os.Exit(status)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A stage is a coordinator, and all that it and its workers have logged.
type stage struct {
	*Coordinator
	t           testing.TB
	credentials string
	running     conc.WaitGroup

	logMu  sync.Mutex
	logged strings.Builder
}

// newStage starts its own server unless it is given one.
func newStage(t testing.TB, o Options) *stage {
	s := &stage{t: t, credentials: o.Credentials}
	if o.Token, o.Log = token, s.printf; o.URL == "" {
		o.Listen = "127.0.0.1:0"
	}
	s.Coordinator = must(Start(t.Context(), o))
	t.Cleanup(func() {
		s.running.Wait()
		s.Close()
		if t.Failed() {
			t.Log(s.said())
		}
	})
	return s
}

func (s *stage) printf(format string, args ...any) {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	fmt.Fprintf(&s.logged, format+"\n", args...)
}

func (s *stage) said() string {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	return s.logged.String()
}

func (s *stage) says(words string) {
	s.t.Helper()
	testenv.Eventually(s.t, words, func() bool { return strings.Contains(s.said(), words) })
}

func (s *stage) workerOptions(name string) WorkerOptions {
	return WorkerOptions{Access: Access{URL: s.URL(), Token: token, Credentials: s.credentials}, Name: name, Jobs: 1, NoSandbox: true, Cache: s.t.TempDir(), Log: s.printf}
}

// work starts a sound worker.
func (s *stage) work(name string) WorkerOptions {
	o := s.workerOptions(name)
	s.running.Go(func() {
		if err := Work(s.t.Context(), o); s.t.Context().Err() == nil {
			s.t.Errorf("worker %s: %v", name, err)
		}
	})
	return o
}

func newContest(t testing.TB, o judge.Options, games int, bots ...bot.Bot) *contest.Folder {
	if len(bots) == 0 {
		bots = testbot.Bundled(t, o.Game, "greedy", "random")
	}
	o.Limits = replay.Limits{TurnMS: 60_000, SetupMS: 60_000}
	settings, _, err := o.Settings(bots)
	if err != nil {
		t.Fatal(err)
	}
	return must(contest.Create(filepath.Join(t.TempDir(), "contest"), contest.Spec{Seed: 7, Settings: settings, Games: games, Entrants: bots}))
}

func smallContest(t testing.TB, games int, bots ...bot.Bot) *contest.Folder {
	return newContest(t, judge.Options{Game: "voronoi", Maps: []string{"grid:rows=4,cols=4"}, Rules: map[string]string{"tokens": "3"}}, games, bots...)
}

// play runs a contest with no local job. The function returned waits for it.
func (s *stage) play(f *contest.Folder) func() error {
	done := make(chan error, 1)
	s.running.Go(func() { done <- f.Run(s.t.Context(), contest.Options{Remote: s.Coordinator}) })
	return sync.OnceValue(func() error { return <-done })
}

func (s *stage) finish(wait func() error) {
	s.t.Helper()
	if err := wait(); err != nil {
		s.t.Fatal(err)
	}
}

// A puppet is a worker whose every step a test takes for it.
type puppet struct {
	*worker
	t   testing.TB
	run *run
}

// puppet joins the stage's one run.
func (s *stage) puppet(name string) *puppet {
	w := &worker{WorkerOptions: s.workerOptions(name)}
	w.cache, w.connection = must(openCache(w.Cache)), must(dial(s.t.Context(), w.Access, asWorker, nil))
	s.t.Cleanup(w.close)
	p := &puppet{worker: w, t: s.t}
	// As a worker does, it tries again: one server of a cluster may be behind.
	testenv.Eventually(s.t, name+" to join", func() bool {
		var err error
		if p.run, err = w.join(s.t.Context(), s.queue().announced); err != nil {
			s.printf("%s cannot join yet: %v", name, err)
		}
		return err == nil
	})
	s.t.Cleanup(p.run.close)
	w.notify(notice{Run: p.run.Run, Jobs: 1})
	s.says("worker " + name + " joined")
	return p
}

func (s *stage) queue() (q *queue) {
	testenv.Eventually(s.t, "a run", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, q = range s.queues {
			break
		}
		return q != nil
	})
	return q
}

func (p *puppet) take() (job, jetstream.Msg) {
	var msg jetstream.Msg
	testenv.Eventually(p.t, "a job for "+p.Name, func() bool {
		msg, _ = p.run.consumer.Next(jetstream.FetchMaxWait(10 * time.Second))
		return msg != nil
	})
	j, _, err := unseal[job](p.namespace, msg.Data())
	return must(j, err), msg
}

// replay plays a job honestly, unless change is given.
func (p *puppet) replay(j job, change func(*judge.Game)) []byte {
	g := must(p.run.game(j, p.Name))
	if change != nil {
		change(g)
	}
	var out bytes.Buffer
	var referee judge.Judge
	defer referee.Close()
	must(referee.Play(context.Background(), g, &out))
	return out.Bytes()
}

func (p *puppet) answer(j job, msg jetstream.Msg, o outcome, body []byte) {
	o.Index, o.Attempt, o.Worker = j.Index, j.Attempt, p.Name
	// The run may be over by now. If not, a failure shows as a game not played.
	_, _ = p.js.Publish(p.t.Context(), p.outcomes(p.run.Run), seal(p.namespace, o, body))
	_ = msg.Ack()
}

func workerOf(t testing.TB, f *contest.Folder, index int) string {
	t.Helper()
	r, err := replay.ReadFile(f.ReplayPath(index))
	if err == nil {
		err = contest.Verify(must(f.Game(f.Fixture(index))), r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r.Header.Worker
}
