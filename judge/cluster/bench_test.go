//go:build unix

package cluster

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/replay"
)

// BenchmarkCeiling is the most games a second that a coordinator and its server
// can hand out, verify and store, on each game's default map. Its workers answer
// at once, over TCP, with moves recorded beforehand. They share the coordinator's
// cores, so the figure is a lower bound. "cores" is how many that rate keeps busy
// with games of 10 seconds.
func BenchmarkCeiling(b *testing.B) {
	for _, g := range registry.All() {
		b.Run(g.Name(), func(b *testing.B) {
			file := filepath.Join(b.TempDir(), "map.json")
			kind := g.Maps()
			must(0, os.WriteFile(file, must(kind.Draw(must(kind.Resolve(kind.Default, ""))[0], 1)).JSON(), 0o644))
			const warm = 500
			s, f := newStage(b, Options{}), newContest(b, judge.Options{Game: g.Name(), Maps: []string{file}}, warm+b.N)
			var start, end time.Time
			var cpu time.Duration
			done := make(chan error, 1)
			s.running.Go(func() {
				done <- f.Run(b.Context(), contest.Options{Remote: s.Coordinator, Progress: func(p contest.Progress) {
					switch p.Done {
					case warm:
						start, cpu = time.Now(), cpuTime()
						b.ResetTimer()
					case warm + b.N:
						end, cpu = time.Now(), cpuTime()-cpu
						b.StopTimer()
					}
				}})
			})
			p := s.puppet("instant")
			j, msg := p.take()
			body := p.replay(j, nil)
			p.answer(j, msg, outcome{}, body)
			for range 64 {
				s.running.Go(func() { p.parrot(b.Context(), body) })
			}
			s.finish(func() error { return <-done })
			rate := float64(b.N) / end.Sub(start).Seconds()
			b.ReportMetric(rate, "games/s")
			b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/game")
			b.ReportMetric(10*rate, "cores")
			b.ReportMetric(float64(len(body)), "B/replay")
		})
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// parrot answers every job with the moves of one replay.
func (p *puppet) parrot(ctx context.Context, model []byte) {
	result := *must(replay.Read(bytes.NewReader(model))).Result
	lines := bytes.SplitAfter(model, []byte("\n"))
	moves := bytes.Join(lines[1:len(lines)-2], nil)
	var out bytes.Buffer
	w := replay.NewWriter(&out)
	for ctx.Err() == nil {
		msg, err := p.run.consumer.Next(jetstream.FetchContext(ctx))
		if err != nil {
			sleep(ctx, lookEvery)
			continue
		}
		j, _, _ := unseal[job](p.namespace, msg.Data())
		header := must(p.run.game(j, p.Name)).Header()
		result.Index, result.Players = header.Index, header.Names()
		out.Reset()
		must(0, w.Write(header))
		out.Write(moves)
		must(0, w.Write(&result))
		p.answer(j, msg, outcome{}, out.Bytes())
	}
}
