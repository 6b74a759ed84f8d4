package maps

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/gavel-judge/gavel/internal/text"
)

// maxMineWork limits mines × sites and mines × rivers. Scoring takes a search
// of the map from each mine, and keeps the distances, so these products are
// its time and its memory.
const maxMineWork = 50_000_000

// maxScore keeps every score exact in languages whose only numbers are doubles.
const maxScore = 1<<53 - 1

// An Arc is a river seen from one end: the site at the other, and the river's
// position in Rivers.
type Arc struct{ To, River int32 }

// Arcs returns the rivers at a site, ordered by the site that they lead to.
func (m *Punter) Arcs(site int32) []Arc { return m.arcs[m.first[site]:m.first[site+1]] }

// Between returns the position in Rivers of the river that joins two sites.
func (m *Punter) Between(a, b int32) (river int32, ok bool) {
	arcs := m.Arcs(a)
	at, ok := slices.BinarySearchFunc(arcs, b, func(arc Arc, to int32) int { return cmp.Compare(arc.To, to) })
	if !ok {
		return 0, false
	}
	return arcs[at].River, true
}

// Mine returns a site's position in Mines, if it is a mine.
func (m *Punter) Mine(site int32) (mine int32, ok bool) {
	return m.mineAt[site] - 1, m.mineAt[site] != 0
}

// Distances returns, by site, how many rivers away it is from the mine at that
// position in Mines. A site that cannot be reached has 0, which is also what it
// is worth. The first call for a mine searches the map.
func (m *Punter) Distances(mine int32) []int32 { return m.distances[mine]() }

func (m *Punter) search(from int32) []int32 {
	distance := make([]int32, len(m.Sites))
	queue := append(make([]int32, 0, min(len(m.Sites), len(m.Rivers)+1)), from)
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		for _, arc := range m.Arcs(at) {
			if distance[arc.To] == 0 && arc.To != from {
				distance[arc.To] = distance[at] + 1
				queue = append(queue, arc.To)
			}
		}
	}
	return distance
}

// finish indexes a map whose lists are complete, and checks it as a whole.
func (m *Punter) finish() error {
	size, noun := len(m.Rivers), "river"
	if len(m.Sites) > size {
		size, noun = len(m.Sites), "site"
	}
	if int64(len(m.Mines))*int64(size) > maxMineWork {
		return fmt.Errorf("%s × %s is past the limit of %s: a map of this size may have %s",
			text.Count(len(m.Mines), "mine"), text.Count(size, noun), text.Number(maxMineWork), text.Count(maxMineWork/size, "mine"))
	}
	if err := m.linkRivers(); err != nil {
		return err
	}
	for _, site := range m.Mines {
		m.distances = append(m.distances, sync.OnceValue(func() []int32 { return m.search(site) }))
	}
	return m.checkScores()
}

func (m *Punter) linkRivers() error {
	m.first = make([]int32, len(m.Sites)+1)
	for _, r := range m.Rivers {
		m.first[r.From]++
		m.first[r.To]++
	}
	for site := range m.Sites {
		m.first[site+1] += m.first[site]
	}
	// Each entry now marks the end of a site's arcs, and filling them in
	// backwards moves it to their start.
	m.arcs = make([]Arc, 2*len(m.Rivers))
	for i, r := range m.Rivers {
		m.first[r.From]--
		m.arcs[m.first[r.From]] = Arc{r.To, int32(i)}
		m.first[r.To]--
		m.arcs[m.first[r.To]] = Arc{r.From, int32(i)}
	}
	for site := range int32(len(m.Sites)) {
		arcs := m.Arcs(site)
		slices.SortFunc(arcs, func(a, b Arc) int { return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.River, b.River)) })
		for i := 1; i < len(arcs); i++ {
			if arcs[i].To == arcs[i-1].To {
				return fmt.Errorf("river %d repeats river %d, between sites %d and %d: list each river once, in either direction",
					arcs[i].River+1, arcs[i-1].River+1, m.Sites[site], m.Sites[arcs[i].To])
			}
		}
	}
	return nil
}

// checkScores refuses a map on which a seat that held every river, and had a
// future on the farthest site from each mine, would pass maxScore.
func (m *Punter) checkScores() error {
	// No site is farther than this, and no more sites are in reach, which
	// clears most maps without a search.
	if n := float64(min(len(m.Sites), len(m.Rivers))); float64(len(m.Mines))*2*n*n*n < maxScore {
		return nil
	}
	var total int64
	for mine := range int32(len(m.Mines)) {
		// With at most MaxEdges rivers, one mine adds less than 2^61.
		var farthest int64
		for _, d := range m.Distances(mine) {
			total += int64(d) * int64(d)
			farthest = max(farthest, int64(d))
		}
		if total += farthest * farthest * farthest; total > maxScore {
			return fmt.Errorf("a score could pass the limit of 2^53-1, with sites up to %s from mine %d: use shorter paths or fewer mines",
				text.Count(int(farthest), "river"), m.Sites[m.Mines[mine]])
		}
	}
	return nil
}
