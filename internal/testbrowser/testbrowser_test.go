package testbrowser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// Other tests conclude from silence that a page is sound, so this one shows
// that each kind of trouble is heard.
func TestHearsErrorsAndRequests(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,"><a href="/next">on</a>`)
		case "/next":
			w.Header().Set("Content-Security-Policy", "style-src 'none'")
			_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,"><style>p{}</style><p>here</p><img src="/lost.png">
				<script>console.error("said"); throw new Error("thrown")</script>`)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	b := Start(t)
	b.Open(server.URL)
	b.Follow("a")
	if got := b.Text("p"); got != "here" {
		t.Errorf("the page says %q", got)
	}
	// Chromium's processes report each by itself, some after the page has loaded.
	var heard string
	for _, want := range []string{"said", "thrown", "style-src", "404"} {
		testenv.Eventually(t, "an error that holds "+want, func() bool {
			heard += strings.Join(b.TakeErrors(), "\n")
			return strings.Contains(heard, want)
		})
	}
	if !slices.Contains(b.Requests(), server.URL+"/lost.png") {
		t.Errorf("the image is not among the requests: %v", b.Requests())
	}
}
