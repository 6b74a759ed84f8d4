package link

import (
	"os"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/internal/process"
)

// These tests look into a bot that still runs, which only Linux allows.

func shell(script string) process.Command {
	return process.Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ()}
}

func TestWhyALineBotIsLate(t *testing.T) {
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
		l, setup := lineBot(t, shell(script))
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

func TestAnAnswerToAnUnreadRequestIsRemarkedOn(t *testing.T) {
	for script, want := range map[string]bool{`sleep 0.05`: true, `read turn`: false} {
		l, setup := lineBot(t, shell(`read setup; echo '{"ready":true}'; while `+script+`; do echo '{"pass":true}'; done`))
		if _, err := l.Setup(t.Context(), setup); err != nil {
			t.Fatal(err)
		}
		reply, err := l.Turn(t.Context(), &Turn{History: new(History), State: []byte("{}")})
		if log := setup.Log.Take(); err != nil || reply.Fault != "" || strings.Contains(log, "a second line") != want {
			t.Errorf("%s: %q, error %v, log %q", script, reply.Detail, err, log)
		}
	}
}
