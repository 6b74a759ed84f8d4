package cluster

import (
	"cmp"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/testnats"
	"github.com/gavel-judge/gavel/judge/contest"
)

func TestARunFitsTheServersLimits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		server  server.JSLimitOpts
		account jwt.JetStreamLimits
		says    string
	}{
		"max_request_batch":        {server: server.JSLimitOpts{MaxRequestBatch: 1}},
		"max_ack_pending":          {server: server.JSLimitOpts{MaxAckPending: 2}, says: "at most 2 games at once"},
		"max_ack_pending, account": {account: jwt.JetStreamLimits{MaxAckPending: 7000}, says: "at most 6,250 games at once"},
		"max_bytes_required":       {account: jwt.JetStreamLimits{MaxBytesRequired: true}},
		"max_bytes_required, small": {account: jwt.JetStreamLimits{
			MaxBytesRequired: true, DiskStorage: 16 << 20, DiskMaxStreamBytes: 4 << 20,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			account := testnats.NewAccount(t, func(claims *jwt.AccountClaims) {
				claims.Limits.JetStreamLimits = c.account
				claims.Limits.DiskStorage = cmp.Or(c.account.DiskStorage, -1)
			})
			limited := testnats.Start(t, account.Serve, func(o *server.Options) { o.JetStreamLimits, o.JetStreamMaxStore = c.server, 1<<30 })
			s := newStage(t, Options{Access: Access{URL: limited.ClientURL(), Credentials: account.Credentials}})
			s.work("sound")
			f := smallContest(t, 4, wrapped(t, ""), testbot.Bundled(t, "voronoi", "random")[0])
			s.finish(s.play(f))
			s.says(c.says)
			workerOf(t, f, 3)
		})
	}
}

func TestGamesAreTakenBackInSmallBatches(t *testing.T) {
	t.Parallel()
	limited := testnats.Start(t, func(o *server.Options) { o.JetStreamLimits.MaxRequestBatch = 1 })
	s, f := newStage(t, Options{Access: Access{URL: limited.ClientURL()}, AckWait: time.Second}), smallContest(t, 4)
	gate, done := make(chan struct{}), make(chan error, 1)
	s.running.Go(func() {
		done <- f.Run(t.Context(), contest.Options{Remote: s.Coordinator, Jobs: 1, Acquire: func(ctx context.Context) (func(), error) {
			select {
			case <-gate:
			case <-ctx.Done():
			}
			return func() {}, ctx.Err()
		}})
	})
	p := s.puppet("leaving")
	p.take()
	p.take()
	close(gate)
	testenv.Eventually(t, "the coordinator to finish alone", func() bool { return len(done) > 0 })
	must(0, <-done)
}

func TestALimitThatNoRunFitsIsNamed(t *testing.T) {
	t.Parallel()
	account := testnats.NewAccount(t, func(claims *jwt.AccountClaims) { claims.Limits.Streams = 1 })
	s := newStage(t, Options{Access: Access{URL: testnats.Start(t, account.Serve).ClientURL(), Credentials: account.Credentials}})
	if err := s.play(smallContest(t, 2))(); err == nil || !strings.Contains(err.Error(), "raise the account's max_streams") {
		t.Errorf("the run ends with %v", err)
	}
}

func TestAJobLostInAPowerCutIsSentAgain(t *testing.T) {
	t.Parallel()
	for name, lost := range map[string][]string{"messages": {"msgs/*"}, "messages and deliveries": {"msgs/*", "obs/*/o.dat"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store, address := t.TempDir(), testnats.Reserve(t)
			same := func(o *server.Options) { o.StoreDir, o.Port = store, address.Port }
			before := testnats.Start(t, same)
			s, f := newStage(t, Options{Access: Access{URL: before.ClientURL()}, AckWait: time.Second}), smallContest(t, 2)
			wait := s.play(f)
			p := s.puppet("early")
			p.take()
			p.take()
			before.Shutdown()
			before.WaitForShutdown()
			for _, pattern := range lost {
				for _, path := range must(filepath.Glob(filepath.Join(store, "jetstream", "*", "streams", p.run.Run, pattern))) {
					must(0, os.Remove(path))
				}
			}
			testnats.Start(t, same)
			s.work("sound")
			s.says("has lost game")
			s.finish(wait)
			workerOf(t, f, 0)
		})
	}
}

func TestAWorkerWaitsAtATunnelWithNothingBehindIt(t *testing.T) {
	t.Parallel()
	s, tunnel := newStage(t, Options{}), must(net.Listen("tcp", "127.0.0.1:0"))
	var open atomic.Bool
	var copying conc.WaitGroup
	t.Cleanup(func() {
		tunnel.Close()
		copying.Wait()
	})
	copying.Go(func() {
		for near, err := tunnel.Accept(); err == nil; near, err = tunnel.Accept() {
			if !open.Load() {
				near.Close()
				continue
			}
			far := must(net.Dial("tcp", s.server.Addr().String()))
			for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
				copying.Go(func() {
					_, _ = io.Copy(ends[0], ends[1])
					ends[0].Close()
				})
			}
		}
	})
	o := s.workerOptions("patient")
	o.URL = tunnel.Addr().String()
	s.running.Go(func() { s.printf("the worker ends with %v", Work(t.Context(), o)) })
	s.says("does not answer; waiting for it")
	open.Store(true)
	s.finish(s.play(smallContest(t, 2)))
}

func TestAnExpiredAccountIsARefusalOnBothSides(t *testing.T) {
	t.Parallel()
	account := testnats.NewAccount(t, func(*jwt.AccountClaims) {})
	own := testnats.Start(t, account.Serve)
	s, ended := newStage(t, Options{Access: Access{URL: own.ClientURL(), Credentials: account.Credentials}}), make(chan error, 2)
	s.running.Go(func() { ended <- Work(t.Context(), s.workerOptions("late")) })
	wait := s.play(smallContest(t, 2, wrapped(t, "exec sleep 60"), testbot.Bundled(t, "voronoi", "random")[0]))
	s.running.Go(func() { ended <- wait() })
	s.says("worker late joined")
	account.Expire(own)
	testenv.Eventually(t, "both sides to give up", func() bool { return len(ended) == 2 })
	for range 2 {
		if err := <-ended; !badinput.Is(err) || !strings.Contains(err.Error(), "their account have expired") {
			t.Errorf("a side ends with %v", err)
		}
	}
}
