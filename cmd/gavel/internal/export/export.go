// Package export writes replays as one table, in CSV or JSON Lines. It reads them
// twice, a few at a time: first for the columns, and then for the rows.
package export

import (
	"bufio"
	"context"
	"io"
	"math/big"
	"runtime"

	"github.com/sourcegraph/conc/stream"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A storedGame is a replay's file, and what its folder knows of it.
type storedGame struct {
	path  string
	round *int
	// values holds each seat's parameter values, in a tune.
	values []map[string]float64
	// bare, if set, gives all that is known of a game whose replay is not kept.
	bare func() (*replay.Replay, error)
}

func (g storedGame) read() (*replay.Replay, error) {
	if g.bare != nil {
		return g.bare()
	}
	return replay.ReadFile(g.path)
}

// A Source visits the same games each time, in the same order.
type Source func(visit func(storedGame) error) error

// Folder returns the games that a contest has finished when it is first read.
// It may be running.
func Folder(f *contest.Folder) Source {
	var seen big.Int
	first := true
	return func(visit func(storedGame) error) error {
		defer func() { first = false }()
		return f.Outcomes(func(o contest.Outcome) error {
			if first {
				seen.SetBit(&seen, o.Index, 1)
			} else if seen.Bit(o.Index) == 0 {
				return nil
			}
			g := storedGame{path: f.ReplayPath(o.Index), round: &o.Round}
			for seat := range o.Entrants {
				g.values = append(g.values, f.Values(o, seat))
			}
			if !f.HasReplay(o) {
				g.path, g.bare = "", func() (*replay.Replay, error) {
					header, err := f.Header(o)
					return &replay.Replay{Header: header, Result: o.Result}, err
				}
			}
			return visit(g)
		})
	}
}

// Files returns the games in these replays.
func Files(paths []string) Source {
	return func(visit func(storedGame) error) error {
		for _, path := range paths {
			if err := visit(storedGame{path: path}); err != nil {
				return err
			}
		}
		return nil
	}
}

// Options say what to write.
type Options struct {
	// Turns asks for a row for each turn, and not for each seat of each game.
	Turns bool
	// JSONL asks for JSON Lines, and not CSV.
	JSONL bool
	// Notice gets a sentence about anything that is left out.
	Notice func(string)
}

// Write writes the table to out. If a replay cannot be read, it writes nothing.
func Write(ctx context.Context, out io.Writer, source Source, o Options) error {
	layout := seatLayout
	if o.Turns {
		layout = turnLayout
	}
	t := newTable(layout.columns)
	if err := eachRow(ctx, source, layout, func(r row) error { t.learn(r); return nil }); err != nil {
		return err
	}
	t.settle(o.Notice)
	buffered, appendRow := bufio.NewWriterSize(out, 64<<10), t.appendJSON
	var line []byte
	if !o.JSONL {
		appendRow, line = t.appendCSV, t.csvHeader()
		if _, err := buffered.Write(line); err != nil {
			return err
		}
	}
	err := eachRow(ctx, source, layout, func(r row) error {
		line = appendRow(line[:0], t.arrange(r))
		_, err := buffered.Write(line)
		return err
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// eachRow visits the rows in order, while the next few replays are being read.
func eachRow(parent context.Context, source Source, l layout, visit func(row) error) error {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	readers := stream.New().WithMaxGoroutines(min(runtime.GOMAXPROCS(0), 8))
	err := source(func(g storedGame) error {
		readers.Go(func() stream.Callback {
			r, err := g.read()
			return func() {
				if err = badinput.Mark(err); err == nil && ctx.Err() == nil {
					err = l.rows(g, r, visit)
				}
				if err != nil {
					stop(err)
				}
			}
		})
		return context.Cause(ctx)
	})
	if readers.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}
