package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
	"github.com/gavel-judge/gavel/judge/viewer"
)

//go:embed pages/*.html
var pageFiles embed.FS

//go:embed pages/arena.css
var ownStyles string

// A frame is what surrounds every page.
type frame struct {
	Title, Tab string
	// Refresh is the seconds after which the page loads again, if any.
	Refresh int

	User store.User
	// Me is the signed-in entrant's name, and Key what the session's forms carry.
	Me, Key string
}

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": text.Count, "number": text.Number[int], "score": text.Number[int64], "list": text.List,
		"add":      func(a, b int) int { return a + b },
		"bundled":  func(name string) bool { return strings.HasSuffix(name, store.BundledSuffix) },
		"plain":    func(name string) string { return strings.TrimSuffix(name, store.BundledSuffix) },
		"elo":      func(x float64) string { return strings.Replace(fmt.Sprintf("%+d", int(math.Round(x))), "-", "−", 1) },
		"margin":   func(low, high float64) int { return int(math.Round((high - low) / 2)) },
		"when":     func(t time.Time) string { return strings.TrimSuffix(t.Format("2 Jan, 15:04:05 UTC-07:00"), "+00:00") },
		"left":     func(t time.Time) string { return span(time.Until(t)) },
		"size":     size,
		"sentence": sentence,
	}).ParseFS(pageFiles, "pages/*.html"))
})

func render[T any](c *call, status int, name string, f frame, view T) error {
	f.User, f.Key = c.user, c.formKey()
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

// span rounds down, so that nobody is promised more time than there is.
func span(d time.Duration) string {
	switch minutes := int(d.Minutes()); {
	case minutes >= 48*60:
		return text.Count(minutes/(24*60), "day")
	case minutes >= 60:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	case minutes >= 2:
		return text.Count(minutes, "minute")
	}
	return text.Count(max(0, int(d.Seconds())), "second")
}

func size(n int64) string {
	for i, unit := range []string{" GiB", " MiB", " KiB"} {
		if one := int64(1) << (30 - 10*i); n >= one {
			return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/float64(one)), ".0") + unit
		}
	}
	return text.Count(int(n), "byte")
}

// sentence dresses an error for a page.
func sentence(s string) string {
	first, n := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(s[n:], ".") + "."
}
