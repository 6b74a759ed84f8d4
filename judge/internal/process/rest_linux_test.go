package process

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
)

type lineCount int

func (n *lineCount) Receive(stream Stream, _ []byte) {
	if stream == Stdout {
		*n++
	}
}

// shellBot starts a script that is a program of its own, whatever other tests have run.
func shellBot(t *testing.T, pool *Pool, script string) *Process {
	t.Helper()
	p, err := pool.Start(Command{Path: "/bin/sh", Args: []string{"sh", "-c", script, t.TempDir()}, Dir: "/", Env: os.Environ()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Kill(Discard) })
	return p
}

func turnOf(t *testing.T, p *Process) {
	t.Helper()
	var answers lineCount
	if outcome, _, err := p.Ask(t.Context(), []byte("go\n"), false, time.Minute, &answers, func() bool { return answers > 0 }); outcome != Done || err != nil {
		t.Fatalf("the turn ended with %v, %v", outcome, err)
	}
	p.Rest()
}

const spinsAfterAnswering = `read l; echo; while :; do :; done & while read l; do echo; done`

func TestASpinnerIsPausedWithinItsOpponentsTurn(t *testing.T) {
	var pool Pool
	t.Cleanup(pool.Close)
	spinner, slow := shellBot(t, &pool, `read l; echo; while :; do :; done`), shellBot(t, &pool, `while read l; do sleep 0.5; echo; done`)
	turnOf(t, spinner)
	var before time.Duration
	pool.BeforeLongWait = func() { before = processorTime(spinner.pid) }
	turnOf(t, slow)
	// The kernel counts a running process's time a tick late.
	if taken := processorTime(spinner.pid) - before; before == 0 || !spinner.paused || taken > 50*time.Millisecond {
		t.Errorf("it took %v of a turn of 500 ms; paused: %v", taken, spinner.paused)
	}
}

func TestWhatASpinnerTakesPastTheGraceIsNotCharged(t *testing.T) {
	var pool Pool
	t.Cleanup(pool.Close)
	spinner := shellBot(t, &pool, `read l; echo; while :; do :; done`)
	turnOf(t, spinner)
	// As if it had kept the judge off the core for 40 ms of a turn.
	spinner.rest.used -= 40 * time.Millisecond
	c := clock{limit: 50 * time.Millisecond, Timing: Timing{Elapsed: 40 * time.Millisecond}}
	if pool.settleDown(&c); c.Elapsed != 500*time.Microsecond {
		t.Errorf("its opponent is charged %v, and not a hundredth of 50 ms", c.Elapsed)
	}
}

func TestAKeeperPausesABotWhileTheJudgeIsElsewhere(t *testing.T) {
	var pool Pool
	t.Cleanup(pool.Close)
	p := shellBot(t, &pool, spinsAfterAnswering)
	turnOf(t, p)
	testenv.Eventually(t, "the keeper's pause", func() bool { return isStopped(p.pid) })
	turnOf(t, p)
}

func TestOnlyABotCaughtAtWorkIsPausedAtOnce(t *testing.T) {
	var pool Pool
	t.Cleanup(pool.Close)
	for _, c := range []struct {
		used   time.Duration
		rests  int
		caught bool
	}{{-time.Second, 5, false}, {time.Millisecond, 2, false}, {time.Millisecond, 3, true}, {time.Second, 1, true}} {
		p := shellBot(t, &pool, `while read l; do echo; done`)
		turnOf(t, p)
		for range c.rests {
			// What a rest is charged is set here, since a busy machine makes the real figure vary.
			testenv.Eventually(t, "the bot to wait", func() bool { return isStopped(p.pid) })
			p.rest.used = processorTime(p.pid) - c.used
			turnOf(t, p)
		}
		if p.paused != c.caught {
			t.Errorf("after %d rests of %v, paused at once: %v", c.rests, c.used, p.paused)
		}
	}
}

// A child that is born stopped is a race in the kernel, so this one stops itself.
func TestAChildThatMissedTheResumeIsContinued(t *testing.T) {
	var pool Pool
	t.Cleanup(pool.Close)
	p := shellBot(t, &pool, `sh -c 'kill -STOP $$; echo'; read l`)
	testenv.Eventually(t, "the child's stop", func() bool { return slices.ContainsFunc(children(p.pid), isStopped) })
	var answers lineCount
	c := clock{limit: time.Minute, looked: now(), reminders: reminders}
	if outcome, err := p.run(t.Context(), &c, &answers, func() bool { return answers > 0 }); outcome != Done || err != nil {
		t.Errorf("the turn ended with %v, %v", outcome, err)
	}
}
