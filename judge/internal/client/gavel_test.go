package client

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/maps"
)

// shellReferee returns a referee that is a shell script, and a deal for two seats.
func shellReferee(t *testing.T, script string) (*Program, *referee.Deal) {
	t.Helper()
	p := &Program{
		Game: "g", Info: &referee.Info{Dialect: referee.JSON}, StepLimit: time.Minute,
		Command: process.Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Dir: t.TempDir(), Env: os.Environ()},
	}
	t.Cleanup(p.Close)
	m, err := maps.Cases("g", "", false).Parse([]byte("null"))
	if err != nil {
		t.Fatal(err)
	}
	return p, &referee.Deal{Seats: 2, Seed: 7, Rules: []byte("{}"), Board: referee.Absent("g", p.Info).Board(m)}
}

// playOut answers every ask with the move, and returns the last step.
func playOut(t *testing.T, p *Program, deal *referee.Deal, move string) (*referee.Step, error) {
	t.Helper()
	session, step, err := p.Start(t.Context(), deal)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	for err == nil && !step.Over {
		var answers []referee.Answer
		for _, ask := range step.Ask {
			answers = append(answers, referee.Answer{Seat: ask.Seat, MS: 1.5, Move: []byte(move)})
		}
		step, err = session.Next(t.Context(), answers)
	}
	return step, err
}

const askFirst = `read -r l; echo '{"ask":[{"seat":0}]}'; read -r l; `

func TestAFailureHasItsStepItsCauseAndItsLog(t *testing.T) {
	for script, want := range map[string]string{
		`echo oops >&2; exit 3`:                                                       "step 0: it exited with status 3\nThe end of its log:\n  | oops",
		askFirst + `echo chatter; kill -9 $$`:                                         "step 1: it was killed by signal SIGKILL (killed)\nThe end of its log:\n  | chatter",
		askFirst + `echo '{}'`:                                                        `step 1: its step is not valid: it has neither "ask" nor "over"`,
		askFirst + `echo "{'over': True}"`:                                            "step 1: its step is not one line of JSON",
		askFirst + `echo '{"ask":[{"seat":2}]}'`:                                      `"ask" names seat 2, and the seats are 0 to 1`,
		askFirst + `echo '{"over":true}'`:                                             `needs "scores" or "ranks"`,
		askFirst + `echo '{"over":true,"scores":[1]}'`:                                `"scores" has 1 item, and needs one for each of 2 seats`,
		askFirst + `echo '{"Over":true}'`:                                             `write "over", not "Over"`,
		askFirst + `printf '{"ask":[{"seat":1}]}\n{"ask":[{"seat":0}]}\n'; read -r l`: "exactly one step",
		askFirst + `echo '{"over":true,"scores":[0.5,0]}'`:                            `"scores": item 1: it must be a whole number of 64 bits, and is a fraction`,
		askFirst + `echo '{"ask":[{"seat":0}],"illegal":[{"seat":1}]}'`:               "seat 1, which has not just answered",
		askFirst + `echo '{"ask":[{"seat":0}],"picture":{"svg":"<a>"}}'`:              `"picture": it needs either "grid"`,
		askFirst + `printf '{'; head -c 17000000 /dev/zero`:                           "a line past the limit of 16 MiB",
	} {
		p, deal := shellReferee(t, script)
		_, err := playOut(t, p, deal, `{}`)
		if !errors.As(err, new(*referee.Failure)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %.400v\nwant %s", script, err, want)
		}
	}
}

func TestARefereeThatGivesNoStepRunsOutOfTime(t *testing.T) {
	for _, script := range []string{`read -r l; read -r l`, `exec yes`, `yes >&2; exit`} {
		p, deal := shellReferee(t, script)
		p.StepLimit = 200 * time.Millisecond
		if _, err := playOut(t, p, deal, `{}`); err == nil || !strings.Contains(err.Error(), "took more than the limit of 200ms") {
			t.Errorf("%s: %.300v", script, err)
		}
	}
}

func TestTheRefereeGetsTheMoveWithoutWhatIsForTheJudge(t *testing.T) {
	p, deal := shellReferee(t, askFirst+`printf '\357\273\277{"over":true,"ranks":[1,2],"moves":[{"seat":0,"move":%s}]}\r\n' "$l"`)
	step, err := playOut(t, p, deal, "{\"turn\":0, \"a\\\"\": [1,\r2],\"note\":\"n\",\"b\":\"\xff\",\"stats\":{}}")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := string(step.Moves[0].Move), `{"type":"answers","answers":[{"seat":0,"move":{"a\"":[1,2],"b":"�"},"ms":1.5}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyAReusableRefereeIsKept(t *testing.T) {
	const game = `echo "{\"reusable\":$R,\"over\":true,\"scores\":[$$,0]}"`
	for script, kept := range map[string]bool{
		`R=true; while read -r l; do ` + game + `; done`:  true,
		`R=false; while read -r l; do ` + game + `; done`: false,
		`R=true; read -r l; ` + game:                      false, // It does not keep its word, and is replaced.
	} {
		p, deal := shellReferee(t, script)
		first, err1 := playOut(t, p, deal, `{}`)
		second, err2 := playOut(t, p, deal, `{}`)
		if err := errors.Join(err1, err2); err != nil {
			t.Fatal(err)
		}
		if same := first.Scores[0] == second.Scores[0]; same != kept {
			t.Errorf("%s: the same process played both games: %v", script, same)
		}
	}
}

func TestAGameEndsAtTheLimitOnSteps(t *testing.T) {
	p, deal := shellReferee(t, `while read -r l; do echo '{"ask":[{"seat":0}]}'; done`)
	s, _, err := p.Start(t.Context(), deal)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	s.(*session).steps = referee.MaxSteps - 5
	for n := 0; n < 10 && err == nil; n++ {
		_, err = s.Next(t.Context(), []referee.Answer{{Fault: "crash"}})
	}
	if err == nil || !strings.Contains(err.Error(), "step 100000: the game goes past the limit of 100,000 steps") {
		t.Errorf("got %v", err)
	}
}
