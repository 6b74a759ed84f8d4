package web

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"golang.org/x/time/rate"

	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

const cookieName = "gavel_session"

// A call is one request, and its answer.
type call struct {
	http.ResponseWriter
	r      *http.Request
	api    bool
	user   store.User
	cookie string
	status int
	public *rate.Limiter
}

func (c *call) WriteHeader(status int) {
	c.status = status
	c.ResponseWriter.WriteHeader(status)
}

func (c *call) Write(p []byte) (int, error) {
	if c.status == 0 {
		c.status = http.StatusOK
	}
	c.charge(len(p))
	return c.ResponseWriter.Write(p)
}

func (c *call) Unwrap() http.ResponseWriter { return c.ResponseWriter }

func (c *call) query(name string) string { return c.r.URL.Query().Get(name) }

func (c *call) userName() string {
	switch {
	case c.user.Organiser:
		return "(organiser)"
	case c.user.Entrant != nil:
		return c.user.Entrant.Name
	}
	return ""
}

// secure reports whether the browser uses TLS. A forged header affects only the sender's own cookie.
func (c *call) secure() bool {
	return c.r.TLS != nil || strings.HasPrefix(c.r.Header.Get("X-Forwarded-Proto"), "https") ||
		strings.HasPrefix(c.r.Header.Get("Origin"), "https://")
}

// download marks the answer as a file to save, never one to show.
func (c *call) download(name, kind string) {
	c.Header().Set("Content-Type", kind)
	c.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

// sendFile answers with a file to save, which may be large.
func (c *call) sendFile(path, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := http.NewResponseController(c).SetWriteDeadline(time.Now().Add(uploadTime)); err != nil {
		return err
	}
	c.download(name, "application/octet-stream")
	http.ServeContent(c, c.r, "", time.Time{}, file)
	return nil
}

// waitUntil asks done at each change in the arena, until it is true or timeout has passed.
func (s *Site) waitUntil(c *call, timeout time.Duration, done func() (bool, error)) error {
	limit := time.After(timeout)
	for last := false; ; {
		changed := s.Changed()
		if ok, err := done(); ok || last || err != nil {
			return err
		}
		select {
		case <-changed:
			continue
		case <-limit:
		case <-s.stopping:
		case <-c.r.Context().Done():
		}
		last = true
	}
}

func (c *call) redirect(path string) error {
	http.Redirect(c, c.r, path, http.StatusSeeOther)
	return nil
}

func writeJSON[T any](c *call, status int, v T) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return c.answer(status, "application/json", append(data, '\n'))
}

// answer sends a response with its length, so that the client need not wait for the handler to end.
func (c *call) answer(status int, kind string, data []byte) error {
	c.Header().Set("Content-Type", kind)
	c.Header().Set("Content-Length", strconv.Itoa(len(data)))
	c.WriteHeader(status)
	_, err := c.Write(data)
	return err
}

// formKey is the secret in a session's forms. Another site cannot know it, so cannot forge a form.
func (c *call) formKey() string {
	sum := sha256.Sum256([]byte("form " + c.cookie))
	return hex.EncodeToString(sum[:16])
}

func (c *call) checkFormKey(given string) error {
	if !c.api && subtle.ConstantTimeCompare([]byte(given), []byte(c.formKey())) != 1 {
		return refusef(http.StatusForbidden, "that form is from another site or an earlier sign-in: load the page again")
	}
	return nil
}

// authorise identifies the user, and checks that they may use the route.
func (s *Site) authorise(c *call, r route) error {
	if err := s.identify(c); err != nil {
		return err
	}
	switch {
	case r.access.needsToken() && !c.user.Known() && c.api:
		return refusef(http.StatusUnauthorized, "this needs a token: send the header Authorization: Bearer TOKEN")
	case r.access.needsToken() && !c.user.Known():
		return errSignedOut(r)
	case r.access == entrants && c.user.Entrant == nil:
		return refusef(http.StatusForbidden, "the organiser cannot submit: use an entrant's token")
	case r.access == organiser && !c.user.Organiser:
		return refusef(http.StatusForbidden, "only the organiser may do that")
	case !strings.HasPrefix(r.pattern, http.MethodPost):
		return nil
	case !c.api && s.origins.Check(c.r) != nil:
		return refusef(http.StatusForbidden, "that form was sent from another site")
	case r.access == entrants:
		return nil // An upload is read as it arrives, its form key too.
	}
	if err := c.readForm(); err != nil || !r.access.needsToken() {
		return err
	}
	return c.checkFormKey(c.r.PostForm.Get("key"))
}

// readForm reads a small body into the request's Form. It may be a JSON object.
func (c *call) readForm() error {
	body, err := io.ReadAll(http.MaxBytesReader(c.ResponseWriter, c.r.Body, maxForm))
	c.r.Body = io.NopCloser(bytes.NewReader(body))
	kind, _, _ := mime.ParseMediaType(c.r.Header.Get("Content-Type"))
	// Go by the content, since curl -d labels even JSON as a form.
	if c.api && bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		kind, c.r.Body = "application/json", http.NoBody
	}
	if err == nil {
		err = c.r.ParseForm()
	}
	if err == nil && kind == "multipart/form-data" {
		err = c.r.ParseMultipartForm(maxForm)
	}
	if err == nil && kind == "application/json" && len(body) > 0 {
		err = readFields(body, c.r.Form)
	}
	if err != nil {
		return refusef(http.StatusBadRequest, "the body must be a form, or a JSON object of strings and booleans, of at most %d KiB", maxForm>>10)
	}
	return nil
}

func readFields(body []byte, form url.Values) error {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(body, &fields)
	for name, raw := range fields {
		value := string(raw)
		if value != "true" && value != "false" {
			value = ""
			err = errors.Join(err, json.Unmarshal(raw, &value))
		}
		form.Set(name, value)
	}
	return err
}

func errToken() error {
	return refusef(http.StatusUnauthorized, "that token is wrong, or has been replaced or revoked: ask the organiser for a new one")
}

func (s *Site) identify(c *call) (err error) {
	if !c.api {
		if cookie, missing := c.r.Cookie(cookieName); missing == nil {
			c.cookie = cookie.Value
			c.user, err = s.Store.Session(c.cookie, time.Now())
		}
		return err
	}
	// Any other scheme is for a proxy in front.
	scheme, token, _ := strings.Cut(c.r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	if c.user, err = s.Store.User(token); err == nil && !c.user.Known() {
		return errToken()
	}
	return err
}
