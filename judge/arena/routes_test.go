package arena

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/web"
	"github.com/gavel-judge/gavel/judge/replay"
)

func uploadForm(t testing.TB, key, content string) (io.Reader, string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	check(t, form.WriteField("key", key))
	file, err := form.CreateFormFile("file", "bot.sh")
	check(t, err)
	_, err = io.WriteString(file, content)
	check(t, err)
	check(t, form.Close())
	return &body, form.FormDataContentType()
}

// Every route is asked for red's things by each kind of user. No answer but
// those to red and the organiser may hold a word of red's.
func TestEveryRouteWithEveryToken(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red, blue, revoked := s.add("red", ""), s.add("blue", ""), s.add("green", "")
	s.add("late", "other")
	spare := s.submit(red, "spare.sh", crasher+"# of-red")
	own := s.enter(red, "of-red")
	game := s.ladderGame("red").ID
	s.enter(s.add("early", "done"), "of-red")
	s.finish("done")

	users := []string{"no token", "a wrong token", "a revoked token", "another entrant", "the owner", "the organiser"}
	tokens := []string{"", "gavel_aaaaaaaaaaaaaaaaaaaaaaaaaa", revoked, blue, red, s.organiser}
	sessions := []session{{}, {"gavel_session=WRONG", "wrong"}, s.signIn(revoked), s.signIn(blue), s.signIn(red), s.signIn(s.organiser)}
	check(t, s.roster.Revoke("green"))

	routes := []struct {
		pattern string
		want    [6]int
		// private says that the owner and the organiser get red's own words.
		private bool
	}{
		{"GET /healthz", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /arena.css", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /arena.js", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /rules", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /protocol", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /kits/{file}", [6]int{404, 404, 404, 404, 404, 404}, false},
		{"GET /gavel", [6]int{401, 401, 401, 404, 404, 404}, false},
		{"GET /{$}", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /games", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /games/{id}", [6]int{200, 200, 200, 200, 200, 200}, true},
		{"GET /games/{id}/replay", [6]int{200, 200, 200, 200, 200, 200}, true},
		{"GET /finales/{id}/{file...}", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"GET /signin", [6]int{200, 200, 200, 200, 200, 200}, false},
		{"POST /signin", [6]int{401, 401, 401, 303, 303, 303}, false},
		{"GET /submissions", [6]int{401, 401, 401, 403, 200, 200}, false},
		{"GET /submissions/{id}", [6]int{401, 401, 401, 404, 200, 200}, false},
		{"GET /submissions/{id}/file", [6]int{401, 401, 401, 404, 200, 200}, true},
		{"GET /organiser", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"GET /entrants.csv", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"GET /api/v1/arena", [6]int{200, 401, 401, 200, 200, 200}, false},
		{"GET /api/v1/standings", [6]int{200, 401, 401, 200, 200, 200}, false},
		{"GET /api/v1/games", [6]int{200, 401, 401, 200, 200, 200}, false},
		{"GET /api/v1/games/{id}/replay", [6]int{200, 401, 401, 200, 200, 200}, true},
		{"GET /api/v1/me", [6]int{401, 401, 401, 200, 200, 200}, false},
		{"GET /api/v1/submissions", [6]int{401, 401, 401, 403, 200, 200}, false},
		{"GET /api/v1/submissions/{id}", [6]int{401, 401, 401, 404, 200, 200}, false},
		{"GET /api/v1/submissions/{id}/file", [6]int{401, 401, 401, 404, 200, 200}, true},
		{"GET /api/v1/entrants", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"GET /api/v1/entrants.csv", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"POST /submissions", [6]int{401, 401, 401, 303, 303, 403}, false},
		{"POST /api/v1/submissions", [6]int{401, 401, 401, 201, 201, 403}, false},
		{"POST /submissions/{id}/refuse", [6]int{401, 401, 401, 403, 403, 303}, false},
		{"POST /submissions/{id}/restore", [6]int{401, 401, 401, 403, 403, 303}, false},
		{"POST /api/v1/submissions/{id}/refuse", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"POST /api/v1/submissions/{id}/restore", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"POST /exclude", [6]int{401, 401, 401, 403, 403, 303}, false},
		{"POST /include", [6]int{401, 401, 401, 403, 403, 303}, false},
		{"POST /api/v1/exclude", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"POST /api/v1/include", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"POST /deadline", [6]int{401, 401, 401, 403, 403, 303}, false},
		{"POST /api/v1/deadline", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"POST /finale", [6]int{401, 401, 401, 403, 403, 303}, false},
		{"POST /api/v1/finale", [6]int{401, 401, 401, 403, 403, 200}, false},
		{"POST /signout", [6]int{401, 401, 401, 303, 303, 303}, false},
	}
	var tried []string
	for _, route := range routes {
		tried = append(tried, route.pattern)
		method, path, _ := strings.Cut(route.pattern, " ")
		path = strings.NewReplacer(
			"{$}", "", "{id}/{file...}", "1/entrants/0.html", "/games/{id}", "/games/"+game, "{id}/re", fmt.Sprint(spare.ID, "/re"), "{id}", fmt.Sprint(own.ID),
		).Replace(path) + "?entrant=red"
		for i, user := range users {
			var body io.Reader = strings.NewReader("section=other&deadline=%2B1h&reason=copied&key=" + sessions[i].key + "&token=" + tokens[i])
			kind := formType
			if method == http.MethodPost && strings.Contains(path, "/submissions?") {
				body, kind = uploadForm(t, sessions[i].key, crasher)
			}
			headers := []string{"Content-Type", kind, "Cookie", sessions[i].cookie}
			if strings.HasPrefix(path, api.Prefix) {
				// The organiser's cookie must count for nothing here.
				headers = append(bearer(tokens[i]), "Content-Type", kind, "Cookie", sessions[5].cookie)
			}
			a := s.send(method, path, body, headers...)
			if a.status != route.want[i] {
				t.Errorf("%s with %s: %d, not %d: %.200s", route.pattern, user, a.status, route.want[i], a.body)
			}
			if shown := strings.Contains(a.body, "of-red"); shown && i < 4 || !shown && i >= 4 && route.private {
				t.Errorf("%s with %s: red's words are shown: %v", route.pattern, user, shown)
			}
			if policy := a.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s with %s: the policy is %q", route.pattern, user, policy)
			}
		}
	}
	if all := web.Patterns(); !slices.Equal(slices.Sorted(slices.Values(tried)), slices.Sorted(slices.Values(all))) {
		t.Errorf("the routes are %q, and those tried are %q", all, tried)
	}
	if list := get[api.Submissions](s, "/submissions", blue).Submissions; len(list) != 2 || list[0].Entrant != "blue" || list[1].Entrant != "blue" {
		t.Errorf("blue's uploads, sent with ?entrant=red, are %+v", list)
	}
	if a := s.send("GET", "/submissions", nil, "Cookie", sessions[4].cookie); a.status != http.StatusUnauthorized {
		t.Errorf("a cookie works after signing out: %d", a.status)
	}
}

func TestEachEntrantSeesOnlyItsOwnSeat(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red, blue := s.add("red", ""), s.add("blue", "")
	s.enter(red, "of-red")
	s.enter(blue, "of-blue")
	s.finish("main")
	for _, game := range get[api.Games](s, "/games", "").Games {
		for token, want := range map[string]string{"": "", red: "red", blue: "blue", s.organiser: "red blue"} {
			var cookie string
			if token != "" {
				cookie = s.signIn(token).cookie
			}
			file := s.api("GET", "/games/"+game.ID+"/replay", token, "").body
			for _, body := range []string{file, s.send("GET", "/games/"+game.ID, nil, "Cookie", cookie).body} {
				for _, word := range []string{"log-of-red", "note-of-red", "log-of-blue", "note-of-blue"} {
					if _, owner, _ := strings.Cut(word, "-of-"); strings.Contains(body, word) != strings.Contains(want, owner) {
						t.Errorf("%s, for whoever may see %q, is wrong about %s", game.ID, want, word)
					}
				}
			}
			if a := s.send("GET", "/finales/1/games/1.html", nil, "Cookie", cookie); a.header.Get("Location") != "/games/finale-1-1" {
				t.Errorf("the viewer's own page of a game is served: %d", a.status)
			}
			r, err := replay.Read(strings.NewReader(file))
			check(t, err)
			check(t, r.Verify(nil))
			if r.Header.Redacted != (token != s.organiser) {
				t.Errorf("for whoever may see %q, redacted is %v", want, r.Header.Redacted)
			}
			var private []int
			if token == red || token == blue {
				private = []int{slices.Index(r.Header.Names(), want)}
			}
			page := s.send("GET", "/games/"+game.ID, nil, "Cookie", cookie).body
			if !slices.Equal(r.Header.PrivateSeats, private) || strings.Contains(page, ">public copy<") != (token == "") {
				t.Errorf("for whoever may see %q, the private seats are %v, or the page has the wrong label", want, r.Header.PrivateSeats)
			}
		}
	}
}

func TestFormsFromElsewhereAreRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	boss, entrant := s.signIn(s.organiser), s.signIn(red)
	for name, try := range map[string][]string{
		"no key":                {""},
		"another session's key": {entrant.key},
		"another site":          {boss.key, "Sec-Fetch-Site", "cross-site"},
		"a sibling site":        {boss.key, "Sec-Fetch-Site", "same-site"},
		"another origin":        {boss.key, "Origin", "https://elsewhere.example"},
	} {
		if a := s.send("POST", "/finale", strings.NewReader("key="+try[0]), append(try[1:], "Cookie", boss.cookie, "Content-Type", formType)...); a.status != http.StatusForbidden {
			t.Errorf("a form with %s: %d", name, a.status)
		}
	}
	body, kind := uploadForm(t, boss.key, crasher)
	for _, a := range []answer{
		s.send("POST", "/submissions", body, "Cookie", entrant.cookie, "Content-Type", kind),
		s.send("POST", "/submissions", strings.NewReader(crasher), "Cookie", entrant.cookie, "Content-Type", "text/plain"),
		s.send("POST", "/signin", strings.NewReader("token="+red), "Content-Type", formType, "Sec-Fetch-Site", "cross-site"),
	} {
		if a.status != http.StatusForbidden {
			t.Errorf("a forged form got %d", a.status)
		}
	}
	if me := get[api.Me](s, "/me", red); me.Section.Stage != "open" || len(get[api.Submissions](s, "/submissions", red).Submissions) > 0 {
		t.Errorf("a refused form had an effect: %+v", me.Section)
	}
}

func TestWrongRequestsAreExplained(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.add("red", "a")
	s.add("blue", "b")
	for _, c := range []struct {
		method, path string
		status       int
		says         string
	}{
		{"GET", "/nothing", 404, "nothing at this address"},
		{"DELETE", "/submissions/1", 405, "takes only GET"},
		{"GET", "/standings?section=c", 404, `choose \"a\" or \"b\"`},
		{"GET", "/standings?table=cup", 400, "ladder or finale"},
		{"GET", "/standings?table=finale", 404, "not begun"},
		{"GET", "/games?page=0", 400, "whole number from 1"},
		{"GET", "/games/ladder-9/replay", 404, "no finished game"},
		{"GET", "/games/finale-1-0/replay", 404, "not begun"},
		{"GET", "/games/..%2Farena.db/replay", 404, "no finished game"},
		{"GET", "/submissions/x", 404, "no submission"},
		{"POST", "/finale", 400, "say which section"},
		{"POST", "/deadline?deadline=tomorrow", 400, "a date and a 24-hour time"},
		{"POST", "/deadline?deadline=2001-01-01T00:00Z", 400, "has passed already"},
	} {
		if a := s.api(c.method, c.path, s.organiser, ""); a.status != c.status || !strings.Contains(a.body, c.says) || !strings.HasPrefix(a.body, `{"error":`) {
			t.Errorf("%s %s: %d %s", c.method, c.path, a.status, a.body)
		}
	}
	post := func(body string) answer {
		return s.send("POST", api.Prefix+"/deadline", strings.NewReader(body), append(bearer(s.organiser), "Content-Type", "application/json")...)
	}
	for _, body := range []string{`{"\u`, `{"deadline":1}`, `{"deadline":"` + strings.Repeat("x", 1<<15) + `"}`} {
		if a := post(body); a.status != http.StatusBadRequest {
			t.Errorf("%.20s: %d %s", body, a.status, a.body)
		}
	}
	sections := decode[api.Arena](s, post(`{"section":"B","deadline":"2099-07-01 17:00 +02:00"}`)).Sections
	if sections[0].Deadline != nil || sections[1].DeadlineText != "Wed 1 Jul 2099, 17:00 UTC+02:00" {
		t.Errorf("the sections are %+v", sections)
	}
	asCurl := append(bearer(s.organiser), "Content-Type", formType)
	a := s.send("POST", api.Prefix+"/deadline?deadline=2099-08-01T00:00Z", strings.NewReader(`{"section":"b"}`), asCurl...)
	if sections := decode[api.Arena](s, a).Sections; sections[0].Deadline != nil || !strings.Contains(sections[1].DeadlineText, "Aug") {
		t.Errorf("after JSON that was called a form, the sections are %+v", sections)
	}
}

func TestAPathSentInPlaceOfItsFileIsNotAcknowledged(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	check(t, form.WriteField("file", "bot.py"))
	check(t, form.Close())
	a := s.send("POST", api.Prefix+"/submissions", &body, append(bearer(s.add("red", "")), "Content-Type", form.FormDataContentType())...)
	if a.status != http.StatusBadRequest || !strings.Contains(a.body, "file=@bot.py") {
		t.Errorf("the answer is %d %s", a.status, a.body)
	}
}

func TestTheFrontPageGivesTheMemoryLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.config.Plan.Contest.Settings.Limits.Memory = 1 << 30
	if page := s.start().send("GET", "/", nil).body; !strings.Contains(page, ">1 GiB<") {
		t.Errorf("the page should say 1 GiB:\n%s", page)
	}
}

func TestADamagedFinaleIsNotExplainedToThePublic(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.enter(s.add("red", ""), "x")
	s.finish("main")
	s.stop()
	games := filepath.Join(s.config.Dir, "finales", "1-main", "games")
	check(t, os.Rename(filepath.Join(games, "1.jsonl.gz"), filepath.Join(games, "0.jsonl.gz")))
	s.start()
	for _, path := range []string{"/standings", "/games"} {
		if a := s.api("GET", path, "", ""); a.status != http.StatusInternalServerError || strings.Contains(a.body, "1-main") {
			t.Errorf("%s: %d %s", path, a.status, a.body)
		}
	}
}
