//go:build ignore

package main

import (
	"slices"
	"strings"
	"testing"

	"gavelchess/referee"
)

func greeted(t *testing.T, rules string, clock referee.Clock) (referee.Game, referee.Step) {
	g, _, err := begin(&referee.Start{Players: 2, Rules: []byte(rules), Map: []byte("null"), Clock: clock})
	if err != nil {
		t.Fatal(err)
	}
	step, _ := g.Next([]referee.Answer{{Seat: 0, Text: "readyok\n", BankMS: 900}, {Seat: 1, Text: "readyok\n", BankMS: 800}})
	return g, step
}

func TestEnginesAreToldTheirTime(t *testing.T) {
	banked := referee.Clock{BankMS: 1000, IncrementMS: 10}
	for _, c := range []struct {
		rules string
		clock referee.Clock
		want  string
	}{
		{`{}`, banked, "go wtime 700 btime 800 winc 10 binc 10"},
		{`{}`, referee.Clock{TurnMS: 5, BankMS: 1000}, "go wtime 705 btime 805 winc 0 binc 0"},
		{`{}`, referee.Clock{TurnMS: 100}, "go movetime 80"},
		{`{"depth":3,"nodes":50}`, banked, "go depth 3 nodes 50"},
	} {
		g, _ := greeted(t, c.rules, c.clock)
		step, _ := g.Next([]referee.Answer{{Text: "info string bestmove a2a3\nbestmove e2e4 ponder e7e5\n", BankMS: 700}})
		if ask := step.Ask[0]; ask.Seat != 1 || !strings.HasSuffix(ask.Text, " 0 1 moves e2e4\n"+c.want+"\n") {
			t.Errorf("got %+v, want %q", ask, c.want)
		}
	}
}

func TestALostTurnLosesTheGame(t *testing.T) {
	for _, answer := range []referee.Answer{{Fault: "timeout"}, {Text: "bestmove\n"}, {Text: "bestmove e2e5\n"}} {
		g, _ := greeted(t, `{}`, referee.Clock{TurnMS: 100})
		step, _ := g.Next([]referee.Answer{answer})
		if !step.Over || !slices.Equal(step.Scores, []int64{0, 2}) || (step.Illegal == nil) != (answer.Fault != "") {
			t.Errorf("%+v: got %+v", answer, step)
		}
	}
}
