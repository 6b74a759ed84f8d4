package tables

import "slices"

// Swiss seats entrants, given best first, for one round. It returns them in an
// order that Window cuts into games. Each table starts with the best who is
// left, and takes the nearest in standing of those who have met it least.
func Swiss(standing []int, seats int, met func(a, b int) int) []int {
	left := slices.Clone(standing)
	order := make([]int, 0, len(left))
	for len(left) > 0 {
		table := order[len(order)/seats*seats:]
		best, fewest := 0, -1
		for i, candidate := range left {
			meetings := 0
			for _, seated := range table {
				meetings += met(candidate, seated)
			}
			if fewest < 0 || meetings < fewest {
				best, fewest = i, meetings
			}
			if fewest == 0 {
				break
			}
		}
		order = append(order, left[best])
		left = slices.Delete(left, best, best+1)
	}
	return order
}

// Window returns the seats of one game of a swiss round, which has as many
// games as entrants. The last table takes in those left over and plays round
// in a ring, so that nobody sits out and everyone has every seat once.
func Window(order []int, seats, game int) []int {
	last := (len(order)/seats - 1) * seats
	first := min(game/seats*seats, last)
	ring := order[first : first+seats]
	if first == last {
		ring = order[first:]
	}
	entrants := make([]int, seats)
	for seat := range entrants {
		entrants[seat] = ring[(game-first+seat)%len(ring)]
	}
	return entrants
}
