//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/judge"
)

// calls counts the judge's system calls and allocations. Games of 20 turns and
// of 80 tell those of a turn from those of a game.
func (b *bench) calls() error {
	if _, err := exec.LookPath("strace"); err != nil {
		return errors.New("this row needs strace")
	}
	for _, count := range []struct {
		what string
		in   func(tokens int) (float64, error)
	}{{"system calls", b.callsInAGame}, {"allocations", b.allocationsInAGame}} {
		short, errShort := count.in(10)
		long, errLong := count.in(40)
		if err := errors.Join(errShort, errLong); err != nil {
			return err
		}
		show(figure{"a turn", (long - short) / 60, count.what}, figure{"a whole game of 20 turns", short, count.what})
	}
	return nil
}

// callsInAGame takes the difference between two contests, which leaves start-up out.
func (b *bench) callsInAGame(tokens int) (float64, error) {
	const games = 200
	var totals [2]float64
	for i := range totals {
		summary := b.output()
		// strace lets go of a process at its execve, so it counts the judge's threads alone.
		command := []string{
			"strace", "-f", "-b", "execve", "-c", "-U", "calls", "-o", summary, b.program("gavel"), "contest", "--jobs", "1",
			"--tokens", strconv.Itoa(tokens), "--games", strconv.Itoa((i + 1) * games), "--out", b.output(),
		}
		_, err := b.timed(nil, b.instantPair(command...)...)
		table, errRead := os.ReadFile(summary)
		if err := errors.Join(err, errRead); err != nil {
			return 0, err
		}
		lines := strings.Split(strings.TrimSpace(string(table)), "\n")
		if _, err := fmt.Sscanf(lines[len(lines)-1], "%f total", &totals[i]); err != nil {
			return 0, fmt.Errorf("strace's summary has no total: %w", err)
		}
	}
	return (totals[1] - totals[0]) / games, nil
}

func (b *bench) allocationsInAGame(tokens int) (float64, error) {
	const games = 200
	g, err := b.deal(judge.Options{Rules: map[string]string{"tokens": strconv.Itoa(tokens)}})
	if err != nil {
		return 0, err
	}
	var j judge.Judge
	defer j.Close()
	var before, after runtime.MemStats
	err = b.play(&j, g) // The first starts the bots.
	runtime.ReadMemStats(&before)
	for n := 0; n < games && err == nil; n++ {
		err = b.play(&j, g)
	}
	runtime.ReadMemStats(&after)
	return float64(after.Mallocs-before.Mallocs) / games, err
}
