package link

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testprogram"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// scripted returns a test program, whose steps are split at "; ".
func scripted(script string) process.Command {
	args := testprogram.Args(strings.Split(script, "; ")...)
	return process.Command{Path: args[0], Args: args, Env: os.Environ()}
}

// lineBot returns a link to a program, and the setup for its game.
func lineBot(t *testing.T, command process.Command) (*lines, *Setup) {
	pool := new(process.Pool)
	l := &lines{program: Program{Pool: pool, Command: command}}
	t.Cleanup(func() {
		l.Kill()
		pool.Close()
	})
	return l, &Setup{Conditions: Conditions{Log: &Log{}}, Limit: time.Minute, TurnLimit: time.Minute, Rules: []byte("{}"), Map: []byte("{}")}
}

func TestHowALineBotsSetupGoes(t *testing.T) {
	for _, c := range []struct {
		script string
		fault  replay.Fault
		detail string
	}{
		{`write={"ready":true}`, "", ""},
		{`print={"ready":true}; kill`, "", ""},
		{"child=" + filepath.Join(t.TempDir(), "pid") + "; exit=3", replay.Crash, "it exited with status 3 without answering"},
		{`write=12:{"me":"red"}`, replay.Crash, "put icfp: before"},
		{`print={"ready":1}; cat`, replay.Malformed, `must be {"ready":true}`},
		{"endless", replay.Flood, "limit of 1 MiB"},
	} {
		l, setup := lineBot(t, scripted("read; "+c.script))
		reply, err := l.Setup(t.Context(), setup)
		if err != nil || reply.Fault != c.fault || !strings.Contains(reply.Detail, c.detail) || l.Ready() != (c.fault == "") {
			t.Errorf("%s: %q, %q, error %v", c.script, reply.Fault, reply.Detail, err)
		}
	}
}

func TestAKeptProcessThatFailsIsReplacedAtNoCost(t *testing.T) {
	l, setup := lineBot(t, scripted(`read; print={"ready":true,"reusable":true}; read; exit=1`))
	for range 2 {
		if reply, err := l.Setup(t.Context(), setup); err != nil || reply.Fault != "" {
			t.Fatalf("%q, error %v", reply.Detail, err)
		}
		if l.End(t.Context(), &End{History: new(History)}, true); !l.Ready() {
			t.Fatal("it was not kept")
		}
	}
	if log := setup.Log.Take(); !strings.Contains(log, "the kept process was replaced: it exited with status 1") {
		t.Errorf("the log is %q", log)
	}
}
