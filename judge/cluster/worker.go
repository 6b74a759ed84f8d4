package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/sourcegraph/conc/pool"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/sched"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
)

const (
	// askEvery is how often a worker asks what there is to play.
	askEvery = 3 * time.Second
	// linger is how long a worker that has no more to do waits, before it exits,
	// for another contest to answer.
	linger = 500 * time.Millisecond
	// lingerForResume replaces linger after a run that vanished unannounced, since its
	// coordinator may be about to resume it.
	lingerForResume = askEvery + time.Second
)

// WorkerOptions say how to work.
type WorkerOptions struct {
	Access
	// Name goes into replays. It is the host's name and the process id if empty.
	Name string
	// Jobs is how many games are played at once.
	Jobs int
	// NoSandbox runs bots unconfined, and so only for contests that allow it.
	NoSandbox bool
	// Cache is the folder for bots and maps, or "" for one in the user's cache.
	Cache string
	// Once makes Work return when the contests that it has joined are over.
	Once bool
	Log  Log
}

type worker struct {
	WorkerOptions
	*connection
	cache cache

	mu   sync.Mutex
	runs []*run
	// joined is closed, and replaced, when a run is added.
	joined chan struct{}
}

// Work plays games for every coordinator that has the token, and waits for the
// server whenever it is away. When ctx ends it hands its games back. It fails if
// the server refuses its login, or if it is fit for none of the contests there.
func Work(ctx context.Context, o WorkerOptions) (err error) {
	if o.Name == "" {
		host, _ := os.Hostname()
		o.Name = fmt.Sprintf("%.50s-%d", host, os.Getpid())
	}
	if err := bot.CheckName(o.Name); err != nil {
		return badinput.Errorf("--name: %w", err)
	}
	if o.Jobs < 1 {
		return badinput.Errorf("--jobs must be at least 1, not %d", o.Jobs)
	}
	if !o.NoSandbox {
		if err := judge.CheckSandbox(); err != nil {
			return fmt.Errorf("%w\nA worker confines bots unless it is told --no-sandbox", err)
		}
	}
	w := &worker{WorkerOptions: o, joined: make(chan struct{})}
	if w.cache, err = openCache(o.Cache); err != nil {
		return err
	}
	lost, reconnected := make(chan struct{}, 1), make(chan struct{}, 1)
	if err := w.connect(ctx, lost, reconnected); err != nil {
		return err
	}
	defer w.close()
	playing, stop := context.WithCancel(ctx)
	slots := pool.NewWithResults[jetstream.Msg]()
	first := rand.N(1 << 16) // Workers should not all start on the same run.
	for n := range o.Jobs {
		slots.Go(func() jetstream.Msg {
			defer sched.OwnCores(n, o.Jobs)()
			return w.runSlot(playing, first+n)
		})
	}
	err = w.follow(playing, lost, reconnected)
	stop()
	// Hand jobs back only after all slots have stopped, or one of them could take a job and drop it.
	for _, msg := range slots.Wait() {
		if msg != nil {
			_ = msg.Nak() // If this is lost, the job is handed out again after AckWait.
		}
	}
	for _, r := range w.current() {
		w.notify(notice{Run: r.Run, Left: true})
		r.close()
	}
	return err
}

func (w *worker) connect(ctx context.Context, lost, reconnected chan<- struct{}) (err error) {
	signal := func(event chan<- struct{}) {
		select {
		case event <- struct{}{}:
		default:
		}
	}
	options := []nats.Option{nats.ReconnectHandler(func(*nats.Conn) { signal(reconnected) })}
	if w.Once {
		// The server may have ended with the contest, and then the worker is about to exit.
		options = append(options, nats.DisconnectErrHandler(func(*nats.Conn, error) { signal(lost) }))
	}
	for first := true; ; first = false {
		if w.connection, err = dial(ctx, w.Access, asWorker, w.Log, options...); !errors.Is(err, errUnreachable) {
			return err
		}
		if first {
			w.Log.printf("%v; waiting for it", err)
		}
		if !sleep(ctx, 500*time.Millisecond) {
			return ctx.Err()
		}
	}
}

// subscribe returns a channel of coordinators' announcements, and a function that asks for them.
func (w *worker) subscribe() (_ <-chan *nats.Msg, ask func(), err error) {
	heard, inbox := make(chan *nats.Msg, 256), w.conn.NewInbox()
	for _, subject := range []string{w.announcements(), inbox} {
		if _, err := w.conn.ChanSubscribe(subject, heard); err != nil {
			return nil, nil, err
		}
	}
	// If a question is lost, the next is soon asked.
	return heard, func() { _ = w.conn.PublishRequest(w.hellos(), inbox, seal(w.namespace, hello{}, nil)) }, nil
}

// follow joins and leaves runs as they are announced.
func (w *worker) follow(ctx context.Context, lost, reconnected <-chan struct{}) error {
	heard, ask, err := w.subscribe()
	if err != nil {
		return err
	}
	ask()
	w.Log.printf("worker %s is connected to %s, and waits for a contest with its token", w.Name, w.hosts)
	ticker := time.NewTicker(askEvery)
	defer ticker.Stop()
	settled := map[string]bool{} // the runs that are over or refused
	var finish, missed <-chan time.Time
	var verdict error
	vanished := false // the last run to end did not announce its end
	lookAround := func() {
		if w.dropGone(ctx) && w.Once {
			finish, verdict, vanished = time.After(lingerForResume), nil, true
		}
		ask()
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.closed:
			return w.explain(w.conn.LastError())
		case <-lost:
			missed = time.After(4 * linger)
		case <-missed:
			if !w.conn.IsConnected() && finish == nil {
				w.Log.printf(lostServer, w.hosts)
			}
		case <-reconnected:
			w.Log.printf("connected to %s again", w.hosts)
			lookAround()
		case <-ticker.C:
			lookAround()
		case <-finish:
			if finish, vanished = nil, false; len(w.current()) == 0 {
				return verdict
			} else if verdict != nil {
				w.Log.printf("%v", verdict)
			}
		case msg := <-heard:
			a, _, err := unseal[announcement](w.namespace, msg.Data)
			if err != nil || settled[a.Run] {
				continue
			}
			if vanished {
				// A coordinator is there, and may still be storing its bots.
				finish = time.After(lingerForResume)
			}
			if a.Over {
				w.drop(a.Run, "is over")
				if settled[a.Run] = true; w.Once {
					finish, verdict, vanished = time.After(linger), nil, false
				}
			} else if err := w.tryJoin(ctx, a); err != nil {
				w.notify(notice{Run: a.Run, Refused: err.Error()})
				settled[a.Run] = true
				finish, verdict = time.After(linger), fmt.Errorf("this worker is refused: %w", err)
			}
		}
	}
}

// tryJoin joins a run if it can. It fails only if trying again would not help.
func (w *worker) tryJoin(ctx context.Context, a announcement) error {
	if err := a.admits(thisBuild()); err != nil {
		return err
	}
	if a.Run == "" || slices.ContainsFunc(w.current(), func(r *run) bool { return r.Run == a.Run }) {
		return nil
	}
	w.dropGone(ctx) // The new run may be an old one that has been resumed.
	r, err := w.join(ctx, a)
	var unfit unfitError
	switch {
	case errors.As(err, &unfit), errors.Is(err, errDamaged):
		return err
	case err != nil:
		if ctx.Err() == nil && !isGone(err) {
			w.Log.printf("cannot join %s yet: %v", oneLine(a.Title), err)
		}
		return nil
	}
	w.notify(notice{Run: a.Run, Jobs: w.Jobs, Sandbox: !w.NoSandbox})
	w.Log.printf("joined %s", oneLine(a.Title))
	w.mu.Lock()
	defer w.mu.Unlock()
	w.runs = append(w.runs, r)
	close(w.joined)
	w.joined = make(chan struct{})
	return nil
}

// notify sends a notice for the coordinator's log. No game depends on its arriving.
func (w *worker) notify(n notice) {
	n.Worker, n.Refused = w.Name, oneLine(n.Refused)
	_ = w.conn.Publish(w.notices(), seal(w.namespace, n, nil))
}

// dropGone drops the runs that ended unannounced, as a killed coordinator's do,
// and reports whether there were any.
func (w *worker) dropGone(ctx context.Context) (some bool) {
	for _, r := range w.current() {
		ctx, cancel := context.WithTimeout(ctx, fetchWait)
		if _, err := w.js.Consumer(ctx, r.Run, jobsConsumer); isGone(err) {
			w.drop(r.Run, "is gone from the server")
			some = true
		}
		cancel()
	}
	return some
}

// drop abandons a run's games.
func (w *worker) drop(name, why string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at := slices.IndexFunc(w.runs, func(r *run) bool { return r.Run == name })
	if at < 0 {
		return
	}
	r := w.runs[at]
	r.close()
	w.runs = slices.Delete(w.runs, at, at+1)
	w.Log.printf("%s %s; this worker played %d of its games", oneLine(r.Title), why, r.played.Load())
}

func (w *worker) current() []*run {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.runs)
}

// pick waits until there is a run, and returns run n modulo their number.
func (w *worker) pick(ctx context.Context, n int, idle func()) *run {
	for ctx.Err() == nil {
		w.mu.Lock()
		runs, joined := slices.Clone(w.runs), w.joined
		w.mu.Unlock()
		if len(runs) > 0 {
			return runs[n%len(runs)]
		}
		idle()
		select {
		case <-ctx.Done():
		case <-joined:
		}
	}
	return nil
}
