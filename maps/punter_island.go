package maps

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

var punterGenerators = []Generator{{
	Name:  "island",
	About: "an island with bays and lakes; about degree rivers meet at a site, and none cross",
	Params: []Param{
		{Name: "sites", Default: 100, Min: 2, Max: 400_000, Whole: true},
		{Name: "mines", Default: 4, Min: 1, Max: 1000, Whole: true},
		{Name: "degree", Default: 3.8, Min: 3.5, Max: 5},
	},
	draw: drawIsland,
}}

// An island is drawn in whole numbers, which are the same on every processor.
const (
	spacing = 20 // no two sites are nearer
	stride  = 28 // each site is at most this far from an earlier one
	longest = 40 // no river is longer
)

type spot struct{ x, y int64 }

func (a spot) squaredTo(b spot) int64 { return (a.x-b.x)*(a.x-b.x) + (a.y-b.y)*(a.y-b.y) }

type island struct {
	dice   *dice
	salt   uint64
	radius int64
	spots  []spot
	cells  map[spot][]int32
}

func drawIsland(p params, d *dice) (Map, error) {
	sites, mines := int(p["sites"]), int(p["mines"])
	if mines > sites {
		return nil, fmt.Errorf("mines=%d is more than sites=%d", mines, sites)
	}
	land := &island{dice: d, salt: d.pcg.Uint64(), radius: int64(spacing * math.Sqrt(float64(sites))), cells: map[spot][]int32{}}
	land.rise(sites)
	m := &Punter{ids: index{count: int32(sites)}, mineAt: make([]int32, sites)}
	for i, s := range land.spots {
		m.Sites = append(m.Sites, int64(i))
		m.Points = append(m.Points, Point{float64(s.x), float64(s.y)})
	}
	m.Rivers = land.thin(land.neighbours(), int(p["degree"]*float64(sites))/2)
	land.dig(m, mines)
	if err := m.finish(); err != nil {
		return nil, err
	}
	return m, nil
}

// rise grows the island from its centre, always where the sea is shallowest.
func (l *island) rise(sites int) {
	coast := &shoals{{}}
	for len(l.spots) < sites {
		var at spot
		if coast.Len() > 0 {
			at = heap.Pop(coast).(shoal).spot
			if l.crowded(at) {
				continue
			}
			l.cells[cellOf(at)] = append(l.cells[cellOf(at)], int32(len(l.spots)))
			l.spots = append(l.spots, at)
		} else {
			at = l.spots[l.dice.below(len(l.spots))]
		}
		for range 40 {
			next := spot{at.x + int64(l.dice.below(2*stride+1)) - stride, at.y + int64(l.dice.below(2*stride+1)) - stride}
			if squared := at.squaredTo(next); squared >= spacing*spacing && squared <= stride*stride && !l.crowded(next) {
				heap.Push(coast, shoal{next, l.depth(next)})
			}
		}
	}
}

// depth is a bowl, wider than it is tall, with noise at three scales.
func (l *island) depth(s spot) int64 {
	bowl := (s.x*s.x + 3*s.y*s.y) * 700 / (l.radius * l.radius)
	return bowl + l.noise(s, l.radius/2) + l.noise(s, l.radius/5)*3/4 + l.noise(s, l.radius/12)/3
}

// noise blends random values, from 0 to 1023, at the corners of a grid.
func (l *island) noise(s spot, width int64) int64 {
	width = max(width, 2*spacing)
	x, y := s.x+faraway, s.y+faraway
	corner := func(dx, dy int64) int64 {
		return int64(rand.NewPCG(l.salt+uint64(width), uint64(x/width+dx)<<32+uint64(y/width+dy)).Uint64() >> 54)
	}
	blend := func(a, b, along int64) int64 { return a + (b-a)*(along%width)/width }
	return blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), y)
}

// faraway makes coordinates positive, so that division rounds them all one way.
const faraway = 1 << 24

func cellOf(s spot) spot { return spot{(s.x + faraway) / longest, (s.y + faraway) / longest} }

// appendNear appends the sites that are at most limit² away, up to longest².
func (l *island) appendNear(dst []int32, s spot, limit int64) []int32 {
	home := cellOf(s)
	for around := range int64(9) {
		for _, site := range l.cells[spot{home.x + around%3 - 1, home.y + around/3 - 1}] {
			if s.squaredTo(l.spots[site]) <= limit {
				dst = append(dst, site)
			}
		}
	}
	return dst
}

func (l *island) crowded(s spot) bool {
	var room [8]int32
	return len(l.appendNear(room[:0], s, spacing*spacing-1)) > 0
}

// neighbours joins two near sites when no other lies in the circle that has
// them as its diameter. Such rivers (the Gabriel graph) never cross, and they
// include the shortest spanning tree, so the island is connected.
func (l *island) neighbours() []River {
	var rivers []River
	var near []int32
	for i, a := range l.spots {
		from := int32(i)
		near = l.appendNear(near[:0], a, longest*longest)
		for _, to := range near {
			b := l.spots[to]
			between := func(c int32) bool {
				return c != from && c != to && a.squaredTo(l.spots[c])+b.squaredTo(l.spots[c]) <= a.squaredTo(b)
			}
			if from < to && !slices.ContainsFunc(near, between) {
				rivers = append(rivers, River{from, to})
			}
		}
	}
	return rivers
}

// thin drops rivers, preferably long ones, until the wanted number is left. It
// drops only sides of triangles, which keeps the island connected and the gaps
// between its rivers small. A side that two triangles share is dropped first.
func (l *island) thin(rivers []River, wanted int) []River {
	weight, order := make([]int64, len(rivers)), make([]int, len(rivers))
	joined := make([][]int32, len(l.spots))
	for i, r := range rivers {
		weight[i], order[i] = l.spots[r.From].squaredTo(l.spots[r.To])+int64(l.dice.below(longest*longest)), i
		joined[r.From], joined[r.To] = append(joined[r.From], r.To), append(joined[r.To], r.From)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weight[b], weight[a]) })
	left := len(rivers)
	for _, needed := range []int{2, 1} {
		for _, i := range order {
			r, triangles := rivers[i], 0
			for _, third := range joined[r.From] {
				if slices.Contains(joined[r.To], third) {
					triangles++
				}
			}
			if at := slices.Index(joined[r.From], r.To); at >= 0 && triangles >= needed && left > wanted {
				joined[r.From] = slices.Delete(joined[r.From], at, at+1)
				joined[r.To] = slices.DeleteFunc(joined[r.To], func(site int32) bool { return site == r.From })
				left--
			}
		}
	}
	return slices.DeleteFunc(rivers, func(r River) bool { return !slices.Contains(joined[r.From], r.To) })
}

// dig places each mine at the best of a few random sites: one far from the
// other mines, and with enough rivers that no seat can take them all at once.
func (l *island) dig(m *Punter, mines int) {
	degree := make([]int64, len(l.spots))
	for _, r := range m.Rivers {
		degree[r.From]++
		degree[r.To]++
	}
	for len(m.Mines) < mines {
		best, most := int32(0), int64(0)
		for range 12 {
			site, room := int32(l.dice.below(len(l.spots))), l.radius*l.radius
			for _, mine := range m.Mines {
				room = min(room, l.spots[site].squaredTo(l.spots[mine]))
			}
			if n := min(degree[site], 4); room*n*n*n*n > most {
				best, most = site, room*n*n*n*n
			}
		}
		if most > 0 {
			m.addMine(best)
		}
	}
}

// A shoal is a place that the island may grow to.
type shoal struct {
	spot
	depth int64
}

// shoals is a heap, shallowest first. Its order is total, so that the island
// does not depend on how the heap treats ties.
type shoals []shoal

func (s shoals) Len() int      { return len(s) }
func (s shoals) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s *shoals) Push(x any)   { *s = append(*s, x.(shoal)) }

func (s shoals) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(s[i].depth, s[j].depth), cmp.Compare(s[i].x, s[j].x), cmp.Compare(s[i].y, s[j].y)) < 0
}

func (s *shoals) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
