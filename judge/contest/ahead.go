package contest

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/contest/internal/store"
)

const (
	// readersAhead is more than the cores of most machines, since a replay that
	// is not in memory costs a wait for the disk and little else.
	readersAhead = 16
	gamesAhead   = 1024
)

// A readAhead gives the results of the listed games: from the index where that
// will do, and otherwise from their replays, many at a time.
type readAhead struct {
	folder  *Folder
	listing *listing
	readers [readersAhead]store.Reader
	batch   []finding
	// fromReplay, if set, is given each result that a replay was read for.
	fromReplay func(Fixture, results.Entry) error
}

// readAhead takes unsynced as a store.Reader does.
func (f *Folder) readAhead(l *listing, unsynced time.Time) *readAhead {
	a := &readAhead{folder: f, listing: l}
	for i := range a.readers {
		a.readers[i].Unsynced = unsynced
	}
	return a
}

// needsReplay reports whether the index lacks a game, or has it among its latest.
func (l *listing) needsReplay(index int) bool {
	return l.hasFile(index) && (!l.index.Has(index) || l.index.IsRecent(index))
}

// result is a reading's. It must be asked for every listed game, in order.
func (a *readAhead) result(fx Fixture) (results.Entry, error) {
	f, l := a.folder, a.listing
	var found finding
	if l.needsReplay(fx.Index) {
		if len(a.batch) == 0 {
			a.fill(fx.Index)
		}
		found, a.batch = a.batch[0], a.batch[1:]
	}
	e := l.index.Entry(fx.Index)
	switch {
	case f.isBare(e):
		if err := checkEntry(fx, e); err != nil {
			return results.Entry{}, badinput.Errorf("%s does not fit the plan at game %d: %w\nIf %s has been edited, put it back as it was", f.path(indexFile), fx.Index, err, f.path(specFile))
		}
		return e, nil
	case l.needsReplay(fx.Index):
	case e.Result != nil && checkEntry(fx, e) == nil:
		return e, nil
	default:
		found.result, found.err = a.readers[0].Result(f.listedPath(l, fx.Index))
	}
	if found.result == nil {
		return results.Entry{}, found.err
	}
	result, err := f.planned(fx, f.listedPath(l, fx.Index), found.result)
	read := entryOf(fx, result)
	if sameResult(read, e) {
		read.Turns = e.Turns
	}
	if err == nil && a.fromReplay != nil {
		err = a.fromReplay(fx, read)
	}
	return read, err
}

func checkEntry(fx Fixture, e results.Entry) error {
	if !slices.Equal(e.Entrants, fx.Entrants) || slices.Min(e.Result.Ranks) != 1 {
		return errors.New("its result has other players, or no winner")
	}
	return nil
}

func (a *readAhead) fill(first int) {
	for index := first; index < a.listing.end && len(a.batch) < gamesAhead; index++ {
		if a.listing.needsReplay(index) {
			a.batch = append(a.batch, finding{index: index})
		}
	}
	var taken atomic.Int64
	iter.Iterator[store.Reader]{MaxGoroutines: readersAhead}.ForEach(a.readers[:], func(reader *store.Reader) {
		for at := taken.Add(1); at <= int64(len(a.batch)); at = taken.Add(1) {
			found := &a.batch[at-1]
			found.result, found.err = reader.Result(a.folder.listedPath(a.listing, found.index))
		}
	})
}
