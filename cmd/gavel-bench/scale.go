//go:build unix

package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/judge"
)

// A footprint is what a judge process holds at one moment.
type footprint struct {
	peakMiB                        float64
	descriptors, threads, children int
}

func footprintOf(pid int) (f footprint) {
	dir := "/proc/" + strconv.Itoa(pid)
	status, _ := os.ReadFile(dir + "/status") // A process that has gone holds nothing.
	if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
		kib, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
		f.peakMiB = kib / 1024
	}
	descriptors, _ := os.ReadDir(dir + "/fd")
	threads, _ := os.ReadDir(dir + "/task")
	f.descriptors, f.threads = len(descriptors), len(threads)
	for _, thread := range threads {
		children, _ := os.ReadFile(dir + "/task/" + thread.Name() + "/children")
		f.children += len(strings.Fields(string(children)))
	}
	return f
}

// watch keeps the most of everything that a process holds.
func (f *footprint) watch(pid int, done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-time.After(100 * time.Millisecond):
			now := footprintOf(pid)
			*f = footprint{max(f.peakMiB, now.peakMiB), max(f.descriptors, now.descriptors), max(f.threads, now.threads), max(f.children, now.children)}
		}
	}
}

func (b *bench) long() error {
	type run struct {
		of                string
		game              float64
		standings, resume rereading
		footprint
	}
	var runs []run
	for _, games := range []int{b.scaled(10_000), b.scaled(100_000)} {
		r, dir := run{of: fmt.Sprintf(" of %d games", games)}, b.output()
		played, err := b.contest(dir, games, r.watch, b.instantPair()...)
		if err != nil {
			return err
		}
		r.game = micros(played.wall) / float64(games)
		if r.standings, err = b.reread(dir, "standings", dir); err != nil {
			return err
		}
		if r.resume, err = b.reread(dir, "contest", "--resume", dir); err != nil {
			return err
		}
		runs = append(runs, r)
	}
	short, long := runs[0], runs[1]
	// The ceilings leave a fifth for noise.
	atMost(figure{"a game in a contest" + long.of, long.game, "µs"}, figure{"in one" + short.of, short.game, "µs"}, 1.2)
	under(figure{"the judge's peak memory", long.peakMiB, "MiB"}, 100)
	for _, r := range runs {
		fmt.Printf("  at most, in the contest%s: %.0f MiB, %d descriptors, %d threads, %d child processes\n", r.of, r.peakMiB, r.descriptors, r.threads, r.children)
	}
	linear := func(what string, ofLong, ofShort rereading) {
		atMost(figure{what + long.of + ", from the disk", ofLong.cold, "s"}, figure{what + short.of, ofShort.cold, "s"}, 12)
		atMost(figure{what + long.of + ", from memory", ofLong.warm, "s"}, figure{what + short.of, ofShort.warm, "s"}, 12)
	}
	linear("standings", long.standings, short.standings)
	linear("--resume", long.resume, short.resume)
	return b.goroutines()
}

func (b *bench) maps() error {
	for _, g := range []struct{ game, generator string }{{"voronoi", "geometric:n="}, {"punter", "island:sites="}} {
		var seconds, allocated []func() (float64, error)
		sizes := []int{100, 1000, 10_000}
		for _, size := range sizes {
			file := b.output()
			if _, err := b.timed(nil, b.program("gavel"), "maps", "generate", fmt.Sprint(g.generator, size), "--seed", "1", "--out", file); err != nil {
				return err
			}
			var j judge.Judge
			defer j.Close()
			var bytes float64
			seconds = append(seconds, func() (ms float64, err error) {
				ms, bytes, err = b.loadAndPlay(&j, judge.Options{Game: g.game, Maps: []string{file}})
				return ms, err
			})
			allocated = append(allocated, func() (float64, error) { return bytes / 1024, nil })
		}
		m, err := medians(append(seconds, allocated...)...)
		if err != nil {
			return err
		}
		for i := 1; i < len(sizes); i++ {
			large, small := fmt.Sprint(g.game, ", ", g.generator, sizes[i]), fmt.Sprint(g.generator, sizes[i-1])
			atMost(figure{large + ", loading it and playing", m[i], "ms"}, figure{small, m[i-1], "ms"}, 15)
			atMost(figure{large + ", memory allocated", m[len(sizes)+i], "KiB"}, figure{small, m[len(sizes)+i-1], "KiB"}, 15)
		}
	}
	return nil
}

func (b *bench) loadAndPlay(j *judge.Judge, o judge.Options) (ms, allocated float64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	g, err := b.deal(o)
	if err == nil {
		err = b.play(j, g)
	}
	ms = millis(time.Since(start))
	runtime.ReadMemStats(&after)
	return ms, float64(after.TotalAlloc - before.TotalAlloc), err
}
