package tables

import "slices"

// A design is tables at which everyone plays equally often, and meets everyone
// else as nearly equally often as a local search can manage.
type design struct {
	n      int
	tables [][]int
	met    []int32 // by a*n+b, for both orders
}

// newDesign needs count*seats to be a multiple of n.
func newDesign(n, seats, count int, seed int64) [][]int {
	d := design{n: n, tables: make([][]int, count), met: make([]int32, n*n)}
	order := Drawn(n, seed)
	for t := range d.tables {
		for seat := range seats {
			d.tables[t] = append(d.tables[t], order[(t*seats+seat)%n])
			d.meet(d.tables[t], seat, 1)
		}
	}
	// A swap keeps everyone's number of tables. It stands unless it adds to
	// the sum of the squares of the meetings.
	dice := newDice(seed + 1)
	excess := d.excess()
	for tries := min(2000*count*seats, 12_000_000/seats); tries > 0 && excess > 0; tries-- {
		x, y := d.tables[dice.below(count)], d.tables[dice.below(count)]
		i, j := dice.below(seats), dice.below(seats)
		if slices.Contains(x, y[j]) || slices.Contains(y, x[i]) {
			continue
		}
		if change := d.swap(x, i, y, j); change > 0 {
			d.swap(x, i, y, j)
		} else {
			excess += int64(change)
		}
	}
	return d.tables
}

// excess is how far the sum of squares is above that of a perfect design, in
// which no two pairs' meetings differ by more than one.
func (d *design) excess() int64 {
	var sum, squares int64
	for a := range d.n {
		for _, met := range d.met[a*d.n : a*d.n+a] {
			sum, squares = sum+int64(met), squares+int64(met)*int64(met)
		}
	}
	pairs := int64(d.n * (d.n - 1) / 2)
	each, over := sum/pairs, sum%pairs
	return squares - pairs*each*each - over*(2*each+1)
}

// swap exchanges x[i] and y[j], and returns the change in the sum of squares.
func (d *design) swap(x []int, i int, y []int, j int) int32 {
	change := d.meet(x, i, -1) + d.meet(y, j, -1)
	x[i], y[j] = y[j], x[i]
	return change + d.meet(x, i, 1) + d.meet(y, j, 1)
}

// meet adds or takes away one seat's meetings with the rest of its table.
func (d *design) meet(table []int, seat int, by int32) (change int32) {
	a := table[seat]
	for _, b := range table {
		if b != a {
			change += 2*by*d.met[a*d.n+b] + 1
			d.met[a*d.n+b] += by
			d.met[b*d.n+a] += by
		}
	}
	return change
}
