package voronoi

import (
	"math"
	"math/rand/v2"
	"time"

	rules "github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/maps"
)

// maxAtlas is the most vertices that get an atlas, which takes 10 bytes a pair:
// 170 MB at this size. It leaves one more site, the pass, within siteBits.
const maxAtlas = 1<<siteBits - 1

// An atlas holds all distances on a map, as ranks. A site is a vertex seen as
// a place for a token, and its rank for a vertex is the number of sites nearer
// to that vertex. So a token takes a vertex exactly when its rank is below
// that of the token which holds it, and ties need no arithmetic.
type atlas struct {
	n     int // the vertices; site n is the pass, which takes nothing
	value []int64
	total int64 // of the values, without their signs
	unit  int64 // what one point comes to in a worth, a gain or a lead
	// near lists, for each vertex, the sites that reach it, nearest first,
	// and then the pass.
	near [][]neighbour
	// ranks holds a row of blocks for each site. A site that does not reach
	// a vertex has the same rank as the pass.
	ranks  []block
	blocks int
	salt   []uint64 // by site, for hashing positions
}

type neighbour struct {
	site, rank uint16
	// worth is what the vertex counts for when held from this site. It is
	// set by position.weigh, and holds for that position and all that follow it.
	worth int32
}

// newAtlas returns nil if the map is too large for memory or for the clock.
func newAtlas(m *maps.Voronoi, g *graph, c *clock) *atlas {
	n := len(m.Vertices)
	if n > maxAtlas {
		return nil
	}
	a := &atlas{n: n, unit: math.MaxInt32, value: make([]int64, n), near: make([][]neighbour, n), blocks: (n + 63) / 64}
	a.ranks = make([]block, (n+1)*a.blocks)
	room, open, started := make([]neighbour, n*(n+1)), unreached(n), time.Now()
	for v := range n {
		if !g.walk(int32(v), open, c) {
			return nil
		}
		a.value[v] = m.Vertices[v].Value
		size := max(a.value[v], -a.value[v])
		a.total, a.unit = a.total+size, min(a.unit, math.MaxInt32/max(1, size))
		a.near[v], room = room[:len(g.reached)+1], room[len(g.reached)+1:]
		a.rank(v, g)
		// Give up early, rather than spend the whole setup on a lost cause.
		if v == n/4 && !c.deadline.IsZero() && 2*time.Since(started) > time.Until(c.deadline) {
			return nil
		}
	}
	random := rand.NewPCG(1, 1)
	for range n + 1 {
		a.salt = append(a.salt, random.Uint64())
	}
	return a
}

// rank records the walk that g has just made from v.
func (a *atlas) rank(v int, g *graph) {
	rank := 0
	for i, site := range g.reached {
		if g.distance[g.reached[rank]] < g.distance[site]-rules.Tie {
			rank = i
		}
		a.near[v][i] = neighbour{site: uint16(site), rank: uint16(rank)}
		a.row(int(site)).set(v, rank)
	}
	a.near[v][len(g.reached)] = neighbour{site: uint16(a.n), rank: uint16(len(g.reached))}
	a.row(a.n).set(v, len(g.reached))
	if len(g.reached) == a.n {
		return
	}
	for site, d := range g.distance {
		if d > g.distance[g.reached[len(g.reached)-1]] {
			a.row(site).set(v, len(g.reached))
		}
	}
}

func (a *atlas) row(site int) row { return a.ranks[site*a.blocks:][:a.blocks] }

// A row holds a rank for each vertex.
type row []block

// A block packs 64 ranks, four to a word, so that one subtraction compares
// four. Rank i is in word i%16, at bit i/16*16.
type block [16]uint64

func (r row) get(v int) int { return int(uint16(r[v>>6][v&15] >> (v & 48))) }

func (r row) set(v, rank int) {
	word := &r[v>>6][v&15]
	*word = *word&^(0xffff<<(v&48)) | uint64(rank)<<(v&48)
}

// below returns a word whose bit i says whether b's rank i is below other's.
func (b *block) below(other *block) uint64 {
	const tops = 0x8000_8000_8000_8000
	// A rank's top bit is free, and survives the subtraction unless it borrows.
	var atLeast uint64
	for i := 0; i < 16; i += 4 {
		atLeast = atLeast>>4 |
			((b[i]|tops)-other[i])&tops>>3 | ((b[i+1]|tops)-other[i+1])&tops>>2 |
			((b[i+2]|tops)-other[i+2])&tops>>1 | ((b[i+3]|tops)-other[i+3])&tops
	}
	return ^atLeast
}
