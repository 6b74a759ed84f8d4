package arena

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

const (
	maxAnswer = 1 << 20
	// outage is how long Wait keeps trying an arena that is down, as during a restart.
	outage = 2 * time.Minute
)

// A Submission is an upload and the result of its check, as the API has it.
type Submission = api.Submission

// A Client submits to an arena.
type Client struct {
	base, token string
	http        *http.Client
}

// NewClient returns a client for the arena at an address, with an entrant's token.
func NewClient(address, token string) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, badinput.Errorf("%q is not an arena's address, such as https://arena.example.org", address)
	}
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, badinput.Errorf("the token holds a space or an unusual character: copy it again")
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSHandshakeTimeout: 30 * time.Second,
		ExpectContinueTimeout: 5 * time.Second, ResponseHeaderTimeout: 2 * time.Minute, DisableKeepAlives: true,
	}
	// An arena is always at the root of its host. A path means that the user copied a page's address.
	return &Client{u.Scheme + "://" + u.Host, token, &http.Client{
		Transport: transport,
		// Following a redirect would turn an upload into a GET, or send the token elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// unreachable marks a failure that may be temporary.
type unreachable struct{ error }

func (c *Client) request(ctx context.Context, path string, upload *os.File) (*http.Request, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+api.Prefix+path, nil)
	if err != nil {
		return nil, err
	}
	r.Header.Set("Authorization", "Bearer "+c.token)
	if upload == nil {
		return r, nil
	}
	info, err := upload.Stat()
	if err != nil {
		return nil, err
	}
	r.Method, r.Body, r.ContentLength = http.MethodPost, io.NopCloser(upload), info.Size()
	r.Header.Set("Content-Type", "application/octet-stream")
	// The arena can then refuse before a byte is sent.
	r.Header.Set("Expect", "100-continue")
	return r, nil
}

func ask[T any](ctx context.Context, c *Client, path string, upload *os.File) (*T, error) {
	r, err := c.request(ctx, path, upload)
	if err != nil {
		return nil, err
	}
	answer, err := c.http.Do(r)
	if err != nil {
		return nil, unreachable{fmt.Errorf("cannot reach %s: %w", c.base, errors.Unwrap(err))}
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxAnswer))
	if err != nil {
		return nil, unreachable{fmt.Errorf("%s broke off its answer: %w", c.base, err)}
	}
	var result T
	var refusal api.Error
	switch status := answer.StatusCode; {
	case status < 300 && json.Unmarshal(body, &result) == nil:
		return &result, nil
	case status/100 == 3:
		return nil, fmt.Errorf("%s sends its visitors to %s: if that is the arena, give it to --to", c.base, text.Line(answer.Header.Get("Location")))
	case json.Unmarshal(body, &refusal) == nil && refusal.Error != "":
		err = fmt.Errorf("%s: %s", c.base, text.Line(refusal.Error))
	case status == http.StatusRequestEntityTooLarge:
		err = fmt.Errorf("a proxy in front of %s finds the upload too large: tell the organiser", c.base)
	case status == http.StatusBadGateway || status == http.StatusGatewayTimeout:
		err = fmt.Errorf("a proxy in front of %s gets no answer from the arena, which may be down", c.base)
	default:
		err = fmt.Errorf("%s answered %s, and not as an arena does: check the address", c.base, text.Line(answer.Status))
	}
	if answer.StatusCode >= 500 {
		err = unreachable{err}
	}
	return nil, err
}

// Upload sends a bot, which is [icfp:|course:]PATH, and returns once the arena
// has stored it. A folder goes as a zip. If name is not "", the token must be
// that entrant's.
func (c *Client) Upload(ctx context.Context, spec, name string) (*Submission, error) {
	scratch, err := os.MkdirTemp("", "gavel-upload-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	file, query, err := bundle(spec, scratch)
	if err != nil {
		return nil, fmt.Errorf("bot %s: %w", text.Shell(spec), err)
	}
	defer file.Close()
	me, err := ask[api.Me](ctx, c, "/me", nil)
	if err != nil {
		return nil, err
	}
	if name != "" && me.Name != "" && text.NameKey(name) != text.NameKey(me.Name) {
		return nil, badinput.Errorf("the token is that of %q, not %q: an arena knows an entrant by its token, so leave out --name", me.Name, name)
	}
	sub, err := ask[Submission](ctx, c, "/submissions?"+query.Encode(), file)
	if errors.As(err, new(unreachable)) {
		err = fmt.Errorf("%w; the upload was not acknowledged: send it again", err)
	}
	return sub, err
}

// Wait returns a submission, with its log, once it has been checked.
func (c *Client) Wait(ctx context.Context, id int64) (*Submission, error) {
	for heard := time.Now(); ; {
		sub, err := ask[Submission](ctx, c, fmt.Sprintf("/submissions/%d?wait=25", id), nil)
		switch {
		case err == nil && sub.Status != string(store.Waiting):
			return sub, nil
		case err == nil:
			heard = time.Now()
		case !errors.As(err, new(unreachable)) || time.Since(heard) > outage:
			return nil, fmt.Errorf("%w; submission %d is stored all the same: see %s", err, id, c.Page(id))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// Page returns the address of a submission's page.
func (c *Client) Page(id int64) string { return fmt.Sprintf("%s/submissions/%d", c.base, id) }
