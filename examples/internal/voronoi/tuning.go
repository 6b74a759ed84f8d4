package voronoi

import (
	"flag"
	"fmt"
	"strconv"
)

// margin is the share of a turn that a bot leaves unused, unless told otherwise.
const margin = 0.1

// tuning is what search takes as flags.
type tuning struct {
	margin, focus, discount, reduce, enough float64
	width, candidates, playout, maxNodes    int
}

func (t *tuning) declare(flags *flag.FlagSet) {
	declare(flags, &t.margin, "margin", margin, 0, 1, "the share of each turn's time to leave unused")
	declare(flags, &t.maxNodes, "nodes", 0, 0, 1<<31-1, "end a turn after trying this many moves, so that games repeat exactly; 0 for no limit")
	declare(flags, &t.enough, "enough", 0.08, 0, 1, "answer early when ahead by this share of the map's value; 1 for never")
	declare(flags, &t.candidates, "candidates", 24, 1, maxAtlas, "the moves to try for this turn")
	declare(flags, &t.width, "width", 6, 1, maxAtlas, "the moves to try for each later turn")
	declare(flags, &t.reduce, "reduce", 0.75, 0, maxDepth, "the depth that a move loses each time its place in the order doubles")
	declare(flags, &t.playout, "playout", 0, 0, 1<<20, "the turns to play out by gain past the depth")
	declare(flags, &t.discount, "discount", 2.25, 0, 100, "how much less a vertex counts for being open to later tokens; 0 for no less")
	declare(flags, &t.focus, "focus", 2, 0, 16, "how strongly later tokens are expected on the sites of most gain; 0 for anywhere")
}

// declare adds a flag that refuses numbers outside its range.
func declare[T int | float64](flags *flag.FlagSet, to *T, name string, value, least, most T, usage string) {
	*to = value
	flags.Var(ranged[T]{to, least, most}, name, usage)
}

type ranged[T int | float64] struct {
	value       *T
	least, most T
}

func (r ranged[T]) String() string {
	if r.value == nil { // The flag package prints a zero Value to recognise defaults.
		return ""
	}
	return fmt.Sprint(*r.value)
}

func (r ranged[T]) Set(written string) error {
	f, err := strconv.ParseFloat(written, 64)
	if inRange := f >= float64(r.least) && f <= float64(r.most); err != nil || !inRange {
		return fmt.Errorf("it must be a number from %v to %v", r.least, r.most)
	}
	if float64(T(f)) != f {
		return fmt.Errorf("it must be a whole number from %v to %v", r.least, r.most)
	}
	*r.value = T(f)
	return nil
}
