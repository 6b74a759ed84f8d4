package punter

// These bound the work of finding safe regions. A region that is missed because
// of them is treated as an ordinary part of the map.
const (
	maxRegionSearch = 48 // nodes visited in looking for a pebble
	maxRegionPasses = 4
)

// regions merges the nodes of a graph that a seat can connect even if the
// opponent moves first, by answering each cut. By Lehman's theorem on the
// Shannon switching game, those are the subgraphs with two spanning trees that
// share no edge. The least of them is a pair of parallel edges.
//
// It finds them by the pebble game. Each node has two pebbles, and an edge uses
// one from the end that it points away from. Turning a path round moves a
// pebble along it. If the two ends of a new edge cannot gather all four, then
// with that edge the n nodes that they reach have 2n-2 edges: two trees.
type regions struct {
	leader []int32    // by node, as a union-find forest
	out    [][2]int32 // by leader: where each pebble's edge points, or none if it is free

	// One search for a pebble.
	stamp   int32
	visits  []visit
	reached []int32
}

type visit struct{ stamp, from, pebble int32 }

// reset makes each node a region of its own.
func (r *regions) reset(nodes int) {
	r.leader, r.out, r.visits, r.stamp = resize(r.leader, nodes), resize(r.out, nodes), resize(r.visits, nodes), 0
	clear(r.visits)
	for n := range r.leader {
		r.leader[n] = int32(n)
	}
}

func (r *regions) find(n int32) int32 {
	for r.leader[n] != n {
		r.leader[n] = r.leader[r.leader[n]]
		n = r.leader[n]
	}
	return n
}

// join keeps the lower leader, so that a region with a mine is led by one.
func (r *regions) join(a, b int32) {
	a, b = r.find(a), r.find(b)
	r.leader[max(a, b)] = min(a, b)
}

// mergeSafe merges the regions that the open edges make safe. One merge can
// make another possible, so it goes over the edges again.
func (r *regions) mergeSafe(open []edge) {
	for pass, merged := 0, true; merged && pass < maxRegionPasses; pass++ {
		merged = false
		for n := range r.out {
			r.out[n] = [2]int32{none, none}
		}
		for _, e := range open {
			if a, b := r.find(e.a), r.find(e.b); a != b && r.add(a, b) {
				merged = true
			}
		}
	}
}

// add puts in an edge, and reports whether it completed a region.
func (r *regions) add(a, b int32) bool {
	for r.out[a] != [2]int32{none, none} || r.out[b] != [2]int32{none, none} {
		if r.fetchPebble(a, b) {
			continue
		}
		if len(r.reached) > maxRegionSearch {
			return false
		}
		for _, n := range r.reached {
			r.join(a, n)
		}
		r.out[r.find(a)] = [2]int32{none, none}
		return true
	}
	r.out[a][0] = b
	return false
}

// fetchPebble brings a free pebble from another node to a or b.
func (r *regions) fetchPebble(a, b int32) bool {
	r.stamp++
	r.visits[a], r.visits[b] = visit{r.stamp, none, 0}, visit{r.stamp, none, 0}
	r.reached = append(r.reached[:0], a, b)
	for head := 0; head < len(r.reached) && len(r.reached) <= maxRegionSearch; head++ {
		at := r.reached[head]
		for pebble, to := range r.out[at] {
			if to == none {
				if head < 2 {
					continue
				}
				for v := r.visits[at]; v.from != none; v = r.visits[at] {
					r.out[at][pebble] = v.from
					at, pebble = v.from, int(v.pebble)
				}
				r.out[at][pebble] = none
				return true
			}
			if to = r.find(to); r.visits[to].stamp != r.stamp {
				r.visits[to] = visit{r.stamp, at, int32(pebble)}
				r.reached = append(r.reached, to)
			}
		}
	}
	return false
}
