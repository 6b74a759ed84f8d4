package tables

import "slices"

// Around returns the tables with one more entrant at each, in front. Those from
// its number on move up by one.
func (s Set) Around(entrant int) Set {
	return Set{Count: s.Count, Designed: s.Designed, At: func(round, at int) []int {
		table := s.At(round, at)
		for i := range table {
			if table[i] >= entrant {
				table[i]++
			}
		}
		return slices.Insert(table, 0, entrant)
	}}
}

// Late returns the tables that entrant n adds to those of the n before it. With
// a size of 0 they are all the combinations, up to MaxDesign. Otherwise they are
// that many, and the others take turns at them, from round to round.
func Late(n, seats, size int, seed int64) Set {
	others := seats - 1
	if all := choose(n, others); all <= size || size == 0 && (all <= MaxDesign || others == 1) {
		return Set{Count: all, At: func(_, table int) []int { return combination(n, others, table) }}.Around(n)
	}
	if size == 0 {
		size = MaxDesign
	}
	order := Drawn(n, seed)
	return Set{Count: size, Designed: true, At: func(round, at int) []int {
		table := make([]int, others)
		for i := range table {
			table[i] = order[((round*size+at)*others+i)%n]
		}
		return table
	}}.Around(n)
}

// Against returns a table for each entrant from first to before end and each
// baseline, which are the entrants from 0. The baseline has all the other seats.
func Against(first, end, baselines, seats int) Set {
	return Set{Count: (end - first) * baselines, At: func(_, at int) []int {
		table := slices.Repeat([]int{at % baselines}, seats)
		table[0] = first + at/baselines
		return table
	}}
}
