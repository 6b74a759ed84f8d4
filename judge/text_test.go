package judge_test

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testprogram"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// An interview is a game of one seat, whose steps are its asks whatever the answers.
type interview struct {
	referee.Referee
	asks []referee.Ask
}

func (interview) Variants(map[string]string) ([]game.Variant, error) {
	return []game.Variant{{Rules: []byte("{}")}}, nil
}

func (i interview) Start(ctx context.Context, _ *referee.Deal) (referee.Session, *referee.Step, error) {
	step, err := i.Next(ctx, nil)
	return &i, step, err
}

func (i *interview) Next(_ context.Context, answers []referee.Answer) (*referee.Step, error) {
	for n := range answers {
		answers[n].Tidy()
	}
	if len(i.asks) == 0 {
		return &referee.Step{Over: true, Scores: []int64{0}}, nil
	}
	step := &referee.Step{Ask: i.asks[:1]}
	i.asks = i.asks[1:]
	return step, nil
}

func (interview) Declare(int, []byte) game.Declaration { return game.Declaration{} }
func (interview) State() game.State                    { return nil }

// textBot returns a test program, whose steps are split at "; ".
func textBot(t testing.TB, script string) bot.Bot {
	t.Helper()
	b := testbot.New(t, "text")
	b.Args = testprogram.Args(strings.Split(script, "; ")...)[1:]
	return b
}

func textGame(t testing.TB, script string, asks ...referee.Ask) *judge.Game {
	t.Helper()
	info := &referee.Info{
		SHA256: strings.Repeat("0", 64), Dir: "/", Seats: [2]int{1, 1}, Best: referee.High,
		Dialect: referee.Text, Protocol: referee.Gavel, Repeatable: true,
	}
	return deal(t, judge.Options{Referee: interview{referee.Absent("interview", info), asks}}, textBot(t, script))
}

func playText(t testing.TB, g *judge.Game) *replay.Replay {
	t.Helper()
	var j judge.Judge
	defer j.Close()
	var out bytes.Buffer
	if _, err := j.Play(t.Context(), g, &out); err != nil {
		t.Fatal(err)
	}
	r, err := replay.Read(&out)
	if err == nil {
		err = r.VerifyWith(t.Context(), g.Game, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func lines(n int, text string) referee.Ask { return referee.Ask{Text: text, Lines: &n} }

const echoBot = "cat"

func TestTextAnswers(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script string
		asks   []referee.Ask
		want   string
	}{
		"lines":       {echoBot, []referee.Ask{{Text: "a\n"}, lines(3, "<b>\n\n\"c\"\n")}, `{"text":"a\n"}{"text":"<b>\n\n\"c\"\n"}`},
		"told first":  {echoBot, []referee.Ask{lines(0, "a\n"), lines(0, "b\n"), lines(3, "c\n")}, `{"text":"a\nb\nc\n"}`},
		"until":       {"print=hello; read; print=not best; print=best 1", []referee.Ask{{Text: "go\n", Until: "best"}}, `{"text":"hello\nnot best\nbest 1\n"}`},
		"reading on":  {"read; write=2\nx\ny\n", []referee.Ask{{Text: "go\n"}, lines(2, "")}, `{"text":"2\n"}{"text":"x\ny\n"}`},
		"windows":     {"read; write=\ufeffa\r\nb\r\n", []referee.Ask{lines(2, "go\n")}, `{"text":"a\nb\n"}`},
		"open at end": {"read; write=42", []referee.Ask{{Text: "go\n"}}, `{"text":"42\n"}`},
		"not UTF-8":   {"read; hex=ff0a", []referee.Ask{{Text: "go\n"}}, `{"text":"\ufffd\n"}`},
		"large input": {"read=100000; print=100000", []referee.Ask{{Text: strings.Repeat("word\n", 100_000)}}, `{"text":"100000\n"}`},
	} {
		for _, ponder := range []bool{false, true} {
			g := textGame(t, c.script, c.asks...)
			g.Limits.Ponder = ponder
			r := playText(t, g)
			if got := movesOf(r); got != c.want {
				t.Errorf("%s: the answers are %s, not %s", name, got, c.want)
			}
			if log := turnsOf(r)[len(turnsOf(r))-1].Log; log != "" {
				t.Errorf("%s: the log is %q", name, log)
			}
		}
	}
}

func TestTextFaultsSayWhy(t *testing.T) {
	const first = "read; print=ready; read; log=why; "
	for name, c := range map[string]struct {
		script string
		ask    referee.Ask
		fault  replay.Fault
		detail string
		// seesWaiting is set if the detail needs to know that the bot waits for input.
		seesWaiting bool
	}{
		"unflushed":     {"read", lines(1, "go\n"), replay.Timeout, "flush stdout after each answer", true},
		"no newline":    {"write=1; read", lines(1, "go\n"), replay.Timeout, "did not end it", false},
		"too few lines": {"print=1; read", lines(3, "go\n"), replay.Timeout, "1 of the 3 lines", false},
		"no last line":  {"print=info; read", referee.Ask{Text: "go\n", Until: "best"}, replay.Timeout, `1 line, none of which starts with "best"`, false},
		"exit":          {"print=1; exit=3", lines(2, "go\n"), replay.Crash, "exited with status 3 after 1 of the 2 lines", false},
		"endless line":  {"endless", lines(1, "go\n"), replay.Flood, "longer than the limit of 1 MiB", false},
		"endless lines": {"repeat=" + strings.Repeat("0", 999) + "\n", referee.Ask{Text: "go\n", Until: "best"}, replay.Flood, "prints without end", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := textGame(t, first+c.script, lines(1, "hello\n"), c.ask, lines(1, "again\n"))
			if c.fault == replay.Timeout {
				g.Limits.TurnMS = brief
			}
			r := playText(t, g)
			wantStory(t, r, 0, "setup turn turn:"+string(c.fault)+" turn:retired")
			if !c.seesWaiting || runtime.GOOS != "darwin" {
				wantIn(t, "the detail", turnsOf(r)[1].Detail, c.detail)
			}
			wantIn(t, "the log", turnsOf(r)[1].Log, "why\n")
		})
	}
}

func TestATextBotThatRunsAheadIsTold(t *testing.T) {
	t.Parallel()
	r := playText(t, textGame(t, "read; write=a\ndebug\n; cat", lines(1, "1\n"), lines(1, "2\n"), lines(1, "3\n")))
	if got, want := movesOf(r), `{"text":"a\n"}{"text":"debug\n"}{"text":"2\n"}`; got != want {
		t.Errorf("the answers are %s, not %s", got, want)
	}
	wantIn(t, "the log", turnsOf(r)[1].Log, "before the request was read")

	r = playText(t, textGame(t, "repeat=y\n", slices.Repeat([]referee.Ask{lines(20_000, "go\n")}, 50)...))
	wantIn(t, "the story of a bot that never stops", story(r, 0), "turn:flood turn:retired")
}

func TestATextBotsFirstAnswerHasTheSetupsTime(t *testing.T) {
	t.Parallel()
	g := textGame(t, "sleep=300; "+echoBot, lines(1, "a\n"), lines(0, "told\n"), lines(1, ""), lines(0, "quit\n"))
	g.Limits.TurnMS, g.Limits.BankMS = 0, ample
	var wire bytes.Buffer
	g.Hooks.Transcript = &wire
	if banks := banksOf(playText(t, g), 0); !slices.Equal(banks, []int64{ample, ample}) {
		t.Errorf("the banks are %v", banks)
	}
	if want := "0> a\n0< a\n0> told\n0< told\n0> quit\n"; !strings.HasPrefix(wire.String(), want) {
		t.Errorf("the transcript is %q, not %q", wire.String(), want)
	}
	g = textGame(t, "sleep=300; "+echoBot, lines(1, "a\n"))
	g.Limits.TurnMS = 1
	wantStory(t, playText(t, g), 0, "setup turn")
}

func TestAPositionOfATextGame(t *testing.T) {
	t.Parallel()
	r := playText(t, textGame(t, echoBot, lines(0, "a\n"), lines(2, "b\n"), lines(0, "c\n"), lines(2, "d\n"), lines(1, "e\n")))
	position, err := judge.PositionAt(r, 1)
	if err != nil {
		t.Fatal(err)
	}
	if input, err := position.Input(r.Header.Limits); string(input) != "a\nb\nc\nd\n" {
		t.Errorf("the input is %q, %v", input, err)
	}
	var j judge.Judge
	defer j.Close()
	for script, want := range map[string]string{
		echoBot: `{"text":"c\nd\n"}||`,
		"read=2; print=aa\nbb; read=2; print=cc\ndd": `{"text":"cc\ndd\n"}||[gavel: it answered turn 0 otherwise`,
		"exit=1": "{}|in turn 0, which it must play again first: it exited with status 1",
	} {
		turn, err := j.Ask(t.Context(), position, textBot(t, script), r.Header.Limits)
		if err != nil {
			t.Fatal(err)
		}
		wantIn(t, script, string(turn.Move)+"|"+turn.Detail+"|"+turn.Log, want)
	}
}
