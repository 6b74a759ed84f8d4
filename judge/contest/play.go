package contest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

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
	// A replay that may not be kept waits in memory, and a match's is read again.
	var held bytes.Buffer
	var out io.Writer = part
	switch isMatch := r.Spec.Kind == Match; {
	case r.Spec.Keep == KeepNone && !isMatch:
		out = io.Discard
	case r.Spec.Keep != KeepAll:
		out = &held
	case isMatch:
		out = io.MultiWriter(part, &held)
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
	if e = entryOf(fx, result); r.Spec.Kind == Match {
		whole, err := replay.Read(bytes.NewReader(held.Bytes()))
		if err != nil {
			return e, fmt.Errorf("the replay of game %d: %w", fx.Index, err)
		}
		e.Turns = r.summarize(o, whole)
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

// A partFile is a replay in progress. It is created by its first Write, since
// thousands may be waiting for workers.
type partFile struct {
	path string
	file *os.File
}

func (p *partFile) Write(data []byte) (n int, err error) {
	if p.file == nil {
		p.file, err = os.Create(p.path)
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
			err = os.Rename(packed, path)
		}
		if err != nil {
			_ = os.Remove(packed)
		}
		return err
	}
	err := p.file.Close()
	if err == nil {
		err = os.Rename(p.path, path)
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
