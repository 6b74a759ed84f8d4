package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/deadline"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/viewer"
)

//go:embed pages/*.html
var pageFiles embed.FS

//go:embed pages/arena.css
var ownStyles string

//go:embed pages/arena.js
var ownScript string

// How many seconds an open page waits before it looks for news.
const (
	soon     = 2
	steadily = 5
	slowly   = 20
)

func soonIf(pending bool) int {
	if pending {
		return soon
	}
	return 0
}

// A frame is what surrounds every page.
type frame struct {
	Title, Tab string
	// Refresh is the seconds after which the page brings itself up to date, if any.
	Refresh int

	User store.User
	// Me is the signed-in entrant's name, and Key what the session's forms carry.
	Me, Key string
	// SignIn is the address that comes back to this page.
	SignIn string
}

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": text.Count, "number": text.Number[int], "score": text.Number[int64], "list": text.List,
		"add":        func(a, b int) int { return a + b },
		"bundled":    func(name string) bool { return strings.HasSuffix(name, store.BundledSuffix) },
		"plain":      func(name string) string { return strings.TrimSuffix(name, store.BundledSuffix) },
		"elo":        func(x float64) string { return strings.Replace(fmt.Sprintf("%+d", int(math.Round(x))), "-", "−", 1) },
		"margin":     func(low, high float64) int { return int(math.Round((high - low) / 2)) },
		"when":       func(t time.Time) string { return strings.TrimSuffix(t.Format("2 Jan, 15:04:05 UTC-07:00"), "+00:00") },
		"left":       func(t time.Time) string { return deadline.Span(time.Until(t)) },
		"size":       size,
		"sentence":   sentence,
		"paragraphs": paragraphs,
		"link":       link,
		"kit":        func(language string) string { return "/kits/" + url.PathEscape(language) + ".zip" },
		"percent":    func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) },
	}).ParseFS(pageFiles, "pages/*.html"))
})

func render[T any](c *call, status int, name string, f frame, view T) error {
	f.User, f.Key, f.SignIn = c.user, c.formKey(), c.signInLink()
	if c.r.Method == http.MethodPost {
		f.Refresh = 0 // This address cannot be loaded again with GET.
	}
	if c.user.Entrant != nil {
		f.Me = c.user.Entrant.Name
	}
	var page bytes.Buffer
	err := pages().ExecuteTemplate(&page, name+".html", struct {
		frame
		View T
	}{f, view})
	if err != nil {
		return err
	}
	return c.answer(status, "text/html; charset=utf-8", page.Bytes())
}

func stylesheet(c *call) error {
	c.Header().Set("Content-Type", "text/css; charset=utf-8")
	c.Header().Set("Cache-Control", "max-age=600")
	_, err := io.WriteString(c, viewer.Stylesheet()+ownStyles)
	return err
}

func script(c *call) error {
	c.Header().Set("Cache-Control", "max-age=600")
	return c.answer(http.StatusOK, "text/javascript; charset=utf-8", []byte(ownScript))
}

// link returns an address with a query of names and values. A later value
// replaces an earlier one, and an empty one is left out.
func link(path string, namesAndValues ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		if query.Set(pair[0], pair[1]); pair[1] == "" {
			query.Del(pair[0])
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func size(n int64) string {
	for i, unit := range []string{" GiB", " MiB", " KiB"} {
		if one := int64(1) << (30 - 10*i); n >= one {
			return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/float64(one)), ".0") + unit
		}
	}
	return text.Count(int(n), "byte")
}

// sentence turns an error's text into a sentence for a page.
func sentence(s string) string {
	first, n := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(s[n:], ".") + "."
}

// A paragraph is part of a check's log.
type paragraph struct {
	Text string
	// Table marks lines in columns, which wrapping would jumble.
	Table bool
}

func paragraphs(log string) (list []paragraph) {
	for part := range strings.SplitSeq(strings.TrimRight(log, "\n"), "\n\n") {
		prose := slices.ContainsFunc(strings.Split(part, "\n"), func(line string) bool { return !strings.Contains(strings.TrimSpace(line), "  ") })
		list = append(list, paragraph{part, !prose})
	}
	return list
}
