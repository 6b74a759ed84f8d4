package arena

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestMain(m *testing.M) {
	testenv.Overlap(2)
	testbot.Main(m)
}

const crasher = "#!/bin/sh\necho 'no such module: <b>numpy</b>' >&2\nexit 3\n"

// player returns a bot that plays, and puts secret in its log and its notes.
func player(t testing.TB, secret string) string {
	t.Helper()
	script, err := os.ReadFile("testdata/bot.sh")
	check(t, err)
	return strings.ReplaceAll(string(script), "SECRET", secret)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("the error is %v, and should hold %q", err, part)
	}
}

// A site is a real arena on a loopback port.
type site struct {
	t      testing.TB
	config Config
	roster *Roster
	url    string
	// organiser is its token.
	organiser string
	stop      func()
	// tls trusts the proxy in front, if there is one.
	tls *tls.Config
}

func planOf(t testing.TB, o judge.Options) Plan {
	t.Helper()
	o.Limits = replay.Limits{TurnMS: 10_000, SetupMS: 60_000}
	settings, _, err := o.Settings(nil)
	check(t, err)
	return Plan{Contest: contest.Spec{Settings: settings, Games: 2}}
}

func smallPlan(t testing.TB, tokens string) Plan {
	return planOf(t, judge.Options{Maps: []string{"grid:rows=3,cols=3"}, Rules: map[string]string{"tokens": tokens}})
}

// newSite returns an arena that has yet to be started.
func newSite(t testing.TB) *site {
	t.Helper()
	return siteIn(t, filepath.Join(t.TempDir(), "data ?#%"))
}

func siteIn(t testing.TB, dir string) *site {
	t.Helper()
	if err := judge.CheckSandbox(); err != nil {
		testenv.Lack(t, "%v", err)
	}
	s := &site{t: t}
	s.config = Config{
		Dir: dir, Plan: smallPlan(t, "2"), Jobs: 1, Log: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
		ShowToken: func(token string) error { s.organiser = token; return nil },
	}
	var err error
	s.roster, err = OpenRoster(dir, true)
	check(t, err)
	t.Cleanup(func() { check(t, s.roster.Close()) })
	return s
}

// A readyListener tells when it is first asked for a connection.
type readyListener struct {
	net.Listener
	ready func()
}

func (l readyListener) Accept() (net.Conn, error) {
	l.ready()
	return l.Listener.Accept()
}

// tryStart returns once the arena serves, or has refused to.
func (s *site) tryStart() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(s.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- Serve(ctx, readyListener{listener, sync.OnceFunc(func() { close(ready) })}, s.config) }()
	select {
	case err := <-ended:
		cancel()
		return err
	case <-ready:
	}
	s.url = "http://" + listener.Addr().String()
	s.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			s.t.Errorf("the arena stopped with: %v", err)
		}
	})
	s.t.Cleanup(s.stop)
	return nil
}

func (s *site) start() *site {
	s.t.Helper()
	check(s.t, s.tryStart())
	return s
}

// add returns a new entrant's token.
func (s *site) add(name, section string) string {
	s.t.Helper()
	var token strings.Builder
	check(s.t, s.roster.Add(name, section, &token))
	return strings.TrimSpace(token.String())
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (s *site) send(method, path string, body io.Reader, headers ...string) answer {
	s.t.Helper()
	r, err := http.NewRequest(method, s.url+path, body)
	check(s.t, err)
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	response, err := (&http.Transport{DisableKeepAlives: true, TLSClientConfig: s.tls}).RoundTrip(r)
	check(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	check(s.t, err)
	return answer{response.StatusCode, response.Header, string(data)}
}

func bearer(token string) []string {
	if token == "" {
		return nil
	}
	return []string{"Authorization", "Bearer " + token}
}

func (s *site) api(method, path, token, body string) answer {
	s.t.Helper()
	return s.send(method, api.Prefix+path, strings.NewReader(body), bearer(token)...)
}

func decode[T any](s *site, a answer) (v T) {
	s.t.Helper()
	if a.status >= 300 {
		s.t.Fatalf("the answer is %d %s", a.status, a.body)
	}
	check(s.t, json.Unmarshal([]byte(a.body), &v))
	return v
}

func get[T any](s *site, path, token string) T {
	s.t.Helper()
	return decode[T](s, s.api("GET", path, token, ""))
}

func (s *site) upload(token, filename, content string) answer {
	s.t.Helper()
	return s.api("POST", "/submissions?filename="+url.QueryEscape(filename), token, content)
}

// checked waits for a submission's check.
func (s *site) checked(token string, id int64) (sub Submission) {
	s.t.Helper()
	// A check may begin with a build, so it gets more patience than other waits.
	for start := time.Now(); sub.Status == "" || sub.Status == "waiting"; {
		if time.Since(start) > 5*time.Minute {
			s.t.Fatalf("waited five minutes for the check of %+v", sub)
		}
		sub = get[Submission](s, "/submissions/"+strconv.FormatInt(id, 10)+"?wait=5", token)
	}
	return sub
}

func (s *site) submit(token, filename, content string) Submission {
	s.t.Helper()
	return s.checked(token, decode[Submission](s, s.upload(token, filename, content)).ID)
}

// enter submits a bot that must pass.
func (s *site) enter(token, secret string) Submission {
	s.t.Helper()
	sub := s.submit(token, "bot.sh", player(s.t, secret))
	if !sub.Playing {
		s.t.Fatalf("a good bot does not play: %+v", sub)
	}
	return sub
}

// finish starts a section's finale, and waits for its end.
func (s *site) finish(section string) api.Standings {
	s.t.Helper()
	decode[api.Arena](s, s.api("POST", "/finale?section="+section, s.organiser, ""))
	return s.finished(section)
}

func (s *site) finished(section string) (table api.Standings) {
	s.t.Helper()
	// Each game gets the patience that Eventually has for one step.
	for table.Section.Stage != "finished" {
		last := table
		testenv.Eventually(s.t, "the finale to go on", func() bool {
			table = get[api.Standings](s, "/standings?section="+section, "")
			return table.Section.Stage != last.Section.Stage || table.Games != last.Games
		})
	}
	return table
}

// ladderGame waits for a ladder game of an entrant's.
func (s *site) ladderGame(name string) api.GameSummary {
	s.t.Helper()
	var games []api.GameSummary
	testenv.Eventually(s.t, "a ladder game", func() bool {
		games = get[api.Games](s, "/games?table=ladder&entrant="+url.QueryEscape(name), s.organiser).Games
		return len(games) > 0
	})
	return games[0]
}

const formType = "application/x-www-form-urlencoded"

// A session is a signed-in browser.
type session struct{ cookie, key string }

func (s *site) signIn(token string) session {
	s.t.Helper()
	a := s.send("POST", "/signin", strings.NewReader("token="+token), "Content-Type", formType)
	cookie, _, _ := strings.Cut(a.header.Get("Set-Cookie"), ";")
	key := regexp.MustCompile(`name="key" value="(\w+)"`).FindStringSubmatch(s.send("GET", "/submissions", nil, "Cookie", cookie).body)
	if key == nil {
		s.t.Fatalf("signing in gave %d %s", a.status, a.body)
	}
	return session{cookie, key[1]}
}

func names(table api.Standings) (list []string) {
	for _, row := range table.Rows {
		list = append(list, row.Name)
	}
	return list
}

func (s *site) export() string {
	var out bytes.Buffer
	check(s.t, s.roster.Export(&out))
	return out.String()
}
