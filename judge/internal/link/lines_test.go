package link

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// lineBot returns a link to a shell script, and the setup for its game.
func lineBot(t *testing.T, script string) (*lines, *Setup) {
	pool := new(process.Pool)
	l := &lines{program: Program{Pool: pool, Command: process.Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ()}}}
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
		{`printf '{"ready":true}'`, "", ""},
		{`trap 'kill 0' EXIT; echo '{"ready":true}'`, "", ""},
		{`sleep 300 & exit 3`, replay.Crash, "it exited with status 3 without answering"},
		{`printf '12:{"me":"red"}'`, replay.Crash, "put icfp: before"},
		{`echo '{"ready":1}'; cat`, replay.Malformed, `must be {"ready":true}`},
		{`yes | tr -d '\n'`, replay.Flood, "limit of 1 MiB"},
	} {
		l, setup := lineBot(t, "read setup; "+c.script)
		reply, err := l.Setup(t.Context(), setup)
		if err != nil || reply.Fault != c.fault || !strings.Contains(reply.Detail, c.detail) || l.Ready() != (c.fault == "") {
			t.Errorf("%s: %q, %q, error %v", c.script, reply.Fault, reply.Detail, err)
		}
	}
}

func TestWhyALineBotIsLate(t *testing.T) {
	testenv.Linux(t)
	for script, want := range map[string]string{
		`exec sleep 300`:                        "had not read",
		`read a; exec sleep 300`:                "still busy",
		`read a; read b`:                        "its answer never arrived",
		`read a; echo '{"a":1}' >&2; read b`:    "went to stderr",
		`read a; echo '{"type":1}' >&2; read b`: "its answer never arrived",
		`read a; echo 17; read b`:               "no line that it printed starts with {",
		`read a; printf '{"vertex":1}'; read b`: "did not end the line",
		`read a; echo 'I play {"a":1}'; read b`: "before the answer on the same line",
		`read a; echo '{"turn":9}'; read b`:     "echoed another",
		`echo '13:{"me":"red"}'; read a b; cat`: "2017 protocol",
	} {
		l, setup := lineBot(t, script)
		var err error
		if l.proc, _, err = l.program.start(&setup.Conditions); err != nil {
			t.Fatal(err)
		}
		l.output.log = setup.Log
		l.output.listen(0)
		l.proc.Send([]byte("request\n"))
		testenv.Eventually(t, script+" to be explained by "+want, func() bool {
			l.proc.Drain(&l.output)
			return strings.Contains(whyLate(&l.output, l.proc).words, want)
		})
	}
}

func TestAKeptProcessThatFailsIsReplacedAtNoCost(t *testing.T) {
	l, setup := lineBot(t, `read setup; echo '{"ready":true,"reusable":true}'; read end; exit 1`)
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

func TestAnAnswerToAnUnreadRequestIsRemarkedOn(t *testing.T) {
	testenv.Linux(t)
	for script, want := range map[string]bool{`sleep 0.05`: true, `read turn`: false} {
		l, setup := lineBot(t, `read setup; echo '{"ready":true}'; while `+script+`; do echo '{"pass":true}'; done`)
		if _, err := l.Setup(t.Context(), setup); err != nil {
			t.Fatal(err)
		}
		reply, err := l.Turn(t.Context(), &Turn{History: new(History), State: []byte("{}")})
		if log := setup.Log.Take(); err != nil || reply.Fault != "" || strings.Contains(log, "a second line") != want {
			t.Errorf("%s: %q, error %v, log %q", script, reply.Detail, err, log)
		}
	}
}
