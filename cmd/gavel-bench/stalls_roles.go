//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

// The parts that this program plays in the row stalls, by its first argument.
const (
	judgeRole     = "stalled-judge"
	honestRole    = "honest"
	computingRole = "computing"
	sleepingRole  = "sleeping"
)

// A late bot takes lateAnswer over each turn of lateLimit.
const (
	lateLimit  = 100 * time.Millisecond
	lateAnswer = 200 * time.Millisecond
)

// A tally is how one judge's turns went.
type tally struct{ turns, lost, noted, stalls int }

// playRole plays a part and exits, if the arguments name one.
func playRole(args []string) {
	switch {
	case len(args) == 1 && (args[0] == computingRole || args[0] == sleepingRole):
		lateBot(args[0])
	case len(args) == 4 && args[0] == judgeRole:
		turns, _ := strconv.Atoi(args[3])
		if err := (&bench{dir: args[2]}).countTurns(args[1], turns); err != nil {
			fmt.Fprintln(os.Stderr, "bench:", err)
			os.Exit(1)
		}
	default:
		return
	}
	os.Exit(0)
}

func lateBot(role string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if !strings.HasPrefix(lines.Text(), `{"type":"turn"`) {
			fmt.Println(`{"ready":true}`)
			continue
		}
		if role == sleepingRole {
			time.Sleep(lateAnswer)
		}
		for start := thisMoment().used; role == computingRole && thisMoment().used-start < lateAnswer; {
			continue
		}
		fmt.Println(`{"pass":true}`)
	}
}

// countTurns plays that many turns, or with 0 until stdin closes, and prints their tally.
func (b *bench) countTurns(role string, turns int) error {
	g, err := b.gameFor(role)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	var count tally
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		turn, ok := record.(*replay.Turn)
		if !ok {
			return nil
		}
		if count.turns++; count.turns == turns {
			stop()
		}
		if turn.StalledMS > 0 {
			count.noted++
		}
		if turn.Fault != "" {
			count.lost++
		}
		if (turn.Fault != "") == (role == honestRole) {
			fmt.Fprintf(os.Stderr, "    a wrong ruling on a bot that is %s: %+v\n", role, turn.Exchange)
		}
		return nil
	}
	var j judge.Judge
	defer j.Close()
	for err == nil {
		_, err = j.Play(ctx, g, io.Discard)
	}
	if !errors.Is(err, context.Canceled) {
		return err
	}
	fmt.Println(count.turns, count.lost, count.noted)
	return nil
}

func (b *bench) gameFor(role string) (*judge.Game, error) {
	if role == honestRole {
		board := filepath.Join(b.dir, "honest.json")
		if err := writeLongMap(board); err != nil {
			return nil, err
		}
		return b.deal(judge.Options{Game: "punter", Maps: []string{board}})
	}
	// Five turns each are too few to be retired in.
	g, err := b.deal(judge.Options{Rules: map[string]string{"tokens": "5"}, Limits: replay.Limits{TurnMS: int(lateLimit.Milliseconds())}}, role)
	for i := 0; err == nil && i < len(g.Bots); i++ {
		g.Bots[i].Path, err = os.Executable()
	}
	return g, err
}
