//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

var errNoCorpus = errors.New("this row needs GAVEL_CORPUS, the folder of official maps")

func (b *bench) officialMap(name string) string {
	return filepath.Join(b.corpus, "punter", "maps", name+".json")
}

// deal returns a game between two instant bots, which take these arguments.
func (b *bench) deal(o judge.Options, args ...string) (*judge.Game, error) {
	bots := slices.Repeat([]bot.Bot{{Name: "instant", Kind: bot.Command, Path: b.program("instant"), Args: args, Dir: b.dir}}, 2)
	bot.MakeNamesUnique(bots)
	settings, _, err := o.Settings(bots)
	if err != nil {
		return nil, err
	}
	dealer, err := judge.NewDealer(settings, len(bots))
	if err != nil {
		return nil, err
	}
	deal, err := dealer.Deal(0, 1)
	return &judge.Game{Deal: deal, Bots: bots, Limits: settings.Limits}, err
}

// play plays a game in this process, with its replay going to the disk.
func (b *bench) play(j *judge.Judge, g *judge.Game) error {
	out, err := os.CreateTemp(b.dir, "replay-")
	if err != nil {
		return err
	}
	_, err = j.Play(context.Background(), g, out)
	return errors.Join(err, out.Close(), os.Remove(out.Name()))
}

// opening returns the setup, and the first turn, that a game sends to seat 0.
func (b *bench) opening(g *judge.Game) (setup, turn []byte, err error) {
	var j judge.Judge
	defer j.Close()
	var out bytes.Buffer
	if _, err := j.Play(context.Background(), g, &out); err != nil {
		return nil, nil, err
	}
	r, err := replay.Read(&out)
	if err != nil {
		return nil, nil, err
	}
	position, err := judge.PositionAt(r, 0)
	if err != nil {
		return nil, nil, err
	}
	lines, err := position.Input(g.Limits)
	end := bytes.IndexByte(lines, '\n') + 1
	return lines[:end], lines[end:], err
}

// A usage is what one run of a program took, its children included.
type usage struct {
	wall, cpu time.Duration
	stdout    []byte
}

// timed runs a program. watch, if not nil, runs beside it until done is closed.
func (b *bench) timed(watch func(pid int, done <-chan struct{}), args ...string) (usage, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return usage{}, err
	}
	var err error
	var wall time.Duration
	done := make(chan struct{})
	go func() {
		err, wall = cmd.Wait(), time.Since(start)
		close(done)
	}()
	if watch != nil {
		watch(cmd.Process.Pid, done)
	}
	if <-done; err != nil {
		return usage{}, fmt.Errorf("%v: %w\n%s%s", args, err, &stdout, &stderr)
	}
	return usage{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), stdout.Bytes()}, nil
}

// contest runs "gavel contest" into dir, and checks that it played that many
// games without a fault.
func (b *bench) contest(dir string, games int, watch func(int, <-chan struct{}), args ...string) (usage, error) {
	u, err := b.timed(watch, slices.Concat([]string{b.program("gavel"), "contest", "--json", "--seed", "1", "--out", dir, "--games", strconv.Itoa(games)}, args)...)
	if err != nil {
		return u, err
	}
	var s contest.Standings
	if err := json.Unmarshal(u.stdout, &s); err != nil {
		return u, err
	}
	if s.Games < games || slices.ContainsFunc(s.Rows, func(r contest.Row) bool { return r.Faults > 0 }) {
		return u, fmt.Errorf("the contest had faults, or too few games: %s", u.stdout)
	}
	return u, nil
}

// gamesASecond returns a trial: a whole run of "gavel contest".
func (b *bench) gamesASecond(games int, args ...string) func() (float64, error) {
	return func() (float64, error) {
		// The folder stays until the end: deleting files slows the file system.
		u, err := b.contest(b.output(), games, nil, args...)
		return float64(games) / u.wall.Seconds(), err
	}
}
