package contest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	plainSuffix  = ".jsonl"
	packedSuffix = ".jsonl.gz"
	partSuffix   = ".part"
)

// An Outcome is a finished game.
type Outcome struct {
	Fixture
	Result *replay.Result
}

func (f *Folder) gamePath(index int, packed bool) string {
	if packed {
		return filepath.Join(f.Dir, gamesDir, strconv.Itoa(index)+packedSuffix)
	}
	return filepath.Join(f.Dir, gamesDir, strconv.Itoa(index)+plainSuffix)
}

// ReplayPath returns where a finished game's replay is, or will be. It finds
// one that has been packed or unpacked since.
func (f *Folder) ReplayPath(index int) string {
	path := f.gamePath(index, f.Spec.Compress)
	if other := f.gamePath(index, !f.Spec.Compress); !paths.Exists(path) && paths.Exists(other) {
		return other
	}
	return path
}

// partPath returns where a game is written, never packed, while it is played.
func (f *Folder) partPath(index int) string { return f.gamePath(index, false) + partSuffix }

// listedPath is ReplayPath for a game that has been listed.
func (f *Folder) listedPath(l *listing, index int) string {
	return f.gamePath(index, l.packed.has(index))
}

// A listing is what the games folder and the index hold.
type listing struct {
	index *results.Index
	// bare holds the games that have only their record in the index.
	plain, packed, bare indexSet
	// sealed says that the index stood in for the folder.
	sealed bool
	// end is one past the highest index.
	end int
	// beyond is the highest index of a replay past the plan's end, or 0.
	beyond int
	// parts are games that never finished; extra is all that is not in the plan.
	parts, extra []string
}

func (l *listing) hasFile(index int) bool { return l.plain.has(index) || l.packed.has(index) }

func (l *listing) has(index int) bool { return l.hasFile(index) || l.bare.has(index) }

func (f *Folder) listFiles() (*listing, error) {
	l, planned := &listing{}, f.Planned()
	dir, err := os.Open(f.path(gamesDir))
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil // Version control drops an empty folder.
	} else if err != nil {
		return nil, err
	}
	defer dir.Close()
	for {
		entries, err := dir.ReadDir(1024)
		if errors.Is(err, io.EOF) {
			return l, nil
		} else if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", dir.Name(), text.Cause(err))
		}
		for _, e := range entries {
			l.add(e, planned)
		}
	}
}

func (l *listing) add(e fs.DirEntry, planned int) {
	stem, _, _ := strings.Cut(e.Name(), ".")
	index, err := strconv.Atoi(stem)
	switch suffix := e.Name()[len(stem):]; {
	case paths.IsLitter(e.Name()):
	case err == nil && index >= planned && (suffix == plainSuffix || suffix == packedSuffix):
		l.extra, l.beyond = append(l.extra, e.Name()), max(l.beyond, index)
	case err != nil || index < 0 || index >= planned || strconv.Itoa(index) != stem || !e.Type().IsRegular():
		l.extra = append(l.extra, e.Name())
	case suffix == plainSuffix+partSuffix || suffix == packedSuffix+partSuffix:
		l.parts = append(l.parts, e.Name())
	case suffix == plainSuffix && !l.has(index):
		l.plain.add(index)
		l.end = max(l.end, index+1)
	case suffix == packedSuffix && !l.has(index):
		l.packed.add(index)
		l.end = max(l.end, index+1)
	default:
		l.extra = append(l.extra, e.Name())
	}
}

// An indexSet holds games, at a bit each.
type indexSet []uint64

func (s indexSet) has(i int) bool { return i/64 < len(s) && s[i/64]>>(i%64)&1 == 1 }

func (s indexSet) hasAny(start, end int) bool {
	for start < end && !s.has(start) {
		start++
	}
	return start < end
}

func (s *indexSet) add(i int) {
	for i/64 >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[i/64] |= 1 << (i % 64)
}

// A reading is one pass through the finished games, in plan order.
type reading struct {
	*listing
	// result reads a game. The entry has no Result if it does not count.
	result func(Fixture) (results.Entry, error)
	// visit, if set, is called for each game that counts. Its summary may be empty.
	visit func(Outcome, turnSummary) error
}

// read tallies the games that count: those up to a round that depends on one that is
// lacking, or up to the pair that decides a sequential test.
func (f *Folder) read(r reading) (*tally, error) {
	t := newTally(&f.Spec, f.plan)
	var fx Fixture
	for index, planned := 0, f.Planned(); index < planned && !t.testOver(); index++ {
		if _, round, at := f.plan.locate(index); at == 0 && f.plan.pairing(round) != nil {
			if !f.plan.pairing(round).ready(round, t) {
				break
			}
			f.plan.pairing(round).seat(round, t)
		}
		if index >= r.end {
			break
		}
		if !r.has(index) {
			continue
		}
		fx = f.plan.fixtureAfter(fx, index)
		e, err := r.result(fx)
		o := Outcome{fx, e.Result}
		if err == nil && e.Result != nil && f.Spec.WeighRepeats && len(e.Turns) == 0 {
			e.Turns, err = f.readTurns(o)
		}
		if err == nil && e.Result != nil {
			if t.count(o, e.Turns); r.visit != nil {
				err = r.visit(o, e.Turns)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

// planned returns the result that was read from path, if it is the fixture's.
func (f *Folder) planned(fx Fixture, path string, result *replay.Result) (*replay.Result, error) {
	if err := f.checkResult(fx, result); err != nil {
		return nil, f.notPlanned(fx, path, err)
	}
	return result, nil
}

func (f *Folder) checkResult(fx Fixture, r *replay.Result) error {
	isPlanned := func(name string, entrant int) bool { return name == f.Spec.Entrants[entrant].Name }
	switch {
	case r.Index == nil || *r.Index != fx.Index:
		return errors.New("its result has another index")
	case len(r.Scores) != len(fx.Entrants) || r.Players != nil && !slices.EqualFunc(r.Players, fx.Entrants, isPlanned):
		return errors.New("its result has other players")
	case slices.Min(r.Ranks) != 1:
		return errors.New("its ranks do not start from 1")
	}
	return nil
}

// tally counts the finished games, and visits each unless visit is nil.
func (f *Folder) tally(visit func(Outcome) error) (*tally, error) {
	if visit == nil {
		return f.tallyTurns(nil)
	}
	return f.tallyTurns(func(o Outcome, _ turnSummary) error {
		if o.Result.Players == nil {
			for _, e := range o.Entrants {
				o.Result.Players = append(o.Result.Players, f.Spec.Entrants[e].Name)
			}
		}
		return visit(o)
	})
}

func (f *Folder) tallyTurns(visit func(Outcome, turnSummary) error) (*tally, error) {
	l, err := f.listIndexed()
	if err != nil {
		return nil, err
	}
	defer l.index.Close()
	ahead, torn := f.readAhead(l, time.Time{}), 0
	t, err := f.readExcluding(reading{listing: l, visit: visit, result: func(fx Fixture) (results.Entry, error) {
		e, err := ahead.result(fx)
		if e.Result == nil {
			torn++
		}
		return e, err
	}})
	if err != nil {
		return nil, err
	}
	t.torn = torn
	return t, nil
}

// Outcomes visits the finished games in plan order. It reads the index, and no
// more than the last line of a replay.
func (f *Folder) Outcomes(visit func(Outcome) error) error {
	_, err := f.tally(visit)
	return err
}
