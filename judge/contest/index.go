package contest

import (
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/replay"
)

// indexFile repeats each game's result, so that a reader need not open every
// replay. The replays come first: a record counts only while its replay is there,
// unless that was never to be kept, and the latest are read from their replays anyway.
const indexFile = "results.index"

// listIndexed is list for a reader that trusts the index. If nothing has come to
// the games folder or left it since a run sealed the index, it does not read the
// folder, which for a million names takes longer than all the rest.
func (f *Folder) listIndexed() (*listing, error) {
	index, err := results.Open(f.path(indexFile), maxGames)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(f.path(gamesDir))
	if err != nil || info.ModTime().UnixNano() != index.Mark.Sealed || index.Mark.Sealed == 0 || index.End() <= results.Recent || index.End() > f.Planned() {
		return f.listWith(index)
	}
	l := &listing{index: index, end: index.End(), sealed: true}
	files := &l.plain
	if f.Spec.Compress {
		files = &l.packed
	}
	for game := range l.end {
		if index.Has(game) {
			files.add(game)
		}
	}
	return l, nil
}

// list reads the games folder. Its caller closes the listing's index.
func (f *Folder) list() (*listing, error) {
	index, err := results.Open(f.path(indexFile), maxGames)
	if err != nil {
		return nil, err
	}
	return f.listWith(index)
}

func (f *Folder) listWith(index *results.Index) (*listing, error) {
	l, err := f.listFiles()
	if err != nil {
		index.Close()
		return nil, err
	}
	l.index = index
	for game := 0; game < index.End() && f.Spec.Keep != KeepAll; game++ {
		if l.hasFile(game) || !f.isBare(index.Entry(game)) {
			continue
		} else if game >= f.Planned() {
			l.beyond = max(l.beyond, game)
			continue
		}
		l.bare.add(game)
		l.end = max(l.end, game+1)
	}
	return l, nil
}

// isBare reports whether an entry is all that there is to be of its game.
func (f *Folder) isBare(e results.Entry) bool {
	return e.Result != nil && !f.HasReplay(Outcome{Fixture{Entrants: e.Entrants}, e.Result})
}

func entryOf(fx Fixture, result *replay.Result) results.Entry {
	return results.Entry{Index: fx.Index, Entrants: fx.Entrants, Result: result}
}

func sameResult(a, b results.Entry) bool {
	return a.Result != nil && b.Result != nil && slices.Equal(a.Entrants, b.Entrants) &&
		slices.Equal(a.Result.Scores, b.Result.Scores) && slices.Equal(a.Result.Ranks, b.Result.Ranks) &&
		slices.Equal(a.Result.Faults, b.Result.Faults) && a.Result.Reason == b.Result.Reason && maps.Equal(a.Result.Stats, b.Result.Stats)
}

// reindex records a result that was read from its replay, if the index lacks it.
func (r *run) reindex(fx Fixture, e results.Entry) error {
	if e.Result == nil || sameResult(e, r.found.index.Entry(fx.Index)) {
		return nil
	}
	if r.Spec.Kind == Match {
		e.Turns, _ = r.readTurns(Outcome{fx, e.Result}) // The report names a replay that is damaged.
	}
	return r.index.Add(e)
}

// unindex removes the records of the games that do not count, so that none can
// be taken for that of a game which is played again.
func (r *run) unindex() error {
	for game := range r.found.index.End() {
		if r.found.index.Has(game) && !r.tally.done.has(game) {
			r.found.sealed = false
			if err := r.index.Remove(game); err != nil {
				return err
			}
		}
	}
	// No power cut can now have damaged a replay unseen.
	if mark := r.found.index.Mark; mark.Boot != results.Boot() {
		r.found.sealed = false
		return r.index.Mark(results.Mark{Boot: results.Boot()})
	}
	return nil
}

// seal notes when the games folder last changed, if it holds what the index says.
func (r *run) seal() error {
	if r.found.sealed && r.played == 0 || r.tally.games <= results.Recent {
		return nil
	}
	// Time stamps are coarse. Setting this one back makes sure that a change gives another.
	dir := r.path(gamesDir)
	info, err := os.Stat(dir)
	if err == nil {
		err = os.Chtimes(dir, time.Time{}, info.ModTime().Add(-2*time.Second))
	}
	if info, _ = os.Stat(dir); err != nil || info == nil {
		return nil // Without a seal, readers list the folder.
	}
	l, err := r.list()
	if err != nil {
		return err
	}
	defer l.index.Close()
	others := l.packed
	if r.Spec.Compress {
		others = l.plain
	}
	if len(others)+len(l.parts)+l.beyond > 0 {
		return nil
	}
	for game := range max(l.end, l.index.End()) {
		if l.has(game) != l.index.Has(game) {
			return nil
		}
	}
	return r.index.Mark(results.Mark{Boot: results.Boot(), Sealed: info.ModTime().UnixNano()})
}

// withIndex calls play with the index open for writing.
func (r *run) withIndex(play func() error) (err error) {
	if r.index, err = results.Append(r.path(indexFile)); err != nil {
		return err
	}
	defer func() {
		if closing := r.index.Close(); closing != nil {
			err = errors.Join(err, cannotWrite(r.path(indexFile), closing))
		}
	}()
	return play()
}
