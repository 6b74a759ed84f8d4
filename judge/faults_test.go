package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testprogram"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

const clean = "setup turn turn turn"

func TestAFaultCostsOneTurn(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		step   string
		fault  replay.Fault
		detail string
	}{
		{"hang", replay.Timeout, "no answer within 2000 ms"},
		{"spin=60000", replay.Timeout, "it was still busy"},
		{`raw={"vertex":1}`, replay.Timeout, "write a newline"},
		{"raw=", replay.Timeout, "flush stdout"},
		{"say=17", replay.Timeout, "flush stdout"},
		{`say=move: {"vertex":1}`, replay.Timeout, "must start with {"},
		{`say={"vertex":1,"turn":0}`, replay.Timeout, `echoed another "turn"`},
		{"exit=3", replay.Crash, "exited with status 3"},
		{"kill", replay.Crash, testprogram.Killed},
		{"endless", replay.Flood, "limit of 1 MiB"},
		{"say={'vertex': 1}", replay.Malformed, "Python dict"},
		{"say={", replay.Malformed, "pretty-printed"},
		{`say={"\u`, replay.Malformed, "cut off"},
		{`say={"\29\`, replay.Malformed, "not JSON"},
		{`say={"vertex":1}{"vertex":2}`, replay.Malformed, "two objects"},
		{`say={"Vertex":1}`, replay.Malformed, "case-sensitive"},
		{`say={"vertex":null}`, replay.Malformed, "is null"},
		{`say={"vertex":"17"}`, replay.Malformed, "is a string"},
		{`say={"vertex":17.5}`, replay.Malformed, "is a fraction"},
		{`say={"pass":false}`, replay.Malformed, "must be true"},
		{`say={"pass":true,"vertex":1}`, replay.Malformed, "two moves"},
		{`say={"note":"hm"}`, replay.Malformed, "no move"},
		{`say={"vertex":1,"x":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + "}", replay.Malformed, "limit of 64"},
		{`say={"vertex":100}`, replay.Illegal, "vertex 100 is not on the map"},
	} {
		t.Run(c.step[:min(len(c.step), 30)], func(t *testing.T) {
			t.Parallel()
			g := scripted(t, "turn2:log=last words", "turn2:"+c.step)
			if c.fault == replay.Timeout {
				g.Limits.TurnMS = brief
			}
			r := play(t, g)
			restart := " setup"
			if c.fault == replay.Illegal {
				restart = ""
			}
			wantStory(t, r, 0, "setup turn turn:"+string(c.fault)+restart+" turn")
			wantStory(t, r, 1, clean)
			lost := turnsOf(r)[2]
			wantIn(t, "the detail", lost.Detail, c.detail)
			wantIn(t, "the log", lost.Log, "last words\n")
			if said, ok := strings.CutPrefix(c.step, "say="); ok && c.fault != replay.Timeout && lost.Raw != said {
				t.Errorf("raw is %q, not %q", lost.Raw, said)
			}
			if c.fault == replay.Timeout && lost.MS < brief {
				t.Errorf("it was timed out after %v ms of its %d", lost.MS, brief)
			}
			if !slices.Equal(r.Result.Faults, []int{1, 0}) {
				t.Errorf("the faults are %v", r.Result.Faults)
			}
		})
	}
}

func TestClosingStdoutIsACrash(t *testing.T) {
	t.Parallel()
	r := play(t, scripted(t, "turn2:close", "turn2:hang"))
	wantStory(t, r, 0, "setup turn turn:crash setup turn")
	wantIn(t, "the detail", turnsOf(r)[2].Detail, "closed its stdout")
}

func TestAnswersThatAreFine(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]string{
		"CRLF":            "say={\"vertex\":17}\r",
		"byte-order mark": "say=\xef\xbb\xbf{\"vertex\":17}",
		"blank lines":     "say=\n\r\n{\"vertex\":17}",
		"17.0":            `say={"vertex":17.0}`,
		"unknown fields":  `say={"vertex":17,"depth":[1,{"vertex":2}]}`,
		"another's name":  `say={"vertex":17,"seat":1,"name":"greedy"}`,
		"chatter":         "say=thinking\n{\"vertex\":17}",
		"a stale answer":  "say={\"vertex\":3,\"turn\":9}\n{\"vertex\":17,\"turn\":0}",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := play(t, scripted(t, "turn0:"+step))
			wantStory(t, r, 0, clean)
			if first := turnsOf(r)[0]; string(first.Move) != `{"vertex":17}` || first.Seat != 0 {
				t.Errorf("seat %d played %s", first.Seat, first.Move)
			}
		})
	}
}

func TestNotesAndLogsAreKept(t *testing.T) {
	t.Parallel()
	r := play(t, scripted(t, "setup:log=hello", "turn0:print=on stdout", `turn0:say={"pass":true,"note":"depth 6"}`, "turn2:log=on stderr"))
	turns := turnsOf(r)
	got := []string{recordsOf[*replay.Setup](r)[0].Log, turns[0].Log, turns[0].Note, turns[2].Log}
	if want := []string{"hello\n", "on stdout\n", "depth 6", "on stderr\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFloodOfLogNeverBlocksAndIsCut(t *testing.T) {
	t.Parallel()
	r := play(t, scripted(t, "turn:log=first", "turn:noise=20000000", "turn:log=last"))
	wantStory(t, r, 0, clean)
	log := turnsOf(r)[2].Log
	if len(log) > 17<<10 || !strings.HasPrefix(log, "first\n") || !strings.HasSuffix(log, "last\n") {
		t.Errorf("the log has %d bytes, from %.10q to %q", len(log), log, log[max(0, len(log)-10):])
	}
	wantIn(t, "the log", log, "bytes cut")
}

func TestASecondAnswerIsNeverTakenForALaterTurn(t *testing.T) {
	t.Parallel()
	r := play(t, scripted(t, "turn:twice"))
	wantStory(t, r, 0, clean)
	if got, want := movesOf(r), movesOf(play(t, scripted(t))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnAnswerCountsIfTheBotThenExits(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"exit=0", "kill"} {
		r := play(t, scripted(t, "after-turn4:"+end))
		wantStory(t, r, 0, clean)
		wantStory(t, r, 1, clean)
	}
}

func TestARestartedBotIsToldTheWholeHistory(t *testing.T) {
	t.Parallel()
	// greedy would name a vertex that is taken, if it missed a move.
	r := play(t, scripted(t, "turn2:exit=1", "resumed:log=resumed"))
	wantStory(t, r, 0, "setup turn turn:crash setup turn")
	if again := recordsOf[*replay.Setup](r)[2]; !again.Retry || again.Log != "resumed\n" {
		t.Errorf("the second setup is %+v", again)
	}
}

func TestRetirement(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script []string
		story  string
		faults int
	}{
		"ten lost turns": {[]string{`turn:say={"vertex":-1}`}, "setup" + strings.Repeat(" turn:illegal", 10) + " turn:retired turn:retired", 10},
		"chosen passes":  {[]string{`turn:say={"pass":true}`}, "setup" + strings.Repeat(" turn", 12), 0},
		"two setups":     {[]string{"start:exit=1"}, "setup:crash setup:crash turn:crash" + strings.Repeat(" turn:retired", 11), 2},
		"not ready":      {[]string{`setup:say={"ready":1}`}, "setup:malformed setup:malformed turn:malformed" + strings.Repeat(" turn:retired", 11), 2},
		"two restarts": {
			[]string{"turn2:exit=1", "resumed:exit=2"},
			"setup turn turn:crash setup:crash turn:crash setup:crash turn:crash" + strings.Repeat(" turn:retired", 8), 3,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := play(t, deal(t, judge.Options{Rules: map[string]string{"tokens": "12"}},
				testbot.New(t, "a", c.script...), testbot.Bundled(t, "voronoi", "random")[0]))
			wantStory(t, r, 0, c.story)
			if r.Result.Faults[0] != c.faults {
				t.Errorf("it has %d faults, not %d", r.Result.Faults[0], c.faults)
			}
			if placed := name == "two restarts"; placed != (r.Result.Scores[0] > 0) {
				t.Errorf("it scores %d", r.Result.Scores[0])
			}
		})
	}
}

func TestAGameInWhichEveryBotCrashesIsADraw(t *testing.T) {
	t.Parallel()
	r := play(t, deal(t, judge.Options{}, testbot.New(t, "a", "start:exit=1"), testbot.New(t, "b", "start:kill")))
	if !slices.Equal(r.Result.Ranks, []int{1, 1}) || !slices.Equal(r.Result.Scores, []int64{0, 0}) {
		t.Errorf("the result is %+v", r.Result)
	}
}

func TestABotThatNeverReadsALargeSetupFailsOnTime(t *testing.T) {
	t.Parallel()
	deaf := testbot.New(t, "deaf", `start:print={"ready":true}`, "start:hang")
	r := play(t, deal(t, judge.Options{Maps: []string{"grid:rows=60,cols=60"}, Limits: replay.Limits{SetupMS: brief}},
		deaf, testbot.New(t, "gone", "start:exit=0")))
	first := recordsOf[*replay.Setup](r)[0]
	if first.Fault != replay.Timeout {
		t.Errorf("the fault is %q", first.Fault)
	}
	wantIn(t, "the detail", first.Detail, "had not read all of the request")
}
