package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/nats-io/nats-server/v2/server"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/testnats"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/game/registry"
)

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
	store, address := t.TempDir(), testnats.Reserve(t)
	same := func(o *server.Options) { o.StoreDir, o.Port = store, address.Port }
	before := testnats.Start(t, same)
	s, f := newStage(t, Options{Access: Access{URL: before.ClientURL()}, AckWait: time.Second}), smallContest(t, 4)
	wait := s.play(f)
	s.puppet("early").take()
	before.Shutdown()
	before.WaitForShutdown()
	s.work("patient")
	s.says("waiting for it")
	testnats.Start(t, same)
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

func TestARunOutlivesOneServerOfACluster(t *testing.T) {
	t.Parallel()
	servers := testnats.Cluster(t, 3)
	urls := strings.Join([]string{servers[0].ClientURL(), servers[1].ClientURL(), servers[2].ClientURL()}, ",")
	s, f := newStage(t, Options{Access: Access{URL: urls}, AckWait: time.Second}), smallContest(t, 4)
	wait := s.play(f)
	p := s.puppet("early")
	p.take()
	leader := must(p.run.consumer.Info(t.Context())).Cluster.Leader
	servers[slices.IndexFunc(servers, func(s *testnats.Server) bool { return s.Name() == leader })].Shutdown()
	s.work("sound")
	s.finish(wait)
	workerOf(t, f, 0)
}

func TestAClusterTooSmallForThreeCopiesIsMentioned(t *testing.T) {
	t.Parallel()
	s := newStage(t, Options{Access: Access{URL: testnats.Cluster(t, 2)[0].ClientURL()}})
	s.work("sound")
	s.finish(s.play(smallContest(t, 2)))
	if !strings.Contains(s.said(), "cannot keep three copies") {
		t.Error("nobody was told")
	}
}

func TestKeysAndCredentialsAsWindowsSavesThem(t *testing.T) {
	t.Parallel()
	accounts, creds := testnats.Accounts(t)
	certificate := testnats.NewCertificate(t)
	url := testnats.Start(t, accounts, certificate.Serve).ClientURL()
	for _, encoding := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		resave := func(path string) string {
			saved := filepath.Join(t.TempDir(), "saved")
			data := bytes.ReplaceAll(append(must(os.ReadFile(path)), '\n'), []byte("\n"), []byte("\r\n"))
			must(0, os.WriteFile(saved, must(encoding.NewEncoder().Bytes(data)), 0o600))
			return saved
		}
		cert := resave(certificate.Cert)
		c, err := Start(t.Context(), Options{Access: Access{URL: url, Token: token, Credentials: resave(creds), CA: cert, Cert: cert, Key: resave(certificate.Key)}})
		if err != nil {
			t.Fatalf("%v: %v", encoding, err)
		}
		c.Close()
	}
}

func TestAServerThatWillNotDo(t *testing.T) {
	t.Parallel()
	plain := testnats.Start(t, func(o *server.Options) { o.JetStream = false })
	for want, o := range map[string]Options{
		"address already in use": {Listen: plain.Addr().String()},
		"has no JetStream":       {Access: Access{URL: plain.ClientURL()}},
		"does not offer TLS":     {Access: Access{URL: "tls://" + plain.Addr().String()}},
	} {
		o.Token = token
		if _, err := Start(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
