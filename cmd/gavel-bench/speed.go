//go:build unix

package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

func (b *bench) turn() error {
	if b.corpus == "" {
		return errNoCorpus
	}
	large, err := b.deal(judge.Options{Game: "punter", Maps: []string{b.officialMap("edinburgh-10000")}})
	if err != nil {
		return err
	}
	small, err := b.deal(judge.Options{Game: "punter", Maps: []string{"island:sites=560,mines=32"}})
	if err != nil {
		return err
	}
	setup, turn, err := b.opening(large)
	if err != nil {
		return err
	}
	turns := b.scaled(20_000)
	m, err := medians(b.judgedTurns(large, turns), b.judgedTurns(small, turns),
		b.bareTurns(setup, turn, turns, (*bare).askPaused), b.bareTurns(setup, turn, turns, (*bare).ask))
	if err != nil {
		return err
	}
	onLarge := figure{"a turn on edinburgh-10000, replay included", m[0], "µs"}
	atMost(onLarge, figure{"a bare round trip", m[3], "µs"}, 1.5)
	atMost(onLarge, figure{"a turn on a map of " + small.Board.Map().Summary(), m[1], "µs"}, 1)
	show(figure{"a bare round trip with stop and continue", m[2], "µs"})
	return nil
}

// judgedTurns returns a trial: the mean time from one turn's record to the next.
func (b *bench) judgedTurns(g *judge.Game, least int) func() (float64, error) {
	return func() (float64, error) {
		var j judge.Judge
		defer j.Close()
		var total time.Duration
		var start time.Time
		var fault error
		turns := 0
		g.Hooks.Turn = func(turn *replay.Turn) {
			if turn.Fault != "" {
				fault = fmt.Errorf("turn %d: %s", turn.Turn, turn.Detail)
			}
			now := time.Now()
			if turn.Turn > 0 {
				total, turns = total+now.Sub(start), turns+1
			}
			start = now
		}
		for turns < least {
			if err := b.play(&j, g); err != nil {
				return 0, err
			}
		}
		return micros(total) / float64(turns), fault
	}
}

// bareTurns returns a trial: the mean round trip to two bots in turn.
func (b *bench) bareTurns(setup, turn []byte, turns int, ask func(*bare, []byte) error) func() (float64, error) {
	return func() (float64, error) {
		took, err := b.askInTurn(setup, slices.Repeat([][]byte{turn}, turns), ask)
		return micros(took) / float64(turns), err
	}
}

// askInTurn times requests to two bare bots that have had their setup.
func (b *bench) askInTurn(setup []byte, requests [][]byte, ask func(*bare, []byte) error) (time.Duration, error) {
	var bots [2]*bare
	for i := range bots {
		p, err := startBare(b.program("instant"))
		if err != nil {
			return 0, err
		}
		defer p.kill()
		if bots[i] = p; p.ask(setup) != nil {
			return 0, errors.New("the instant bot did not get ready")
		}
	}
	start := time.Now()
	for n, request := range requests {
		if err := ask(bots[n%2], request); err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}

func (b *bench) instantPair(flags ...string) []string {
	return append(flags, b.program("instant"), b.program("instant"))
}

func (b *bench) defaultOpening() (setup, turn []byte, err error) {
	g, err := b.deal(judge.Options{})
	if err != nil {
		return nil, nil, err
	}
	return b.opening(g)
}

// starts returns a trial: the mean time from starting a program to its answer.
func starts(times int, setup []byte, args ...string) func() (float64, error) {
	return func() (float64, error) {
		var total time.Duration
		for range times {
			start := time.Now()
			p, err := startBare(args...)
			if err != nil {
				return 0, err
			}
			err = p.ask(setup)
			total += time.Since(start)
			if p.kill(); err != nil {
				return 0, err
			}
		}
		return millis(total) / float64(times), nil
	}
}

func (b *bench) fresh() error {
	setup, _, err := b.defaultOpening()
	if err != nil {
		return err
	}
	games := b.scaled(500)
	m, err := medians(b.gamesASecond(games, b.instantPair("--jobs", "1", "--fresh")...), starts(games, setup, b.program("instant")))
	if err != nil {
		return err
	}
	atMost(figure{"a game with fresh processes", 1000 / m[0], "ms"}, figure{"starting two instant bots, to their first answers", 2 * m[1], "ms"}, 1.5)
	return nil
}

func (b *bench) sandboxed() error {
	setup, _, err := b.defaultOpening()
	bubblewrap, errLook := exec.LookPath("bwrap")
	if err := errors.Join(err, errLook); err != nil {
		return err
	}
	games := b.scaled(200)
	m, err := medians(b.gamesASecond(games, b.instantPair("--jobs", "1", "--fresh", "--sandbox")...),
		starts(games, setup, bubblewrap, "--unshare-all", "--die-with-parent", "--ro-bind", "/usr", "/usr", "--proc", "/proc", "--dev", "/dev",
			"--tmpfs", "/tmp", "--ro-bind", b.program("instant"), "/instant", "/instant"),
		b.gamesASecond(games, b.instantPair("--jobs", strconv.Itoa(cores()), "--fresh", "--sandbox")...))
	if err != nil {
		return err
	}
	atMost(figure{"a game with fresh sandboxes", 1000 / m[0], "ms"}, figure{"starting two instant bots in bare bubblewrap, to their first answers", 2 * m[1], "ms"}, 1.5)
	show(figure{"a game with fresh sandboxes, when every core has one", 1000 * float64(cores()) / m[2], "ms"})
	return nil
}

func (b *bench) jobs() error {
	games := b.scaled(3000)
	m, err := medians(b.gamesASecond(games, b.instantPair("--jobs", "2")...), b.gamesASecond(games, b.instantPair("--jobs", "1")...))
	if err != nil {
		return err
	}
	atLeast(figure{"two jobs", m[0], "games/s"}, figure{"one job", m[1], "games/s"}, 1.6)
	return nil
}

func (b *bench) start() error {
	setup, _, err := b.defaultOpening()
	if err != nil {
		return err
	}
	times := b.scaled(100)
	m, err := medians(starts(times, setup, b.program("gavel"), "bot", "random"), starts(times, setup, b.program("minimal")))
	if err != nil {
		return err
	}
	atMost(figure{"gavel bot random, start to ready", m[0], "ms"}, figure{"a minimal Go program", m[1], "ms"}, 4)
	return nil
}

func (b *bench) bananas() error {
	if b.corpus == "" {
		return errNoCorpus
	}
	args := []string{"--game", "punter", "--extensions", "vary"}
	for _, name := range []string{
		"lambda", "circle", "triangle", "randomSparse", "randomMedium", "tube",
		"junction", "boston", "star", "nara", "gothenburg", "icfp-coauthors-pj",
	} {
		args = append(args, "--map", b.officialMap(name))
	}
	games := b.scaled(1000)
	u, err := b.contest(b.output(), games, nil, slices.Concat(args, []string{"bananas", "bananas"})...)
	if err != nil {
		return err
	}
	floor, err := b.contest(b.output(), games, nil, slices.Concat(args, b.instantPair())...)
	if err != nil {
		return err
	}
	perThousand := 1000 / float64(games)
	under(figure{"1,000 games of bananas against itself", u.cpu.Minutes() * perThousand, "core-minutes"}, 10)
	show(figure{"the same games between instant bots", floor.cpu.Minutes() * perThousand, "core-minutes"})
	return nil
}
