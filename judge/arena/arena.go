// Package arena is a contest's web site: entrants upload their bots before a
// deadline, a ladder plays them until then, and a finale decides. It is one
// process and one data folder. Every bot and referee runs in the sandbox.
package arena

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc"
	"golang.org/x/time/rate"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/deadline"
	"github.com/gavel-judge/gavel/judge/arena/internal/director"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/arena/internal/web"
	"github.com/gavel-judge/gavel/judge/contest"
)

// DefaultLadderBytes is the default of Config.LadderBytes.
const DefaultLadderBytes = 1 << 30

// grace is how long requests in progress get when the server stops.
const grace = 5 * time.Second

// Config says what Serve serves.
type Config struct {
	// Dir is the data folder. It is made if need be.
	Dir string
	// Plan is what the first start stores. A later start must agree with the
	// stored one, unless it says Keep or Change.
	Plan Plan
	// Keep ignores Plan if there is a stored one.
	Keep bool
	// Change replaces the stored plan, for the finales that have not begun.
	Change bool
	// Deadlines are each [SECTION=]TIME. One that has not changed since the last
	// start is skipped, so that a restart does not undo an extension.
	Deadlines []string
	// Jobs is how many games this machine plays at once. With 0, finales are
	// left to Remote, and checks and the ladder play one at a time.
	Jobs   int
	Remote contest.Remote
	// LadderBytes is the most that the ladder's replays may take.
	LadderBytes int64
	// Log is slog.Default() if nil.
	Log *slog.Logger
	// ShowToken is given the organiser's token, at the first start.
	ShowToken func(token string) error
	// Executable, if set, is the path of a gavel that entrants may download.
	Executable string

	// public replaces web.PublicAllowance in tests, as a slow machine could never use that up.
	public *rate.Limiter
}

// Serve runs an arena on a listener until ctx ends, and then returns nil.
func Serve(ctx context.Context, listener net.Listener, c Config) error {
	defer listener.Close()
	c.Log = cmp.Or(c.Log, slog.Default())
	if err := judge.CheckSandbox(); err != nil {
		return err
	}
	if err := judge.CheckHidden(c.Dir); err != nil {
		return badinput.Mark(err)
	}
	s, err := store.Create(c.Dir)
	if err != nil {
		return err
	}
	d, err := c.newDirector(ctx, s)
	if err == nil {
		defer d.Plan.Contest.Settings.Referee.Close()
		c.Log.Info("serving", "url", "http://"+listener.Addr().String(), "data", s.Dir, "game", d.Plan.Contest.Settings.Game, "jobs", d.Jobs)
		err = run(ctx, listener, d, cmp.Or(c.public, web.PublicAllowance()))
	}
	return errors.Join(err, s.Close())
}

func (c *Config) newDirector(ctx context.Context, s *store.Store) (*director.Director, error) {
	if err := s.Claim(); err != nil {
		return nil, err
	}
	plan, err := c.choosePlan(s)
	if err != nil {
		return nil, err
	}
	if err := s.OpenGame(ctx, plan); err != nil {
		return nil, err
	}
	if err := c.setDeadlines(s); err != nil {
		return nil, err
	}
	if has, err := s.HasOrganiser(); err != nil {
		return nil, err
	} else if !has && c.ShowToken != nil {
		if err := s.NewOrganiserToken(c.ShowToken); err != nil {
			return nil, err
		}
	}
	return director.New(ctx, director.Config{
		Store: s, Results: results.New(s), Plan: plan, Log: c.Log, LadderBytes: cmp.Or(c.LadderBytes, DefaultLadderBytes),
		Jobs: max(1, c.Jobs), Remote: c.Remote, RemoteOnly: c.Jobs == 0 && c.Remote != nil, Executable: c.Executable,
	})
}

func (c *Config) setDeadlines(s *store.Store) error {
	now := time.Now()
	changes := make([]store.Reschedule, len(c.Deadlines))
	for i, given := range c.Deadlines {
		at := strings.LastIndex(given, "=")
		changes[i] = store.Reschedule{Section: given[:max(0, at)], Deadline: given[at+1:], Flag: true}
		changes[i].Review = warnOfEarlier(func(warning string) { c.Log.Warn(warning) })
		if err := s.SetDeadline(changes[i], now); err != nil {
			return err
		}
	}
	sections, err := s.Sections()
	for i, change := range changes {
		due, _ := deadline.Parse(change.Deadline, now) // SetDeadline has read it.
		if err == nil && !slices.ContainsFunc(sections, func(section store.Section) bool {
			return section.Deadline.At.Equal(due.At) && (change.Section == "" || text.NameKey(change.Section) == text.NameKey(section.Name))
		}) {
			c.Log.Warn("this --deadline holds for no section: each has its own, or keeps the one that it had before this start; to move one, use gavel entrant deadline TIME --section NAME",
				"deadline", c.Deadlines[i])
		}
	}
	for _, section := range sections {
		c.Log.Info("section", "name", section.Name, "entrants", section.Entrants, "deadline", section.Deadline.String(), "stage", section.Stage(time.Now()))
	}
	return err
}

func run(ctx context.Context, listener net.Listener, d *director.Director, public *rate.Limiter) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Close does not wait for handlers, and the store must outlive them.
	var handlers sync.RWMutex
	site := web.New(d, public, ctx.Done())
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if handlers.TryRLock() {
				defer handlers.RUnlock()
				site.ServeHTTP(w, r)
			}
		}),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 32 << 10, ErrorLog: slog.NewLogLogger(d.Log.Handler(), slog.LevelWarn),
	}
	var tasks conc.WaitGroup
	tasks.Go(func() {
		defer stop()
		d.Run(ctx)
	})
	tasks.Go(func() {
		<-ctx.Done()
		shutdown, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
		defer cancel()
		if server.Shutdown(shutdown) != nil {
			_ = server.Close() // It can only fail to close the listener again.
		}
		handlers.Lock()
	})
	err := server.Serve(listener)
	stop()
	tasks.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		d.Log.Info("stopped")
		return nil
	}
	return err
}
