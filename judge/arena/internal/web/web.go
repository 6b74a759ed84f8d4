// Package web is an arena's pages and its JSON API. Pages know their user by a
// cookie, and the API only by a bearer token, so that no other site can call it.
package web

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gavel-judge/gavel/examples/starter"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/director"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

const (
	policy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	// maxForm bounds every body but an upload.
	maxForm = 16 << 10
)

// A Site serves one arena.
type Site struct {
	*director.Director
	mux     *http.ServeMux
	origins *http.CrossOriginProtection
	// Uploads and replays each do their hard work one at a time, which leaves
	// the cores to the bots however many people come at once.
	copying, rendering sync.Mutex
	uploaders          uploaders
	finales            finaleSites
	stopping           <-chan struct{}
	public             *rate.Limiter
	crowded            rate.Sometimes
	// These pages never change while the arena runs, so each is made once.
	rules, protocol func() (template.HTML, error)
	kits            func() []string
}

// An access says who may use a route.
type access int

const (
	// always is for anyone, even once the public's allowance is spent.
	always access = iota
	anyone
	// members are the entrants and the organiser.
	members
	entrants
	organiser
)

func (a access) needsToken() bool { return a > anyone }

type route struct {
	pattern string
	access  access
	handle  func(*call) error
}

func (s *Site) routes() []route {
	return []route{
		{"GET /healthz", always, s.health},
		{"GET /arena.css", always, stylesheet},
		{"GET /arena.js", always, script},
		{"GET /rules", anyone, s.rulesPage},
		{"GET /protocol", anyone, s.protocolPage},
		{"GET /kits/{file}", anyone, s.kitFile},
		{"GET /gavel", members, s.executableFile},
		{"GET /{$}", anyone, s.standingsPage},
		{"GET /games", anyone, s.gamesPage},
		{"GET /games/{id}", anyone, s.replayPage},
		{"GET /games/{id}/replay", anyone, s.replayFile},
		{"GET /finales/{id}/{file...}", anyone, s.finalePage},
		{"GET /signin", always, s.signInPage},
		{"POST /signin", always, s.signIn},
		{"POST /signout", members, s.signOut},
		{"GET /submissions", members, s.submissionsPage},
		{"POST /submissions", entrants, s.upload},
		{"GET /submissions/{id}", members, s.submissionPage},
		{"GET /submissions/{id}/file", members, s.submissionFile},
		{"POST /submissions/{id}/refuse", organiser, s.refuse},
		{"POST /submissions/{id}/restore", organiser, s.restore},
		{"GET /organiser", organiser, s.organiserPage},
		{"GET /entrants.csv", organiser, s.export},
		{"POST /deadline", organiser, s.setDeadline},
		{"POST /exclude", organiser, s.exclude},
		{"POST /include", organiser, s.include},
		{"POST /finale", organiser, s.startFinale},

		{"GET /api/v1/arena", anyone, s.arenaJSON},
		{"GET /api/v1/standings", anyone, s.standingsJSON},
		{"GET /api/v1/games", anyone, s.gamesJSON},
		{"GET /api/v1/games/{id}/replay", anyone, s.replayFile},
		{"GET /api/v1/me", members, s.meJSON},
		{"GET /api/v1/submissions", members, s.submissionsJSON},
		{"POST /api/v1/submissions", entrants, s.upload},
		{"GET /api/v1/submissions/{id}", members, s.submissionJSON},
		{"GET /api/v1/submissions/{id}/file", members, s.submissionFile},
		{"POST /api/v1/submissions/{id}/refuse", organiser, s.refuse},
		{"POST /api/v1/submissions/{id}/restore", organiser, s.restore},
		{"GET /api/v1/entrants", organiser, s.entrantsJSON},
		{"GET /api/v1/entrants.csv", organiser, s.export},
		{"POST /api/v1/deadline", organiser, s.setDeadline},
		{"POST /api/v1/exclude", organiser, s.exclude},
		{"POST /api/v1/include", organiser, s.include},
		{"POST /api/v1/finale", organiser, s.startFinale},
	}
}

// New returns the site of a Director's arena. Requests that are only waiting
// are answered once stopping closes.
func New(d *director.Director, public *rate.Limiter, stopping <-chan struct{}) *Site {
	s := &Site{Director: d, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection(), public: public, stopping: stopping}
	s.crowded.Interval = time.Minute
	s.rules = sync.OnceValues(s.renderRules)
	s.protocol = sync.OnceValues(func() (template.HTML, error) { return s.manualPage("PROTOCOL.md") })
	s.kits = sync.OnceValue(func() []string { return starter.Offered(s.game()) })
	s.finales.byID, s.uploaders.byID = map[int64]finaleSite{}, map[int64]*uploader{}
	for _, r := range append(s.routes(), route{"/", anyone, s.noRoute}) {
		s.mux.HandleFunc(r.pattern, func(w http.ResponseWriter, req *http.Request) { s.serve(r, w, req) })
	}
	return s
}

// Patterns lists the routes, so that a test can show that it has tried them all.
func Patterns() (patterns []string) {
	for _, r := range new(Site).routes() {
		patterns = append(patterns, r.pattern)
	}
	return patterns
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Frame-Options", "DENY")
	h.Set("Referrer-Policy", "same-origin")
	// Most answers depend on who asks, so no proxy may keep one.
	h.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

func (s *Site) serve(route route, w http.ResponseWriter, r *http.Request) {
	start, body := time.Now(), r.Body
	c := &call{ResponseWriter: w, r: r, api: strings.HasPrefix(r.URL.Path, "/api/"), public: s.public}
	err := s.authorise(c, route)
	if err != nil || route.access != always {
		err = cmp.Or(s.throttle(c, 1), err)
	}
	if err == nil {
		err = route.handle(c)
	}
	switch {
	case err == nil || c.status != 0:
	case r.ContentLength != 0:
		s.explainAndLinger(c, body, err)
	default:
		s.explain(c, err)
	}
	// Neither the query nor a header is logged: someone may have put a token there.
	facts := []any{
		"method", r.Method, "path", text.Clip(r.URL.Path, 200), "status", c.status, "ms", time.Since(start).Milliseconds(),
		"user", c.userName(), "from", r.RemoteAddr,
	}
	level := slog.LevelInfo
	switch {
	case c.status >= http.StatusInternalServerError:
		level, facts = slog.LevelError, append(facts, "error", err)
	case c.status == http.StatusTooManyRequests && !c.user.Known():
		level = slog.LevelDebug // A flood must not fill the disk.
	case err != nil:
		facts = append(facts, "error", err)
	case r.Method != http.MethodPost:
		level = slog.LevelDebug
	}
	s.Log.Log(r.Context(), level, "request", facts...)
}

// A refusal is an error with its own status.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refusef(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// statusOf returns the status that a request's outcome is answered with.
func statusOf(err error) int {
	var own *refusal
	switch {
	case err == nil:
		return http.StatusOK
	case errors.As(err, &own):
		return own.status
	case errors.Is(err, store.ErrClosed):
		return http.StatusConflict
	case errors.Is(err, results.ErrVoid):
		return http.StatusGone
	case errors.Is(err, store.ErrNotFound):
		return http.StatusNotFound
	case badinput.Is(err):
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

// explain answers with an error. It gives the details only if the request is to blame.
func (s *Site) explain(c *call, err error) {
	status, message := statusOf(err), err.Error()
	if status == http.StatusInternalServerError {
		message = "the arena failed to do that, and its log says why: try again, or tell the organiser"
	}
	if status == http.StatusUnauthorized {
		c.Header().Set("WWW-Authenticate", `Bearer realm="gavel"`)
	}
	c.Header().Set("Content-Security-Policy", policy)
	// If these fail, the client has gone.
	switch {
	case c.api:
		_ = writeJSON(c, status, api.Error{Error: message})
	case status == http.StatusUnauthorized:
		_ = renderSignIn(c, status, message)
	default:
		_ = render(c, status, "error", frame{Title: http.StatusText(status)}, message)
	}
}

func (s *Site) noRoute(c *call) error {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		other := &http.Request{Method: method, URL: c.r.URL, Host: c.r.Host}
		if _, pattern := s.mux.Handler(other); pattern != "/" {
			c.Header().Add("Allow", method)
		}
	}
	if allowed := c.Header().Values("Allow"); allowed != nil {
		return refusef(http.StatusMethodNotAllowed, "this address takes only %s", text.List(allowed, "and"))
	}
	return refusef(http.StatusNotFound, "there is nothing at this address")
}

func (s *Site) health(c *call) error {
	if err := s.Store.Ping(); err != nil {
		return err
	}
	c.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, err := fmt.Fprintln(c, "ok")
	return err
}
