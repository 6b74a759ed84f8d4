package check_test

import (
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/check"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestMain(m *testing.M) { testbot.Main(m) }

func run(t *testing.T, o judge.Options, seats int, b bot.Bot) *check.Report {
	t.Helper()
	if o.Limits.TurnMS == 0 {
		o.Limits.TurnMS = 60_000
	}
	o.Limits.SetupMS = 60_000
	settings, _, err := o.Settings(nil)
	if err != nil {
		t.Fatal(err)
	}
	report, err := check.Run(t.Context(), b, settings, seats)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAGoodBotIsTriedOnEveryVariantFromBothEnds(t *testing.T) {
	t.Parallel()
	o := judge.Options{Game: "punter", Maps: []string{"island:sites=20"}, Rules: map[string]string{"extensions": "vary"}}
	report := run(t, o, 3, testbot.New(t, "good"))
	tried := map[check.Game]bool{}
	for _, g := range report.Games {
		tried[check.Game{Seat: g.Seat, Variant: g.Variant}] = true
	}
	if !report.OK || len(report.Warnings) > 0 || len(tried) != 16 || report.Games[1].Seat != 2 {
		t.Errorf("the report is:\n%s", report)
	}
}

func TestAReportSaysWhatToMend(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		script string
		ok     bool
		want   []string
	}{
		{"start:exit=4", false, []string{"crash at setup", "status 4"}},
		{"turn:say={'vertex': 1}", false, []string{"malformed on turn 0", "json.dumps", "| {'vertex': 1}"}},
		{"turn0:raw=", false, []string{"timeout on turn 0", "flush stdout"}},
		{`turn:say={"move":{"vertex":1}}`, false, []string{"malformed on turn 0", "one move key at its top level"}},
		{`turn1:say={"vertex":-1}`, false, []string{"illegal on turn 1", "not on the map", `every entry of "moves"`}},
		{`turn:say={"pass":true}`, true, []string{"passed on every turn"}},
		{"turn:noise=20000", true, []string{"16 KiB a turn"}},
	} {
		t.Run(c.script, func(t *testing.T) {
			t.Parallel()
			var o judge.Options
			if strings.Contains(c.want[0], "timeout") {
				o.Limits.TurnMS = 2000
			}
			report := run(t, o, 2, testbot.New(t, "b", "turn:log=\x1b[2J", c.script))
			for _, want := range c.want {
				if !strings.Contains(report.String(), want) || strings.Contains(report.String(), "\x1b") {
					t.Errorf("the report lacks %q, or holds an escape:\n%s", want, report)
				}
			}
			if _, err := replay.Read(strings.NewReader(string(report.Replay))); report.OK != c.ok || (err != nil) != c.ok {
				t.Errorf("ok is %v, and its replay gives %v", report.OK, err)
			}
		})
	}
}

// shellBot plays by a case statement on each line.
func shellBot(t *testing.T, cases string) bot.Bot {
	t.Helper()
	return bot.Bot{Name: "b", Kind: bot.Command, Path: "/bin/sh", Dir: "/", Args: []string{"-c", `while read -r line; do case $line in ` + cases + ` esac; done`}}
}

func TestABotThatCannotHearAKindOfMoveFails(t *testing.T) {
	t.Parallel()
	for _, move := range []string{`"option":{`, `"splurge":{`, `{"seat":1,"move":{"pass"`} {
		b := shellBot(t, `*'"setup"'*) echo '{"ready":true}' ;; *'`+move+`'*) exit 1 ;; *'"turn"'*) echo '{"pass":true}' ;;`)
		if move == `"option":{` {
			// There must be a claim to take an option on.
			b = testbot.New(t, "b")
			b.Args = []string{"-c", `while read -r line; do case $line in *'` + move + `'*) exit ;; esac; printf '%s\n' "$line"; done | "$0" bot greedy`, b.Path}
			b.Path = "/bin/sh"
		}
		if report := run(t, judge.Options{Game: "punter", Rules: map[string]string{"extensions": "all"}}, 2, b); report.OK {
			t.Errorf("a bot that crashes on %s passes", move)
		}
	}
}

func TestStateKeptFromTheLastGameIsPointedOut(t *testing.T) {
	t.Parallel()
	b := shellBot(t, `*'"setup"'*) echo '{"ready":true,"reusable":true}' ;; *'"end"'*) old=1 ;; *) [ "$old" ] && echo '{"vertex":-1}' || echo '{"pass":true}' ;;`)
	if report := run(t, judge.Options{}, 2, b); report.OK || !strings.Contains(report.String(), "must forget the last game") {
		t.Errorf("the report is:\n%s", report)
	}
}

func TestASecondAnswerIsPointedOut(t *testing.T) {
	t.Parallel()
	// Each bot writes two lines at once, so that the pause cannot come between them.
	const ready = `*'"setup"'*) echo '{"ready":true}' ;; `
	report := run(t, judge.Options{}, 2, shellBot(t, ready+`*) /usr/bin/env printf '{"pass":true}\n{"pass":true}\n' ;;`))
	if !report.OK || !strings.Contains(report.String(), "can be taken for the next answer") {
		t.Errorf("the report is:\n%s", report)
	}
	report = run(t, judge.Options{}, 2, shellBot(t, ready+`*) /usr/bin/env printf '{"vertex":-1}\n{"pass":true}\n' ;;`))
	if report.OK || !strings.Contains(report.Problems[0].Advice, "Print one line") {
		t.Errorf("the report is:\n%s", report)
	}
}

func TestAGameWithoutMapsLeavesNoGapsInTheTable(t *testing.T) {
	t.Parallel()
	report := &check.Report{Games: []check.Game{{Turns: 6, Finished: true}}}
	if row := strings.Fields(strings.Split(report.String(), "\n")[1]); strings.Join(row[:4], " ") != "0 - - 6" {
		t.Errorf("the report is:\n%s", report)
	}
}

func TestAdviceFollowsTheCause(t *testing.T) {
	t.Parallel()
	for want, cases := range map[string]string{
		"icfp:PATH":           `*) echo '12:{"me":"red"}'; exit ;;`,
		"written for voronoi": `*) exit ;;`,
		"any legal move":      `*'"setup"'*) echo '{"ready":true}' ;; *'"turn":0'*) echo '{"pass":true}' ;; *) exit ;;`,
		"Look in its log":     `*'"setup"'*) echo '{"ready":true}' ;; *) echo oops >&2; exit ;;`,
	} {
		if report := run(t, judge.Options{}, 2, shellBot(t, cases)); report.OK || !strings.Contains(report.Problems[0].Advice, want) {
			t.Errorf("the advice lacks %q:\n%s", want, report)
		}
	}
}
