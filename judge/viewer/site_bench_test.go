//go:build unix

package viewer

import (
	"bytes"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

// largeField is a gauntlet of scripted games, in which the first entrant meets every other twice.
func largeField(b testing.TB, entrants int) *contest.Folder {
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	spec := contest.Spec{Kind: contest.Gauntlet, Games: 2, Seed: 1}
	for i := range entrants {
		spec.Entrants = append(spec.Entrants, bot.Bot{Name: fmt.Sprintf("entrant-%04d", i), Kind: bot.Bundled, Args: []string{"random"}})
	}
	var err error
	spec.Settings, _, err = judge.Options{Maps: []string{"grid:rows=3,cols=3"}, Rules: map[string]string{"tokens": "1"}}.Settings(nil)
	check(err)
	folder, err := contest.Create(filepath.Join(b.TempDir(), "contest"), spec)
	check(err)
	for index := range folder.Planned() {
		g, err := folder.Game(folder.Fixture(index))
		check(err)
		s := &scripted{Replay: &replay.Replay{Header: g.Header()}, board: g.Board}
		s.state, err = g.Board.Start(g.Variant.Rules, 2)
		check(err)
		s.setUp().play(vertex(index%4), vertex(4+index%5))
		s.finish().Result.Index = &index
		var lines bytes.Buffer
		for _, record := range s.All() {
			check(replay.NewWriter(&lines).Write(record))
		}
		check(os.WriteFile(folder.ReplayPath(index), lines.Bytes(), 0o644))
	}
	return folder
}

// BenchmarkLargeField times the served pages of 1,000 entrants, from the request
// to the first frame. Each should open within a second. The first entrant's page
// has 1,998 games. Gathering the results, which all pages share, is timed apart.
func BenchmarkLargeField(b *testing.B) {
	folder := largeField(b, 1000)
	browser := testbrowser.Start(b)
	// A browser goes on starting up after its first page.
	for range 3 {
		browser.Open(voronoiRow(b).page(b, PageOptions{}))
		browser.Settle()
	}
	totals := map[string]time.Duration{}
	for b.Loop() {
		site := NewSite(folder, PageOptions{})
		start, cpu := time.Now(), ownTime()
		if _, err := site.current(true); err != nil {
			b.Fatal(err)
		}
		totals["s-to-gather"] += time.Since(start)
		totals["cpu-s-to-gather"] += ownTime() - cpu
		server := httptest.NewServer(site)
		for _, page := range []string{"projector", "index", "entrants/0", "entrants/1", "games/0"} {
			start, cpu := time.Now(), processorTime(browser)+ownTime()
			browser.Open(server.URL + "/" + page + ".html")
			browser.Settle()
			name := strings.ReplaceAll(page, "/", "-")
			totals["s-"+name] += time.Since(start)
			totals["cpu-s-"+name] += max(0, processorTime(browser)+ownTime()-cpu)
			browser.Wait(`document.querySelector("main").textContent.includes("entrant-0")`)
		}
		server.Close()
	}
	b.ReportMetric(0, "ns/op")
	for unit, total := range totals {
		b.ReportMetric(total.Seconds()/float64(b.N), unit)
	}
}

// ownTime is the processor time of this process, which serves the pages.
func ownTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It cannot fail for the caller.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func visitLargeField(v visit) {
	server := httptest.NewServer(NewSite(largeField(v.t, 160), PageOptions{}))
	defer server.Close()
	const rows = `[...document.querySelectorAll("#standings tbody tr")].filter(row => row.checkVisibility()).length`
	v.Open(server.URL)
	v.holds("a long table starts folded", rows+" === 150")
	v.Click(".more")
	v.holds("it unfolds, and the focus goes on", rows+` === 160 && document.activeElement.closest("tr").sectionRowIndex === 150`)
	v.Open(server.URL + "/projector.html")
	v.says("footer", "10 more in the standings")
}
