package markdown

import (
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

var cases = map[string]string{
	"# Go":                                   `<h2 id="go">Go</h2>`,
	"a <script>alert(1)</script>":            "<p>a <!-- raw HTML omitted -->alert(1)<!-- raw HTML omitted --></p>",
	"[x](javascript:alert(1))":               "<p>x</p>",
	"[x](java&#115;cript:alert(1))":          "<p>x</p>",
	"<javascript:alert(1)>":                  "<p>javascript:alert(1)</p>",
	"[*x*](notes.md)":                        "<p><em>x</em></p>",
	"[x](../PROTOCOL.md#turn)":               `<p><a href="/protocol#turn">x</a></p>`,
	"[x](https://example.org/a)":             `<p><a href="https://example.org/a">x</a></p>`,
	"![board](./b.gif)":                      `<p><img src="data:image/gif;base64,R0lGODlh" alt="board"></p>`,
	"![map](secret.txt) ![up](../b.gif)":     "<p>map up</p>",
	"[![far](https://example.org/a.png)](b)": "<p>far</p>",
}

func render(t testing.TB, source string) string {
	folder := fstest.MapFS{"b.gif": {Data: []byte("GIF89a")}, "secret.txt": {Data: []byte("secret")}}
	html, err := Document{[]byte(source), folder, map[string]string{"PROTOCOL.md": "/protocol"}}.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(html))
}

func TestRulesBecomeSafeHTML(t *testing.T) {
	for source, want := range cases {
		if got := render(t, source); got != want {
			t.Errorf("%q gives\n%s, not\n%s", source, got, want)
		}
	}
}

func FuzzNothingRuns(f *testing.F) {
	for source := range cases {
		f.Add(source)
	}
	runs := regexp.MustCompile(`(?i)<script|<\w+ on\w+=|href="(javascript|data):|" style="`)
	f.Fuzz(func(t *testing.T, source string) {
		if html := render(t, source); runs.MatchString(html) {
			t.Errorf("%q gives %s", source, html)
		}
	})
}
