package viewer

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"

	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
)

// scrub drags the slider over the whole game and back, one move for each frame,
// and gives the frames a second. It fails if a frame lags behind the slider.
const scrub = `(async () => {
	const slider = document.getElementById("scrub"), frames = 120, start = performance.now();
	for (let i = 1; i <= frames; i++) {
		slider.value = Math.round(slider.max * Math.abs(1 - 2 * i / frames));
		slider.dispatchEvent(new Event("input"));
		await new Promise(requestAnimationFrame);
		if (document.body.dataset.ready !== slider.value) throw new Error("frame " + i + " was not drawn");
	}
	return 1000 * frames / (performance.now() - start);
})()`

// BenchmarkLargeGame times the page of 16 seats that claim all of
// edinburgh-10000, in a window of 1920 by 1080, drawn without a GPU. It should
// open in under 2 s and scrub at 30 frames a second.
func BenchmarkLargeGame(b *testing.B) {
	path := testenv.Corpus(b, "punter", "maps", "edinburgh-10000.json")
	s := newScripted(b, judge.Options{Game: "punter", Maps: []string{path}}, 16).setUp().claimAll()
	browser := testbrowser.Start(b)
	browser.Resize(1920, 1080)
	var write, open, cpu time.Duration
	var rate float64
	for b.Loop() {
		start := time.Now()
		url := s.page(b, PageOptions{})
		write += time.Since(start)

		start = time.Now()
		browser.Open(url)
		showing(browser, s.turns)
		testbrowser.Eval[float64](browser, "new Promise(requestAnimationFrame)")
		open += time.Since(start)

		cpu -= processorTime(browser)
		rate += testbrowser.Eval[float64](browser, scrub)
		cpu += processorTime(browser)
	}
	runs := float64(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(write.Seconds()/runs, "s-to-write")
	b.ReportMetric(open.Seconds()/runs, "s-to-open")
	b.ReportMetric(rate/runs, "frames/s")
	b.ReportMetric(cpu.Seconds()*1000/runs/120, "cpu-ms/frame")
}

// processorTime sums that of the browser's processes. Other load changes it little.
func processorTime(b *testbrowser.Browser) (total time.Duration) {
	info := testbrowser.Run(b, "reading processor time", func(ctx context.Context, _ *chromedp.Target) (systeminfo.GetProcessInfoResult, error) {
		return chromedp.CallBrowser(ctx, systeminfo.GetProcessInfo, cdp.Empty{})
	})
	for _, process := range info.ProcessInfo {
		total += time.Duration(process.CPUTime * float64(time.Second))
	}
	return total
}
