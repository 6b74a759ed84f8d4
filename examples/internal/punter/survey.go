package punter

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// maxGroups is the most components with mines that a survey follows.
const maxGroups = 64

// A survey measures each river's stake: how much it matters to one seat. It
// imagines the rest of the game many times, and each time chance decides which open
// rivers the seat gets. The stake is the seat's score with the river, less its score
// without. It is large at bottlenecks, and zero where there are many ways round.
//
// It works on a graph with a node for each of the seat's components that a mine
// can still reach, those with mines first, and an edge for each open river.
type survey struct {
	groups int // the nodes that have mines
	edges  []edge
	first  []int32 // the links from node n are links[first[n]:first[n+1]]
	links  []link

	nodeOf     []int32   // by component
	components []int32   // by node
	worth      []float32 // by node, then by group: what the group's mines score from it

	// One imagined game.
	held  []uint64 // by edge: its key if the seat has it, or 0
	nodes []node
	order []int32
	below []float32 // as worth, but summed over each node's subtree
}

type edge struct {
	a, b, river int32
	chance      uint32 // out of 2^32
}

type link struct{ to, edge int32 }

// A node is a place in the spanning forest of an imagined game.
type node struct {
	root, parent, via int32
	// Of its subtree: the groups in it, and the XOR of the keys of the edges
	// that leave it. That is via's key alone just when via is a bridge.
	groups, leaving uint64
}

// draw builds the graph for a table's holder, who gets a free river with one
// chance, and an option on a taken one with the other.
func (s *survey) draw(t *table, free, taken float64) {
	if s.nodeOf == nil {
		s.nodeOf = slices.Repeat([]int32{none}, len(t.component))
	}
	for _, c := range s.components {
		s.nodeOf[c] = none
	}
	s.groups = min(len(t.mined), maxGroups)
	s.components, s.edges, s.worth = append(s.components[:0], t.mined[:s.groups]...), s.edges[:0], s.worth[:0]
	for n, c := range s.components {
		s.nodeOf[c] = int32(n)
	}
	for n := 0; n < len(s.components); n++ {
		c := s.components[n]
		for _, mined := range t.mined[:s.groups] {
			s.worth = append(s.worth, float32(t.worth[mined][c]))
		}
		for site := c; ; {
			if t.free[site] > 0 || taken > 0 {
				s.addEdges(t, site, uint32(free*math.MaxUint32), uint32(taken*math.MaxUint32))
			}
			if site = t.next[site]; site == c {
				break
			}
		}
	}
	s.linkEdges()
}

func (s *survey) addEdges(t *table, site int32, free, taken uint32) {
	n := s.nodeOf[t.component[site]]
	for _, arc := range t.m.Arcs(site) {
		chance := free
		if t.owner[arc.River] != none {
			if chance = taken; chance == 0 || !t.forSale(arc.River, t.holder) {
				continue
			}
		}
		c := t.component[arc.To]
		if s.nodeOf[c] == none {
			s.nodeOf[c] = int32(len(s.components))
			s.components = append(s.components, c)
		}
		if s.nodeOf[c] > n {
			s.edges = append(s.edges, edge{n, s.nodeOf[c], arc.River, chance})
		}
	}
}

func (s *survey) linkEdges() {
	nodes := len(s.components)
	s.first, s.links = resize(s.first, nodes+1), resize(s.links, 2*len(s.edges))
	s.held, s.nodes, s.order = resize(s.held, len(s.edges)), resize(s.nodes, nodes), resize(s.order, nodes)
	s.below = resize(s.below, len(s.worth))
	clear(s.first)
	for _, e := range s.edges {
		s.first[e.a]++
		s.first[e.b]++
	}
	for n := range nodes {
		s.first[n+1] += s.first[n]
	}
	for i, e := range s.edges {
		for _, ends := range [2][2]int32{{e.a, e.b}, {e.b, e.a}} {
			s.first[ends[0]]--
			s.links[s.first[ends[0]]] = link{ends[1], int32(i)}
		}
	}
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// size is about how much work one imagined game is.
func (s *survey) size() int { return 1 + len(s.edges) + len(s.nodes) + len(s.worth)/8 }

// imagine plays out one game, as a spanning forest of the edges that the seat got.
func (s *survey) imagine(random *rand.PCG) {
	for i, e := range s.edges {
		key := random.Uint64() | 1
		s.held[i] = key & uint64((int64(key>>32)-int64(e.chance))>>63)
	}
	nodes, order, held := s.nodes, s.order[:0], s.held
	for n := range nodes {
		nodes[n] = node{root: none}
	}
	for n := range s.groups {
		nodes[n].groups = 1 << n
	}
	for root := range int32(len(nodes)) {
		if nodes[root].root != none {
			continue
		}
		nodes[root].root = root
		head := len(order)
		for order = append(order, root); head < len(order); head++ {
			at, leaving := order[head], uint64(0)
			for _, l := range s.links[s.first[at]:s.first[at+1]] {
				key := held[l.edge]
				leaving ^= key
				if next := &nodes[l.to]; key != 0 && next.root == none {
					next.root, next.parent, next.via = root, at, l.edge
					order = append(order, l.to)
				}
			}
			nodes[at].leaving = leaving
		}
	}
}

// weigh adds to each river's stake the difference that it makes in the imagined game.
func (s *survey) weigh(stakes []float32, scale float32) {
	copy(s.below, s.worth)
	for _, at := range slices.Backward(s.order) {
		if n := &s.nodes[at]; n.root != at {
			parent := &s.nodes[n.parent]
			parent.groups |= n.groups
			parent.leaving ^= n.leaving
			sums := s.below[int(n.parent)*s.groups:][:s.groups]
			for g, points := range s.below[int(at)*s.groups:][:s.groups] {
				sums[g] += points
			}
		}
	}
	// A river that the seat got matters if it is a bridge.
	for _, at := range s.order {
		n := &s.nodes[at]
		if int(n.root) >= s.groups {
			break // No later tree has a mine.
		}
		if n.root != at && n.leaving == s.held[n.via] {
			above := s.nodes[n.root].groups &^ n.groups
			stakes[s.edges[n.via].river] += scale * (s.score(above, at) + s.score(n.groups, n.root) - s.score(n.groups, at))
		}
	}
	// One that it did not get matters if it would join two trees.
	for _, e := range s.edges {
		if a, b := s.nodes[e.a].root, s.nodes[e.b].root; a != b {
			stakes[e.river] += scale * (s.score(s.nodes[a].groups, b) + s.score(s.nodes[b].groups, a))
		}
	}
}

// score is what a set of groups scores from a node's subtree.
func (s *survey) score(groups uint64, at int32) (points float32) {
	for ; groups != 0; groups &= groups - 1 {
		points += s.below[int(at)*s.groups+bits.TrailingZeros64(groups)]
	}
	return points
}

// countConnected adds 1, in a list laid out as worth is, for each node and
// group that the imagined game connects.
func (s *survey) countConnected(counts []int32) {
	for at, n := range s.nodes {
		for g, group := range s.nodes[:s.groups] {
			if n.root == group.root {
				counts[at*s.groups+g]++
			}
		}
	}
}
