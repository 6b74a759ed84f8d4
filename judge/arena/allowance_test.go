package arena

import (
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc"
	"golang.org/x/time/rate"
)

// fixedAllowance does not grow back while a test runs.
func fixedAllowance(units int) *rate.Limiter { return rate.NewLimiter(rate.Every(24*time.Hour), units) }

func TestACrowdWithoutTokensKeepsNoEntrantOut(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	t.Cleanup(func() { log.Close() })
	s.config.public, s.config.Log = fixedAllowance(4), slog.New(slog.NewTextHandler(log, nil))
	var tokens []string
	for i := range 100 {
		tokens = append(tokens, s.add(fmt.Sprint("team-", i), ""))
	}
	s.start()
	crowd := func() []answer {
		return []answer{
			s.api("GET", "/standings", "", ""),
			s.api("GET", "/standings", "wrong", ""),
			s.send("GET", "/submissions", nil, "Cookie", "gavel_session=WRONG"),
			s.send("POST", "/signin", strings.NewReader("token=wrong"), "Content-Type", formType),
		}
	}
	for i, a := range crowd() {
		if a.status != []int{200, 401, 401, 401}[i] {
			t.Errorf("request %d, within the allowance: %d", i, a.status)
		}
	}
	for i, a := range crowd() {
		if a.status != http.StatusTooManyRequests || a.header.Get("Retry-After") == "" || !strings.Contains(a.body, "without a valid token") {
			t.Errorf("request %d, past the allowance: %d %s", i, a.status, a.body)
		}
	}

	for _, path := range []string{"/healthz", "/signin", "/arena.css"} {
		if a := s.send("GET", path, nil); a.status != http.StatusOK {
			t.Errorf("%s: %d", path, a.status)
		}
	}
	if a := s.send("GET", "/", nil, "Cookie", s.signIn(tokens[0]).cookie); a.status != http.StatusOK {
		t.Errorf("the standings, after signing in: %d", a.status)
	}
	var uploads conc.WaitGroup
	for _, token := range tokens {
		uploads.Go(func() {
			if a := s.upload(token, "bot.zip", "junk"); a.status != http.StatusCreated {
				t.Errorf("an upload: %d %s", a.status, a.body)
			}
		})
	}
	uploads.Wait()
	s.stop()
	logged, err := os.ReadFile(log.Name())
	check(t, err)
	if strings.Count(string(logged), "too many requests") != 1 || strings.Contains(string(logged), "status=429") {
		t.Errorf("the crowd should be logged once, and not for each refusal:\n%s", logged)
	}
}

func TestReplaysAndLongAnswersCostThePublicMore(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.config.public = fixedAllowance(22)
	s.start().enter(s.add("red", ""), "x")
	page := "/games/" + s.ladderGame("red").ID
	if a := s.send("GET", page, nil); a.status != http.StatusOK || len(a.body) < 16<<10 {
		t.Fatalf("the game's page: %d, with %d bytes", a.status, len(a.body))
	}
	// The request took 1 and the replay 20, so only the answer's length can have taken the last.
	if a := s.api("GET", "/standings", "", ""); a.status != http.StatusTooManyRequests {
		t.Errorf("after a game's page: %d", a.status)
	}
}
