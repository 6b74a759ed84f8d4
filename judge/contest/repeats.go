package contest

import (
	"fmt"
	"hash/maphash"
	"sync"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge/rating"
	"github.com/gavel-judge/gavel/judge/replay"
)

// sampleOf weighs a match's pairs. A pair that repeats another move for move,
// as deterministic bots do on a fixed map, is no further evidence. A few repeats
// happen by chance, and are let be.
func sampleOf(p rating.Pairs, distinct int) rating.Sample {
	if 10*distinct >= 9*p.Count() {
		distinct = p.Count()
	}
	return rating.Sample{Pairs: p, Worth: distinct}
}

// A gameHash is equal for games that repeat each other. It is never stored.
type gameHash uint64

var hashSeed = maphash.MakeSeed()

// A pairSet holds the pairs seen so far.
type pairSet map[[2]gameHash]bool

// add reports whether a pair differs from all before it.
func (s pairSet) add(games [2]gameHash) (isNew bool) {
	isNew, s[games] = !s[games], true
	return isNew
}

func (f *Folder) hashGame(o Outcome, whole *replay.Replay) gameHash {
	var h maphash.Hash
	h.SetSeed(hashSeed)
	mapAt, variantAt := f.Spec.Settings.Pick(o.Round)
	// Two draws of a generator count as one map if all the moves and scores agree.
	source := &f.Spec.Settings.Maps[mapAt]
	fmt.Fprint(&h, source.SHA256, source.Generator, variantAt, o.Entrants, o.Result.Scores, o.Result.Ranks)
	if whole.Header.Info().StartsBots() {
		// Its moves are not known, and equal results do not show that they were equal.
		fmt.Fprint(&h, whole.Header.Seed)
	}
	for _, record := range whole.Records {
		if turn, ok := record.(*replay.Turn); ok {
			h.Write(turn.Move)
		}
	}
	return gameHash(h.Sum64())
}

// readWhole reads all of a finished game's replay.
func (f *Folder) readWhole(o Outcome) (*replay.Replay, error) {
	whole, err := replay.ReadFile(f.ReplayPath(o.Index))
	if err != nil {
		return nil, badinput.Errorf("%w; move it away, and --resume plays the game again", err)
	}
	return whole, nil
}

// A hashCache saves a sequential test from reading a replay more than once.
type hashCache struct {
	mu      sync.Mutex
	byIndex map[int]gameHash
}

func (c *hashCache) get(index int) (gameHash, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	hash, ok := c.byIndex[index]
	return hash, ok
}

func (c *hashCache) put(index int, hash gameHash) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byIndex == nil {
		c.byIndex = map[int]gameHash{}
	}
	c.byIndex[index] = hash
}

// rehash reads a game's hash into the cache, if the folder's test needs it.
func (f *Folder) rehash(o Outcome) error {
	if !f.Spec.WeighRepeats {
		return nil
	}
	whole, err := f.readWhole(o)
	if err == nil {
		f.hashes.put(o.Index, f.hashGame(o, whole))
	}
	return err
}

// count adds a finished game to a tally, and to its sequential test.
func (f *Folder) count(t *tally, o Outcome) error {
	if t.pairs == nil {
		t.add(o)
		return nil
	}
	if _, known := f.hashes.get(o.Index); !known {
		if err := f.rehash(o); err != nil {
			return err
		}
	}
	hash, _ := f.hashes.get(o.Index)
	t.add(o)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pairs.add(o, hash)
	return nil
}
