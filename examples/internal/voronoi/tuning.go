package voronoi

import (
	"flag"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
)

// margin is the share of a turn that a bot leaves unused, unless told otherwise.
const margin = 0.1

// tuning is what search takes as flags.
type tuning struct {
	margin, focus, discount, reduce, enough float64
	width, candidates, playout, maxNodes    int
}

func (t *tuning) declare(flags *flag.FlagSet) {
	catalog.Number(flags, &t.margin, "margin", margin, 0, 1, "the share of each turn's time to leave unused")
	catalog.Number(flags, &t.maxNodes, "nodes", 0, 0, 1<<31-1, "end a turn after trying this many moves, so that games repeat exactly; 0 for no limit")
	catalog.Number(flags, &t.enough, "enough", 0.08, 0, 1, "answer early when ahead by this share of the map's value; 1 for never")
	catalog.Number(flags, &t.candidates, "candidates", 24, 1, maxAtlas, "how many moves to try for this turn")
	catalog.Number(flags, &t.width, "width", 6, 1, maxAtlas, "how many moves to try for each later turn")
	catalog.Number(flags, &t.reduce, "reduce", 0.75, 0, maxDepth, "how much less deeply to search unpromising moves: the depth lost each time a move's rank doubles")
	catalog.Number(flags, &t.playout, "playout", 0, 0, 1<<20, "how many more turns to play, as the bot gain would, at the end of each line")
	catalog.Number(flags, &t.discount, "discount", 2.25, 0, 100, "how strongly to discount a vertex that a later token could take; 0 for no discount")
	catalog.Number(flags, &t.focus, "focus", 2, 0, 16, "how strongly to expect later tokens on the vertices of highest gain; 0 to expect them anywhere")
}
