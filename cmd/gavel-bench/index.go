//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
)

// madeUp is a contest.Remote whose games have 20 turns and a result drawn by lot,
// so that a million can be had in minutes.
type madeUp struct{}

func (m madeUp) Open(context.Context, *contest.Folder, int) (contest.Queue, error) { return m, nil }

func (madeUp) Room() (int, <-chan struct{}) { return 4, nil }

func (madeUp) Close() error { return nil }

func (madeUp) Play(_ context.Context, fx contest.Fixture, g *judge.Game, out io.Writer) (*replay.Result, error) {
	dice, header := rand.New(rand.NewPCG(uint64(fx.Index), 0)), g.Header()
	result := &replay.Result{Index: &fx.Index, Faults: make([]int, len(fx.Entrants)), Players: header.Names()}
	for _, e := range fx.Entrants {
		result.Scores = append(result.Scores, int64(100*e)+dice.Int64N(5000))
	}
	result.Ranks = game.Ranks(result.Scores)
	records := []replay.Record{header}
	for turn := range 20 {
		t := &replay.Turn{Turn: turn, Move: fmt.Appendf(nil, `{"vertex":%d}`, dice.IntN(100))}
		t.Seat, t.MS = turn%2, float64(dice.IntN(50_000))/1000
		records = append(records, t)
	}
	var whole bytes.Buffer
	w := replay.NewWriter(&whole)
	for _, record := range append(records, result) {
		if err := w.Write(record); err != nil {
			return nil, err
		}
	}
	_, err := whole.WriteTo(out)
	return result, err
}

// makeUp fills a new folder with made-up games on a small map.
func (b *bench) makeUp(spec contest.Spec, entrants int, o contest.Options) (dir string, err error) {
	for e := range entrants {
		entrant, err := bot.Parse(fmt.Sprintf("v%d=random", e), ".", "voronoi")
		if err != nil {
			return "", err
		}
		spec.Entrants = append(spec.Entrants, entrant)
	}
	if spec.Settings, _, err = (judge.Options{Maps: []string{"grid:rows=5,cols=5"}}).Settings(nil); err != nil {
		return "", err
	}
	folder, err := contest.Create(b.output(), spec)
	if err != nil {
		return "", err
	}
	o.Remote = madeUp{}
	return folder.Dir, folder.Run(context.Background(), o)
}

// cold runs gavel on a folder none of whose files is in memory.
func (b *bench) cold(dir string, args ...string) (u usage, peakMiB float64, err error) {
	if err := errors.Join(evict(filepath.Join(dir, "games")), evict(dir)); err != nil {
		return u, 0, err
	}
	var f footprint
	u, err = b.timed(f.watch, append([]string{b.program("gavel")}, args...)...)
	return u, f.peakMiB, err
}

func (b *bench) index() error {
	for _, c := range []struct {
		command string
		spec    contest.Spec
	}{{"match", contest.Spec{Kind: contest.Match, Keep: contest.KeepNone}}, {"contest", contest.Spec{}}} {
		var shorter [2]figure
		for _, games := range []int{b.scaled(100_000), b.scaled(1_000_000)} {
			c.spec.Games = games
			dir, err := b.makeUp(c.spec, 2, contest.Options{})
			if err != nil {
				return err
			}
			for i, args := range [][]string{{"standings"}, {c.command, "--resume"}} {
				u, peak, err := b.cold(dir, append(args, dir)...)
				if err != nil {
					return err
				}
				took := figure{fmt.Sprintf("%s on a %s of %d games, from the disk", args[len(args)-1], c.command, games), u.wall.Seconds(), "s"}
				if shorter[i].what == "" {
					shorter[i] = took
					continue
				}
				atMost(took, shorter[i], 12)
				under(took, 2)
				show(figure{"its processor time", u.cpu.Seconds(), "s"})
				under(figure{"its peak memory", peak, "MiB"}, 100)
			}
		}
	}
	return nil
}

func (b *bench) league() error {
	games := b.scaled(100_000)
	dir, err := b.makeUp(contest.Spec{Kind: contest.League}, 30, contest.Options{Games: &games})
	if err != nil {
		return err
	}
	u, _, err := b.cold(dir, "league", dir, "greedy", "--games", "1")
	if err != nil {
		return err
	}
	under(figure{fmt.Sprintf("adding a bot to a league of %d games and playing its first, from the disk", games), u.wall.Seconds(), "s"}, 2)
	show(figure{"its processor time", u.cpu.Seconds(), "s"})
	return nil
}
