package punter

import "slices"

// A table groups the sites into components by one seat's rivers, and holds
// what joining any two would gain. It is kept up to date river by river,
// rather than filled again each turn. A component goes by one of its sites.
type table struct {
	*position
	holder int
	seen   int     // of taken
	score  float64 // so far

	// By site.
	component []int32
	next      []int32 // a ring through the sites of its component
	size      []int32
	mines     []int32 // how many its component has
	// worth[a][b] is what the mines of component a score from the sites of
	// component b. It is nil where a has no mine.
	worth [][]float64
	// mined lists the components that have a mine.
	mined []int32
}

func newTable(p *position, holder int) *table {
	n := len(p.m.Sites)
	t := &table{
		position: p, holder: holder, worth: make([][]float64, n),
		component: make([]int32, n), next: make([]int32, n), size: make([]int32, n), mines: make([]int32, n),
	}
	for site := range int32(n) {
		t.component[site], t.next[site], t.size[site] = site, site, 1
	}
	for mine, site := range p.m.Mines {
		t.worth[site], t.mines[site] = make([]float64, n), 1
		for to, d := range p.m.Distances(int32(mine)) {
			t.worth[site][to] = float64(d) * float64(d)
		}
		t.mined = append(t.mined, site)
	}
	return t
}

// update follows the rivers taken since the last call.
func (t *table) update() {
	for _, taken := range t.taken[t.seen:] {
		if r := t.m.Rivers[taken.river]; taken.seat == t.holder {
			t.score += t.gain(taken.river)
			t.join(t.component[r.From], t.component[r.To])
		}
	}
	t.seen = len(t.taken)
}

func (t *table) join(a, b int32) {
	if a == b {
		return
	}
	if t.size[a] < t.size[b] {
		a, b = b, a
	}
	for site := b; t.component[site] == b; site = t.next[site] {
		t.component[site] = a
	}
	t.next[a], t.next[b] = t.next[b], t.next[a]
	t.size[a] += t.size[b]
	t.mines[a] += t.mines[b]
	for _, c := range t.mined {
		t.worth[c][a] += t.worth[c][b]
	}
	if t.worth[b] == nil {
		return
	}
	at := slices.Index(t.mined, b)
	if t.worth[a] == nil {
		t.worth[a], t.mined[at] = t.worth[b], a
	} else {
		for c, points := range t.worth[b] {
			t.worth[a][c] += points
		}
		t.mined = slices.Delete(t.mined, at, at+1)
	}
	t.worth[b] = nil
}

// gain is what the river would score at once.
func (t *table) gain(river int32) (points float64) {
	a, b := t.component[t.m.Rivers[river].From], t.component[t.m.Rivers[river].To]
	if a == b {
		return 0
	}
	if t.worth[a] != nil {
		points += t.worth[a][b]
	}
	if t.worth[b] != nil {
		points += t.worth[b][a]
	}
	return points
}

// stake adds a future's swing, from losing d³ to gaining it, to what its
// target is worth.
func (t *table) stake(f future) {
	if mine, ok := t.m.Mine(f.source); ok {
		d := float64(t.m.Distances(mine)[f.target])
		t.worth[t.component[f.source]][t.component[f.target]] += 2 * d * d * d
	}
}
