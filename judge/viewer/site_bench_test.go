//go:build unix

package viewer

import (
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testbrowser"
)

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
