package main

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// BenchmarkWorkers compares 8 worker processes with 1. The bots sleep through
// a second a game, so that the cores are not the limit.
func BenchmarkWorkers(b *testing.B) {
	var one, eight float64
	for b.Loop() {
		one, eight = one+gamesPerSecond(b, 1), eight+gamesPerSecond(b, 8)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(one/float64(b.N), "games/s@1")
	b.ReportMetric(eight/float64(b.N), "games/s@8")
	b.ReportMetric(eight/one, "speedup")
}

// gamesPerSecond times 12 games a worker, once all have joined and warmed up.
func gamesPerSecond(b *testing.B, workers int) float64 {
	r := newRig(b)
	far := r.start(nil, "contest", "a=./steered", "b=./steered", "--games", "1000", "--tokens", "2", "--turn-ms", "10000",
		"--listen", "127.0.0.1:0", "--jobs", "0", "--out", "far")
	nodes := []*node{far}
	for n := range workers {
		nodes = append(nodes, r.worker(far.url(), fmt.Sprint(n), "STEPS=as=random turn:sleep=250"))
		far.says(fmt.Sprintf("worker %d joined", n))
	}
	stored := func() int {
		files, _ := filepath.Glob(r.path("far", "games", "*.jsonl"))
		return len(files)
	}
	when := func(games int) time.Time {
		for start := time.Now(); stored() < games; time.Sleep(10 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				b.Fatalf("waited a minute for %d games", games)
			}
		}
		return time.Now()
	}
	warm, timed := stored()+2*workers, 12*workers
	start := when(warm)
	elapsed := when(warm + timed).Sub(start)
	for _, n := range nodes {
		n.signal(syscall.SIGINT)
		n.status()
	}
	return float64(timed) / elapsed.Seconds()
}
