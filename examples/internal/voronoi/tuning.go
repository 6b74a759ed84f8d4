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
	catalog.Number(flags, &t.candidates, "candidates", 24, 1, maxAtlas, "the moves to try for this turn")
	catalog.Number(flags, &t.width, "width", 6, 1, maxAtlas, "the moves to try for each later turn")
	catalog.Number(flags, &t.reduce, "reduce", 0.75, 0, maxDepth, "the depth that a move loses each time its place in the order doubles")
	catalog.Number(flags, &t.playout, "playout", 0, 0, 1<<20, "the turns to play out by gain past the depth")
	catalog.Number(flags, &t.discount, "discount", 2.25, 0, 100, "how much less a vertex counts for being open to later tokens; 0 for no less")
	catalog.Number(flags, &t.focus, "focus", 2, 0, 16, "how strongly later tokens are expected on the sites of most gain; 0 for anywhere")
}
