package judge_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

func banksOf(r *replay.Replay, seat int) (banks []int64) {
	for _, turn := range turnsOf(r) {
		if turn.Seat == seat {
			banks = append(banks, *turn.BankMS)
		}
	}
	return banks
}

func TestTimePastTheTurnComesFromTheBank(t *testing.T) {
	t.Parallel()
	for name, turnMS := range map[string]int{"bank": 20, "chess clock": 0} {
		t.Run(name, func(t *testing.T) {
			g := scripted(t, "turn0:sleep=200")
			g.Limits.TurnMS, g.Limits.BankMS, g.Limits.IncrementMS = turnMS, ample, 7
			var wire bytes.Buffer
			g.Hooks.Transcript = &wire
			r := play(t, g)
			wantStory(t, r, 0, "setup turn turn turn")
			first, banks := turnsOf(r)[0], banksOf(r, 0)
			if want := int64(ample + 7 + float64(turnMS) - first.MS); first.MS < 50 || banks[0] != ample || banks[1] != want {
				t.Errorf("after a turn of %v ms the banks are %v, and the second should be %d", first.MS, banks, want)
			}
			wantIn(t, "the setup", wire.String(), fmt.Sprintf(`"turn_ms":%d,"bank_ms":%d,"increment_ms":7,`, turnMS, ample))
			asked := fmt.Sprintf(`{"type":"turn","turn":2,"time_ms":%d,"bank_ms":%d,"moves"`, turnMS, banks[1])
			wantIn(t, "the transcript", wire.String(), asked)

			position, err := judge.PositionAt(r, 2)
			if err != nil {
				t.Fatal(err)
			}
			input, err := position.Input(r.Header.Limits)
			if err != nil {
				t.Fatal(err)
			}
			wantIn(t, "the position's input", string(input), asked)
		})
	}
}

func TestATimeoutComesWhenTurnAndBankAreSpent(t *testing.T) {
	t.Parallel()
	g := scripted(t, "turn0:hang")
	g.Limits.TurnMS, g.Limits.BankMS, g.Limits.IncrementMS = 100, brief, ample
	r := play(t, g)
	wantStory(t, r, 0, "setup turn:timeout setup turn turn")
	lost := turnsOf(r)[0]
	wantIn(t, "the detail", lost.Detail, "within 2100 ms")
	if banks := banksOf(r, 0); lost.MS < 2000 || banks[1] != ample {
		t.Errorf("it was killed after %v ms, and its banks are %v: the second should hold only the increment", lost.MS, banks)
	}
}

func TestWithoutBanksNothingMentionsThem(t *testing.T) {
	t.Parallel()
	g := scripted(t)
	var wire, stored bytes.Buffer
	g.Hooks.Transcript = &wire
	var j judge.Judge
	defer j.Close()
	if _, err := j.Play(t.Context(), g, &stored); err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"bank", "increment", "forfeit"} {
		if strings.Contains(wire.String()+stored.String(), word) {
			t.Errorf("the game mentions %q", word)
		}
	}
}

func TestAForfeitRanksLastWhateverTheScores(t *testing.T) {
	t.Parallel()
	g := deal(t, judge.Options{Rules: map[string]string{"tokens": "3"}, Limits: replay.Limits{Forfeit: true}},
		testbot.New(t, "cheat", `turn2:say={"vertex":-1}`), testbot.New(t, "idle", `turn:say={"pass":true}`))
	r := play(t, g)
	wantStory(t, r, 0, "setup turn turn:illegal turn:retired")
	if got := r.Result; got.Scores[0] <= got.Scores[1] || !slices.Equal(got.Ranks, []int{2, 1}) || !slices.Equal(got.Faults, []int{1, 0}) {
		t.Errorf("the result is %+v", got)
	}
	r.Result.Ranks = []int{1, 2}
	wantIn(t, "the audit of mended ranks", fmt.Sprint(r.Verify(nil)), "ranks")
	r.Result.Ranks, turnsOf(r)[4].Fault = []int{2, 1}, ""
	wantIn(t, "the audit of a turn after the forfeit", fmt.Sprint(r.Verify(nil)), "put out of the game")
}

func TestTheAuditChecksTheBanks(t *testing.T) {
	t.Parallel()
	for want, tamper := range map[string]func(*replay.Replay){
		"turn 2 has 60001 ms in the bank": func(r *replay.Replay) { *turnsOf(r)[2].BankMS = ample + 1 },
		"the turns before it leave 59005": func(r *replay.Replay) { turnsOf(r)[0].MS = ample + 1000 },
		"the turns before it leave 60006": func(r *replay.Replay) { r.Header.Limits.IncrementMS++ },
		`turn 1 has no "bank_ms"`:         func(r *replay.Replay) { turnsOf(r)[1].BankMS = nil },
		"the game has no time bank":       func(r *replay.Replay) { r.Header.Limits.BankMS, r.Header.Limits.IncrementMS = 0, 0 },
	} {
		g := scripted(t)
		g.Limits.BankMS, g.Limits.IncrementMS = ample, 5
		r := play(t, g)
		tamper(r)
		wantIn(t, "the audit", fmt.Sprint(r.Verify(nil)), want)
	}
}

func TestA2017EntryDrawsOnTheBank(t *testing.T) {
	t.Parallel()
	g, _ := offlineGame(t, "none", 0, passer, offlineReady, offlinePass, "hang", offlinePass)
	g.Limits.TurnMS, g.Limits.BankMS, g.Limits.IncrementMS = 0, brief, 0
	r := play(t, g)
	banks, lost := banksOf(r, 0), turnsOf(r)[2]
	if turnsOf(r)[0].Fault != "" || banks[1] >= brief || banks[2] != 0 {
		t.Errorf("its story is %s, and its banks are %v", story(r, 0), banks)
	}
	wantIn(t, "the detail", lost.Detail, fmt.Sprintf("no answer within %d ms", banks[1]))
}
