package punter

import (
	"math"
	"math/rand/v2"
)

// An outlook is one seat's prospects in a game of two, after some moves that
// have not been played yet. It is a survey whose chances allow for answers.
type outlook struct {
	survey
	*table
	regions regions

	open []edge
	// By region: its open edges to others, and the XOR of their other ends.
	ways, beyond []int32

	// What look found.
	expected float64   // the final score
	stakes   []float32 // by river: its stake
	chances  []float32 // by river
}

func newOutlook(t *table) *outlook {
	return &outlook{table: t, stakes: make([]float32, len(t.m.Rivers)), chances: make([]float32, len(t.m.Rivers))}
}

// refresh follows the game to the present turn.
func (o *outlook) refresh() {
	o.update()
	o.draw(o.table, 1, 0)
	clear(o.stakes)
}

// setChances rates each edge, given who has claimed each river. A river in a
// safe region is nearly sure. One in a chain is unlikely, since the opponent
// answers a claim there by taking the next river.
func (o *outlook) setChances(owner []int8, f foresight, fade float64) {
	r := &o.regions
	r.reset(len(o.components))
	o.open = o.open[:0]
	for _, e := range o.edges {
		switch int(owner[e.river]) {
		case none:
			o.open = append(o.open, e)
		case o.holder:
			r.join(e.a, e.b)
		}
	}
	r.mergeSafe(o.open)
	o.countWays()
	for i := range o.edges {
		e, chance := &o.edges[i], 0.0
		switch a, b := r.find(e.a), r.find(e.b); {
		case int(owner[e.river]) == o.holder:
			chance = 1
		case owner[e.river] != none:
		case a == b:
			chance = max(f.safe, f.open*fade)
		default:
			chance = f.open * fade
			for _, end := range [2]int32{a, b} {
				if int(end) >= o.groups && o.ways[end] == 2 {
					chance *= f.weak
				}
			}
		}
		e.chance, o.chances[e.river] = uint32(chance*math.MaxUint32), float32(chance)
	}
}

// countWays counts the ways out of each region, other than into dead ends.
func (o *outlook) countWays() {
	o.ways, o.beyond = resize(o.ways, len(o.components)), resize(o.beyond, len(o.components))
	clear(o.ways)
	clear(o.beyond)
	for _, e := range o.open {
		if a, b := o.regions.find(e.a), o.regions.find(e.b); a != b {
			o.ways[a]++
			o.ways[b]++
			o.beyond[a] ^= b
			o.beyond[b] ^= a
		}
	}
	for n := range int32(len(o.ways)) {
		for end := n; int(end) >= o.groups && o.ways[end] == 1; end = o.beyond[end] {
			o.ways[end] = 0
			o.ways[o.beyond[end]]--
			o.beyond[o.beyond[end]] ^= end
		}
	}
}

// look imagines that many games, and reports false if time ran out first. The
// same seed gives each river the same luck, so that two positions differ by
// their moves alone.
func (o *outlook) look(games int, seed uint64, late func() bool) bool {
	for _, e := range o.edges {
		o.stakes[e.river] = 0
	}
	dice, total := rand.NewPCG(seed, uint64(o.holder)), 0.0
	stride := 1 + clockStride/o.survey.size()
	for i := range games {
		if i%stride == 0 && late() {
			return false
		}
		o.imagine(dice)
		o.weigh(o.stakes, 1/float32(games))
		for g, n := range o.nodes[:o.groups] {
			total += float64(o.below[int(n.root)*o.groups+g])
		}
	}
	o.expected = total / float64(games)
	return true
}

// clockStride is how many sites and rivers are visited between looks at the clock.
const clockStride = 4000
