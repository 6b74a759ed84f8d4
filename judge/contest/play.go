package contest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/contest/internal/store"
	"github.com/gavel-judge/gavel/judge/replay"
)

type playFunc func(Fixture, *judge.Game, io.Writer) (*replay.Result, error)

// playToFile plays a game, gives the replay its name only once it is whole, and
// then records the game in the index.
func (r *run) playToFile(fx Fixture, play playFunc) (e results.Entry, err error) {
	g, err := r.Game(fx)
	if err != nil {
		return e, err
	}
	part := &partFile{path: r.partPath(fx.Index)}
	defer part.discard()
	// A replay that may not be kept waits in memory.
	var held bytes.Buffer
	var out io.Writer = part
	if r.Spec.Keep == KeepNone {
		out = io.Discard
	} else if r.Spec.Keep != KeepAll {
		out = &held
	}
	var turns *turnLog
	if r.Spec.Kind == Match {
		turns = newTurnLog(len(fx.Entrants))
		g.Hooks.Turn = turns.add
	}
	result, err := play(fx, g, out)
	if err != nil {
		return e, err
	}
	// Afterwards, so that no game is kept that a changed script may have played.
	for _, entrant := range fx.Entrants {
		if err := r.watches[entrant].check(); err != nil {
			return e, err
		}
	}
	o := Outcome{fx, result}
	if e = entryOf(fx, result); turns != nil {
		e.Turns = r.summarize(o, turns)
	}
	if r.HasReplay(o) {
		if r.Spec.Keep != KeepAll {
			if _, err := held.WriteTo(part); err != nil {
				return e, err
			}
		}
		path := r.gamePath(fx.Index, r.Spec.Compress)
		if err := part.keep(path, r.Spec.Compress); err != nil {
			return e, cannotWrite(path, err)
		}
	}
	return e, r.index.Add(e)
}

// playRemotely has the queue play a game, and calls the game's Turn hook as a
// judge on this machine would have.
func (r *run) playRemotely(ctx context.Context, fx Fixture, g *judge.Game, out io.Writer) (*replay.Result, error) {
	visit := g.Hooks.Turn
	if visit == nil {
		return r.queue.Play(ctx, fx, g, out)
	}
	var held bytes.Buffer
	g.Hooks.Turn = nil
	result, err := r.queue.Play(ctx, fx, g, io.MultiWriter(out, &held))
	if err != nil {
		return nil, err
	}
	whole, err := replay.Read(&held)
	if err != nil {
		return nil, fmt.Errorf("the replay of game %d: %w", fx.Index, err)
	}
	eachTurn(whole, visit)
	return result, nil
}

// A partFile is a replay in progress. It is created by its first Write, since
// thousands may be waiting for workers.
type partFile struct {
	path string
	file *os.File
}

func (p *partFile) Write(data []byte) (n int, err error) {
	if p.file == nil {
		// A file never blocks. The flag only saves Go four system calls in finding that out.
		p.file, err = os.OpenFile(p.path, os.O_RDWR|os.O_CREATE|os.O_TRUNC|syscall.O_NONBLOCK, 0o666)
	}
	if err == nil {
		n, err = p.file.Write(data)
	}
	if err != nil {
		return n, cannotWrite(p.path, err)
	}
	return n, nil
}

func (p *partFile) keep(path string, pack bool) error {
	if p.file == nil {
		return errors.New("the game left no replay")
	}
	if pack {
		packed := path + partSuffix
		err := store.Pack(p.file, packed)
		if err == nil {
			err = atomicfile.Rename(packed, path)
		}
		if err != nil {
			_ = os.Remove(packed)
		}
		return err
	}
	err := p.file.Close()
	if err == nil {
		err = atomicfile.Rename(p.path, path)
	}
	if err == nil {
		p.file = nil
	}
	return err
}

// discard removes what keep has not renamed. If it fails, a resume does it.
func (p *partFile) discard() {
	if p.file != nil {
		p.file.Close()
		_ = os.Remove(p.path)
	}
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, text.Cause(err))
}
