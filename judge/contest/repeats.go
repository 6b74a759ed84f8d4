package contest

import (
	"fmt"
	"hash/fnv"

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

// A gameHash is equal for games that repeat each other. The index holds it, so it
// must be computed in the same way for as long as that keeps its version.
type gameHash uint64

// A pairSet holds the pairs seen so far.
type pairSet map[gameHash]struct{}

// add reports whether a pair differs from all before it.
func (s pairSet) add(games [2]gameHash) (isNew bool) {
	const odd = 0x9E3779B97F4A7C15 // It makes the order of the two games count.
	before := len(s)
	s[games[0]*odd+games[1]] = struct{}{}
	return len(s) > before
}

func (f *Folder) hashGame(o Outcome, moves []byte) gameHash {
	h := fnv.New64a()
	mapAt, variantAt := f.Spec.Settings.Pick(o.Round)
	// Two draws of a generator count as one map if all the moves and scores agree.
	source := &f.Spec.Settings.Maps[mapAt]
	fmt.Fprint(h, source.SHA256, source.Generator, variantAt, o.Entrants, o.Result.Scores, o.Result.Ranks)
	if info := f.Spec.Settings.Info; info != nil && info.StartsBots() {
		// Its moves are not known, and equal results do not show that they were equal.
		fmt.Fprint(h, o.Seed)
	}
	h.Write(moves)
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

// count adds a finished game to the tally, and to its sequential test.
func (t *tally) count(o Outcome, turns turnSummary) {
	if t.add(o); t.pairs != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.pairs.add(o, turns.hash())
	}
}
