package contest

import (
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/gavel-judge/gavel/judge/contest/internal/store"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// readersAhead is more than the cores of most machines, since a replay that
	// is not in memory costs a wait for the disk and little else.
	readersAhead = 16
	gamesAhead   = 1024
)

// A readAhead reads the results of the listed games, many at a time.
type readAhead struct {
	folder  *Folder
	listing *listing
	readers [readersAhead]store.Reader
	batch   []finding
}

// readAhead takes unsynced as a store.Reader does.
func (f *Folder) readAhead(l *listing, unsynced time.Time) *readAhead {
	a := &readAhead{folder: f, listing: l}
	for i := range a.readers {
		a.readers[i].Unsynced = unsynced
	}
	return a
}

// result is a reading's. It must be asked for every listed game, in order.
func (a *readAhead) result(fx Fixture, path string) (*replay.Result, error) {
	if len(a.batch) == 0 {
		a.fill(fx.Index)
	}
	found := a.batch[0]
	if a.batch = a.batch[1:]; found.result == nil {
		return nil, found.err
	}
	return a.folder.planned(fx, path, found.result)
}

func (a *readAhead) fill(first int) {
	for index := first; index < a.listing.end && len(a.batch) < gamesAhead; index++ {
		if a.listing.has(index) {
			a.batch = append(a.batch, finding{index: index})
		}
	}
	var taken atomic.Int64
	iter.Iterator[store.Reader]{MaxGoroutines: readersAhead}.ForEach(a.readers[:], func(reader *store.Reader) {
		for at := taken.Add(1); at <= int64(len(a.batch)); at = taken.Add(1) {
			found := &a.batch[at-1]
			found.result, found.err = reader.Result(a.folder.gamePath(found.index, a.listing.packed.has(found.index)))
		}
	})
}
