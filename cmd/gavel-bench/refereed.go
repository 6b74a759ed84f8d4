//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// refereed compares a game that has its own referee with a built-in one.
func (b *bench) refereed() error {
	ref, err := b.instantReferee()
	if err != nil {
		return err
	}
	defer ref.Close()
	ofLength := func(steps int) (*judge.Game, error) {
		return b.deal(judge.Options{Referee: ref, Rules: map[string]string{"steps": strconv.Itoa(steps)}})
	}
	usual, errUsual := ofLength(2000)
	long, errLong := ofLength(referee.MaxSteps)
	builtIn, err := b.deal(judge.Options{Game: "punter", Maps: []string{"mainland"}})
	if err := errors.Join(errUsual, errLong, err); err != nil {
		return err
	}
	turns := b.scaled(20_000)
	m, err := medians(b.judgedTurns(usual, turns), b.judgedTurns(builtIn, turns))
	if err != nil {
		return err
	}
	atMost(figure{"a turn with an instant Go referee", m[0], "µs"}, figure{"a turn of a built-in game", m[1], "µs"}, 2)
	early, late, err := b.heapByHalves(long)
	if err == nil {
		atMost(figure{"the most live memory in steps 50,000 to 100,000", late, "MiB"}, figure{"the most in the steps before", early, "MiB"}, 1.1)
	}
	return err
}

func (b *bench) instantReferee() (referee.Referee, error) {
	dir := b.output()
	file := "name = \"instant\"\nreferee = \"referee\"\n[options]\nsteps = 1\n"
	err := errors.Join(os.Mkdir(dir, 0o755), os.Link(b.program("referee"), filepath.Join(dir, "referee")),
		os.WriteFile(filepath.Join(dir, "game.toml"), []byte(file), 0o644))
	if err != nil {
		return nil, err
	}
	return gamedir.Open(context.Background(), dir, replay.Limits{})
}

// heapByHalves returns the most live memory, in MiB, in each half of the longest game.
func (b *bench) heapByHalves(g *judge.Game) (early, late float64, err error) {
	var most [2]float64
	g.Hooks.Record = func(record replay.Record, _ game.State) error {
		if turn, ok := record.(*replay.Turn); ok && turn.Turn%500 == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			half := &most[2*turn.Turn/referee.MaxSteps]
			*half = max(*half, float64(stats.HeapAlloc)/(1<<20))
		}
		return nil
	}
	var j judge.Judge
	defer j.Close()
	err = b.play(&j, g)
	return most[0], most[1], err
}

// againstRelease compares built-in games with those of an earlier gavel.
func (b *bench) againstRelease() error {
	if b.release == "" {
		fmt.Println("  left out: it needs -release PATH")
		return nil
	}
	for _, args := range [][]string{{"--game", "voronoi"}, {"--game", "punter", "--map", "cove"}} {
		games := b.scaled(1000)
		trial := func(gavel string) func() (float64, error) {
			return func() (float64, error) {
				command := []string{gavel, "contest", "--seed", "1", "--jobs", "1", "--out", b.output(), "--games", strconv.Itoa(games)}
				u, err := b.timed(nil, append(command, b.instantPair(args...)...)...)
				return float64(u.wall/time.Microsecond) / float64(games), err
			}
		}
		m, err := medians(trial(b.program("gavel")), trial(b.release))
		if err != nil {
			return err
		}
		atMost(figure{"a game of " + args[1], m[0], "µs"}, figure{"the same under the release", m[1], "µs"}, 1.05)
	}
	return nil
}
