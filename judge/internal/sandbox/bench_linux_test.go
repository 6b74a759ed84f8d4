package sandbox_test

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/process"
)

// A contender is a way to run cat, which stands for a bot that takes no time.
type contender struct {
	name, cgroups string
	command       process.Command
	times         []time.Duration
}

// race times the contenders in turn, so that a change in the machine's load
// falls on all, and reports each median and its ratio to the first.
func race(b *testing.B, all []*contender, once func(*contender) time.Duration) {
	for b.Loop() {
		for _, c := range all {
			c.times = append(c.times, once(c))
		}
	}
	median := func(c *contender) float64 {
		slices.Sort(c.times)
		return float64(c.times[len(c.times)/2])
	}
	b.ReportMetric(0, "ns/op")
	for i, c := range all {
		if b.ReportMetric(median(c)/1000, "µs-"+c.name); i > 0 {
			b.ReportMetric(median(c)/median(all[0]), "ratio-"+c.name)
		}
	}
}

func sandboxes(first *contender) []*contender {
	cat := command(true, "/bin/cat")
	return []*contender{first, {name: "cgroups", command: cat}, {name: "no-cgroups", cgroups: "off", command: cat}}
}

func (r *run) echo() {
	r.output = r.output[:0]
	r.Send([]byte("request\n"))
	r.Resume()
	r.await("\n")
	r.OverMemory()
	r.Pause()
}

// BenchmarkStart times a start, one exchange and a kill, against bubblewrap
// with the same namespaces and nothing else.
func BenchmarkStart(b *testing.B) {
	needSandbox(b)
	bare := command(false, must(exec.LookPath("bwrap")), "--unshare-all", "--die-with-parent", "--ro-bind", "/usr", "/usr",
		"--symlink", "usr/lib", "/lib", "--symlink", "usr/lib64", "/lib64", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "/usr/bin/cat")
	var pool process.Pool
	defer pool.Close()
	race(b, sandboxes(&contender{name: "bwrap", command: bare}), func(c *contender) time.Duration {
		b.Setenv("GAVEL_CGROUPS", c.cgroups)
		begun := time.Now()
		r := startIn(b, &pool, c.command)
		r.echo()
		r.kill()
		return time.Since(begun)
	})
}

// BenchmarkTurn times a resume, an exchange and a pause, against the same
// outside the sandbox.
func BenchmarkTurn(b *testing.B) {
	needSandbox(b)
	all, runs := sandboxes(&contender{name: "unconfined", command: command(false, "/bin/cat")}), map[*contender]*run{}
	for _, c := range all {
		b.Setenv("GAVEL_CGROUPS", c.cgroups)
		runs[c] = start(b, c.command)
	}
	race(b, all, func(c *contender) time.Duration {
		begun := time.Now()
		runs[c].echo()
		return time.Since(begun)
	})
}
