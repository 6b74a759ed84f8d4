//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/sched"
	"github.com/gavel-judge/gavel/judge/contest"
)

// A rival is a run of gavel, the run of fastchess to compare it with, and the least ratio.
type rival struct {
	what         string
	ours, theirs func() (float64, error)
	// floor, if set, only passes the same messages.
	floor func() (float64, error)
	least float64
}

// compare holds both judges to one core. Left free, fastchess pays for waking a second.
func (b *bench) compare(r rival) error {
	defer sched.OwnCores(0, cores())()
	if b.fastchess == "" {
		m, err := medians(r.ours)
		if err == nil {
			show(figure{r.what, m[0], "games/s"})
			fmt.Println("    not compared: give -fastchess PATH")
		}
		return err
	}
	trials := []func() (float64, error){r.ours, r.theirs}
	if r.floor != nil {
		trials = append(trials, r.floor)
	}
	m, err := medians(trials...)
	if err != nil {
		return err
	}
	if atLeast(figure{r.what, m[0], "games/s"}, figure{"fastchess", m[1], "games/s"}, r.least); r.floor != nil {
		show(figure{"only the messages, with no rules, clock or record", m[2], "games/s"})
	}
	return nil
}

// bareGames returns a trial: how often a second two bots can be sent a setup
// each and twenty turns in all. No judge can do better.
func (b *bench) bareGames(setup, turn []byte, games int) func() (float64, error) {
	game := slices.Concat([][]byte{setup, setup}, slices.Repeat([][]byte{turn}, 20))
	return func() (float64, error) {
		took, err := b.askInTurn(setup, slices.Repeat(game, games), (*bare).ask)
		return float64(games) / took.Seconds(), err
	}
}

func (b *bench) games() error {
	setup, turn, err := b.defaultOpening()
	if err != nil {
		return err
	}
	games, twentyMoves := b.scaled(2000), []string{"-maxmoves", "10"}
	floor := b.bareGames(setup, turn, games)
	return errors.Join(
		b.compare(rival{
			"Voronoi, with replays and PGN", b.gamesASecond(games, b.instantPair("--jobs", "1")...),
			b.fastchessGames(games, true, "{Draw by adjudication}", twentyMoves...), floor, 2,
		}),
		b.compare(rival{
			"Voronoi, with --keep none and no PGN", b.matchGames(games, b.instantPair("--keep", "none")...),
			b.fastchessGames(games, false, "{Draw by adjudication}", twentyMoves...), floor, 3,
		}))
}

func (b *bench) chess() error {
	dir, opening := b.output(), b.output()+".epd"
	if _, err := b.timed(nil, b.program("gavel"), "init", "--example", "chess", dir); err != nil {
		return err
	}
	if _, err := b.timed(nil, "go", "-C", dir, "mod", "vendor"); err != nil {
		return err
	}
	if err := os.WriteFile(opening, []byte("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\n"), 0o644); err != nil {
		return err
	}
	args := []string{"--game", dir, "--map", opening, "--bank-ms", "0", "--increment-ms", "0", "--turn-ms", "500", b.program("uci"), b.program("uci")}
	// The first run builds the referee.
	if _, err := b.matchGames(2, args...)(); err != nil {
		return err
	}
	games := b.scaled(200)
	return b.compare(rival{
		"chess, 104 moves a game, with replays and PGN", b.matchGames(games, args...),
		b.fastchessGames(games, true, "{Black mates}", "-openings", "file="+opening, "format=epd"), nil, 1,
	})
}

// matchGames returns a trial: a whole run of "gavel match", its report included.
func (b *bench) matchGames(games int, args ...string) func() (float64, error) {
	return func() (float64, error) {
		u, err := b.timed(nil, slices.Concat([]string{b.program("gavel"), "match", "--json", "--jobs", "1", "--seed", "1", "--out", b.output(), "--games", strconv.Itoa(games)}, args)...)
		var r contest.Report
		if err == nil {
			err = json.Unmarshal(u.stdout, &r)
		}
		if err == nil && (r.Games != games || r.Bots[0].Faults+r.Bots[1].Faults > 0) {
			err = fmt.Errorf("the match had faults, or too few games: %s", u.stdout)
		}
		return float64(games) / u.wall.Seconds(), err
	}
}

// fastchessGames returns a trial: a run of games that must all have that ending.
func (b *bench) fastchessGames(games int, pgn bool, ending string, flags ...string) func() (float64, error) {
	return func() (float64, error) {
		cmd := exec.Command(b.fastchess, append([]string{
			"-engine", "cmd=" + b.program("uci"), "name=a", "-engine", "cmd=" + b.program("uci"), "name=b", "-each", "st=0.5",
			"-rounds", strconv.Itoa(games / 2), "-repeat", "-concurrency", "1", "-ratinginterval", "0", "-autosaveinterval", "0",
		}, flags...)...)
		if pgn {
			cmd.Args = append(cmd.Args, "-pgnout", "file="+b.output())
		}
		out, err := os.Create(b.output())
		if err != nil {
			return 0, err
		}
		defer out.Close()
		cmd.Dir, cmd.Stdout = b.dir, out
		start, exited, finished := time.Now(), make(chan struct{}), make(chan time.Time)
		// It looks only once a second whether it has finished, so its exit is no measure.
		go func() { finished <- whenWritten(out, fmt.Appendf(nil, "Finished game %d ", games), exited) }()
		err = cmd.Run()
		close(exited)
		took := (<-finished).Sub(start)
		said, errRead := os.ReadFile(out.Name())
		if whole := bytes.Count(said, []byte(ending)); whole != games {
			err = errors.Join(err, errRead, fmt.Errorf("%d of fastchess's %d games ended in %s", whole, games, ending))
		}
		return float64(games) / took.Seconds(), err
	}
}

// whenWritten returns the time at which the end of a file first held some words.
func whenWritten(file *os.File, words []byte, giveUp <-chan struct{}) time.Time {
	tail := make([]byte, 4096)
	for {
		if info, err := file.Stat(); err == nil {
			if n, _ := file.ReadAt(tail, max(0, info.Size()-int64(len(tail)))); bytes.Contains(tail[:n], words) {
				return info.ModTime()
			}
		}
		select {
		case <-giveUp:
			return time.Now()
		case <-time.After(20 * time.Millisecond):
		}
	}
}
