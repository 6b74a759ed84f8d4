package testbrowser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestASurveyFindsWhatIsWrong(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><html lang="en"><title>Bad</title><link rel="icon" href="data:,">
			<style>p { color: light-dark(#000, #222); background: light-dark(#fff, #000); width: 500px }
			:root { color-scheme: light dark } [data-theme=dark] { color-scheme: dark } button { margin: 20px }</style>
			<p>Some words</p><button>first</button><button tabindex="-1">skipped</button><button style="outline: none">bare</button>
			<script>onkeydown = e => e.target.style.outline && e.preventDefault(); console.error("oops")</script>`))
	}))
	defer server.Close()
	Each(t, func(t *testing.T, b *Browser) {
		b.Open(server.URL)
		found := strings.Join(append(b.problems(), b.TakeErrors()...), "\n")
		for _, want := range []string{"dark: color-contrast", "390 pixels wide: the page scrolls sideways", "not reach <button tabindex", "not show on <button style", "oops"} {
			if !strings.Contains(found, want) || strings.Contains(found, "light: color-contrast") {
				t.Errorf("it did not find %q, or found too much:\n%s", want, found)
			}
		}
	})
}
