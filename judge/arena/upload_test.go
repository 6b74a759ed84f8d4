package arena

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/internal/archive"
)

func zipOf(t testing.TB, namesAndContents ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		file, err := archive.Create(namesAndContents[i])
		check(t, err)
		_, err = io.WriteString(file, namesAndContents[i+1])
		check(t, err)
	}
	check(t, archive.Close())
	return out.String()
}

func TestBrokenEntriesAreRefusedAndTheLastGoodOnePlays(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	good := s.enter(red, "x")
	for _, c := range [][4]string{
		{"bot", crasher, "crash at setup", "no such module"},
		{"bot.exe", "MZ\x00\x00", "Windows program", ""},
		{"bot.sh", "#!/bin/sh\r\n", "CRLF", ""},
		{"bot.c", "int helper() {}", "no main function", ""},
		{"bot.zip", "not a zip", "damaged", ""},
		{"bot.zip", zipOf(t, "bot", crasher, "../out", "x"), "leads outside", ""},
		{"bot.zip", zipOf(t, "a.txt", "a", "b.txt", "b"), "no file called bot", ""},
		{"../../up.sh", crasher, "crash at setup", ""},
	} {
		sub := s.submit(red, c[0], c[1])
		if sub.Status != "refused" || !strings.Contains(sub.Reason, c[2]) || !strings.Contains(sub.Log, c[3]) || strings.Contains(sub.Filename, "/") {
			t.Errorf("%s: %+v", c[0], sub)
		}
		if strings.Contains(sub.Reason+sub.Log, s.config.Dir) {
			t.Errorf("%s: the answer names the data folder: %+v", c[0], sub)
		}
	}
	if !s.checked(red, good.ID).Playing {
		t.Error("a refused upload displaced the good one")
	}
}

func TestAnEntrantCanFindItsHashInTheFinale(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	zipped := s.submit(s.add("red", ""), "bot.zip", zipOf(t, "bot", player(t, "x"), "data", "y"))
	plain := s.enter(s.add("blue", ""), "z")
	s.finish("main")
	specs, _ := filepath.Glob(filepath.Join(s.config.Dir, "finales", "*", "contest.json"))
	if len(specs) != 1 {
		t.Fatalf("the finales are %v", specs)
	}
	finale, err := contest.Open(filepath.Dir(specs[0]))
	check(t, err)
	blue, red := finale.Spec.Entrants[0], finale.Spec.Entrants[1]
	if blue.SHA256 != plain.SHA256 || strings.Contains(plain.Log, "SHA-256") || !strings.Contains(zipped.Log, red.SHA256) {
		t.Errorf("the finale has %+v, and the submissions are %+v and %+v", finale.Spec.Entrants, plain, zipped)
	}
}

// open begins an upload of size bytes, and sends its first part.
func (s *site) open(token string, size int, first string) *net.TCPConn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	check(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", token, size, first)
	check(s.t, err)
	return conn.(*net.TCPConn)
}

func (s *site) awaitUploads(n int) {
	testenv.Eventually(s.t, "uploads in progress", func() bool {
		files, _ := os.ReadDir(filepath.Join(s.config.Dir, "scratch"))
		count := 0
		for _, f := range files {
			if strings.HasPrefix(f.Name(), "upload-") {
				count++
			}
		}
		return count == n
	})
}

func wantAnswer(t testing.TB, conn net.Conn, status, says string) {
	t.Helper()
	if got, _ := io.ReadAll(conn); !bytes.HasPrefix(got, []byte("HTTP/1.1 "+status)) || !bytes.Contains(got, []byte(says)) {
		t.Errorf("the answer should be %s with %q:\n%s", status, says, got)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

func TestUploadLimits(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red, blue := s.add("red", ""), s.add("blue", "")
	wantAnswer(t, s.open(red, 1<<30, ""), "413", "limit of 128 MiB")
	if a := s.send("POST", api.Prefix+"/submissions", io.LimitReader(zeros{}, archive.MaxBytes+1), bearer(red)...); a.status != http.StatusRequestEntityTooLarge {
		t.Errorf("an upload of unstated length, past the limit: %d %s", a.status, a.body)
	}
	first, second := s.open(red, 100, "#!"), s.open(red, 100, "#!")
	s.awaitUploads(2)
	if a := s.upload(red, "bot", crasher); a.status != http.StatusTooManyRequests || !strings.Contains(a.body, "at once") {
		t.Errorf("a third upload at once: %d %s", a.status, a.body)
	}
	for _, conn := range []*net.TCPConn{first, second} {
		check(t, conn.CloseWrite())
		wantAnswer(t, conn, "400", "did not arrive whole")
	}
	s.awaitUploads(0)
	for _, a := range []answer{s.upload(red, "bot", ""), s.upload(red, "a\x1b[0m", crasher), s.api("POST", "/submissions?dialect=icfp", red, crasher)} {
		if a.status != http.StatusBadRequest {
			t.Errorf("a bad upload got %d %s", a.status, a.body)
		}
	}
	if list := get[api.Submissions](s, "/submissions", red).Submissions; len(list) > 0 {
		t.Errorf("uploads that were turned away are recorded: %+v", list)
	}

	start, taken := time.Now(), 0
	a := s.upload(blue, "bot.zip", "junk")
	for ; a.status == http.StatusCreated && taken < 10+int(time.Since(start).Minutes()); taken++ {
		a = s.upload(blue, "bot.zip", "junk")
	}
	if taken < 10 || a.status != http.StatusTooManyRequests || a.header.Get("Retry-After") == "" {
		t.Errorf("after %d uploads in a row: %d %s", taken, a.status, a.body)
	}
	decode[Submission](s, s.upload(red, "bot.zip", "junk"))
}

// Otherwise an entrant could hold an upload open, and go on working.
func TestAnUploadMustEndBeforeTheDeadline(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	conn := s.open(red, len(crasher), crasher[:2])
	s.awaitUploads(1)
	check(t, s.roster.SetDeadline("", "+1s", false))
	testenv.Eventually(t, "the deadline", func() bool { return get[api.Me](s, "/me", red).Section.Stage != "open" })
	_, err := io.WriteString(conn, crasher[2:])
	check(t, err)
	wantAnswer(t, conn, "409", "the deadline was")
	if table := s.finished("main"); len(table.Rows) > 0 {
		t.Errorf("a finale without entries has the rows %+v", table.Rows)
	}
}

func TestAFailureOfTheJudgeRefusesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	id := s.enter(red, "x").ID
	s.stop()
	// New rules have it checked again, and the judge then cannot find its file.
	file := filepath.Join(s.config.Dir, "submissions", fmt.Sprint(id))
	check(t, os.Rename(file, file+".away"))
	s.config.Plan, s.config.Change = smallPlan(t, "3"), true
	s.start()
	path := fmt.Sprint("/submissions/", id)
	testenv.Eventually(t, "the judge to fail", func() bool { return get[Submission](s, path, red).Reason != "" })
	if sub := get[Submission](s, path, red); sub.Status != "waiting" || !strings.Contains(sub.Reason, "will try again") {
		t.Errorf("the entrant sees %+v", sub)
	}
	if page := s.send("GET", "/organiser", nil, "Cookie", s.signIn(s.organiser).cookie).body; !strings.Contains(page, "no such file") {
		t.Errorf("the organiser is not told the cause:\n%s", page)
	}
	if section := decode[api.Arena](s, s.api("POST", "/finale", s.organiser, "")).Sections[0]; section.Stage != "frozen" || section.Waiting != 1 || section.Seed != nil {
		t.Errorf("with a check to come, the section is %+v", section)
	}
	check(t, os.Rename(file+".away", file))
	if table := s.finished("main"); len(table.Rows) != 2 || !strings.Contains(fmt.Sprint(names(table)), "red") {
		t.Errorf("the finale of a lone entrant and a bundled bot is %+v", table.Rows)
	}
}

// BenchmarkCheckInARush reports how much longer a check takes while 100
// entrants each upload 8 MiB. The senders run on the same cores.
func BenchmarkCheckInARush(b *testing.B) {
	var quiet, rushed time.Duration
	for b.Loop() {
		s := newSite(b).start()
		timed := func(name string) time.Duration {
			token, start := s.add(name, ""), time.Now()
			s.enter(token, "x")
			return time.Since(start)
		}
		var tokens []string
		for i := range 100 {
			tokens = append(tokens, s.add(fmt.Sprint("team-", i), ""))
		}
		timed("first")
		quiet += timed("quiet")
		var uploads conc.WaitGroup
		for _, token := range tokens {
			uploads.Go(func() {
				if a := s.send("POST", api.Prefix+"/submissions?filename=bot.zip", io.LimitReader(zeros{}, 8<<20), bearer(token)...); a.status != http.StatusCreated {
					b.Errorf("an upload: %d %s", a.status, a.body)
				}
			})
		}
		rushed += timed("rushed")
		uploads.Wait()
		s.stop()
	}
	b.ReportMetric(float64(rushed)/float64(quiet), "rushed/quiet")
	b.ReportMetric(float64(rushed.Milliseconds())/float64(b.N), "rushed-ms")
}

func TestClientThroughATLSProxy(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	target, err := url.Parse(s.url)
	check(t, err)
	// It rewrites Host, as many proxies do.
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.SetXForwarded()
	}})
	defer proxy.Close()
	client, err := NewClient(proxy.URL+"/submissions", red+"\r\n")
	check(t, err)
	client.http.Transport.(*http.Transport).TLSClientConfig = proxy.Client().Transport.(*http.Transport).TLSClientConfig

	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "lib"), 0o755))
	check(t, os.WriteFile(filepath.Join(dir, "lib", "main.sh"), []byte(player(t, "x")), 0o644))
	check(t, os.WriteFile(filepath.Join(dir, "bot"), []byte("#!/bin/sh\n. ./lib/main.sh\n"), 0o644))
	if _, err := client.Upload(t.Context(), dir, "blue"); !badinput.Is(err) {
		t.Errorf("with another's name: %v", err)
	}
	sub, err := client.Upload(t.Context(), dir, "Red")
	check(t, err)
	sub, err = client.Wait(t.Context(), sub.ID)
	check(t, err)
	if !sub.Playing || !strings.Contains(sub.Log, "passed the check") {
		t.Errorf("a folder bot: %+v", sub)
	}

	r, err := http.NewRequest(http.MethodPost, proxy.URL+"/signin", strings.NewReader("token="+red))
	check(t, err)
	r.Header = http.Header{"Content-Type": {formType}, "Origin": {proxy.URL}, "Sec-Fetch-Site": {"same-origin"}}
	response, err := proxy.Client().Transport.RoundTrip(r)
	check(t, err)
	response.Body.Close()
	if cookies := response.Cookies(); len(cookies) != 1 || !cookies[0].Secure || !cookies[0].HttpOnly || response.Header.Get("Location") != "/submissions" {
		t.Errorf("signing in gave %s %v", response.Status, response.Header)
	}
}

func TestClientExplainsWhatIsNoArena(t *testing.T) {
	t.Parallel()
	for says, handler := range map[string]http.Handler{
		"not as an arena does": http.NotFoundHandler(),
		"sends its visitors":   http.RedirectHandler("/elsewhere", http.StatusFound),
	} {
		server := httptest.NewServer(handler)
		client, err := NewClient(server.URL, "token")
		check(t, err)
		_, err = client.Upload(context.Background(), "testdata/bot.sh", "")
		wantError(t, err, says)
		server.Close()
	}
}
