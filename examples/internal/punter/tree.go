package punter

import (
	"cmp"
	"math"
	"slices"
)

// A tree searches the moves of a game of two, best first. Each position is
// surveyed once for both seats, which gives its value and the moves worth
// trying. A move's value is the mean of the positions below it, because a
// minimum or maximum would pick out the errors of the surveys.
type tree struct {
	*player
	foresight
	sides [2]*outlook // by seat

	claims []int8 // as owner, with the moves of the line that is being tried
	// Every position below the root is surveyed with these.
	games int
	seed  uint64
	// usualGain is what a move is worth when nothing is urgent.
	usualGain float64
	depth     int // of the longest line
}

// A branch is a move, and what is known of the position after it.
type branch struct {
	river int32
	// stake is the river's stake for both seats, and gain is what
	// claiming it adds to the mover's expected lead.
	stake, gain float64
	prior       float64 // the share of visits that its stake earns it

	visits  int
	sum     float64  // of the mover's lead, over the visits
	replies []branch // the highest stake first
}

// survey rates the position in claims, for the seat that is to move after ply
// moves. It returns that seat's moves, or false if time ran out.
func (t *tree) survey(ply, games int, seed uint64) ([]branch, bool) {
	left := float64(t.view.Left)
	for _, side := range t.sides {
		if t.late() {
			return nil, false
		}
		side.setChances(t.claims, t.foresight, left/(left+lastTurns))
		if !side.look(games, seed, t.late) {
			return nil, false
		}
	}
	if ply >= 2*t.view.Left {
		return nil, true
	}
	return t.candidates(t.mover(ply)), true
}

func (t *tree) mover(ply int) int { return (t.seat + ply) % 2 }

// lead is how far the last survey expects a seat to be ahead at the end.
func (t *tree) lead(seat int) float64 { return t.sides[seat].expected - t.sides[1-seat].expected }

// candidates returns the free rivers with the highest stakes.
func (t *tree) candidates(seat int) []branch {
	own, other := t.sides[seat], t.sides[1-seat]
	moves := make([]branch, 0, t.width+1)
	for river, owner := range t.claims {
		build, cut := float64(own.stakes[river]), float64(other.stakes[river])
		stake := build + t.cut*cut
		if owner != none || stake <= 0 || len(moves) == t.width && stake <= moves[t.width-1].stake {
			continue
		}
		gain := build*float64(1-own.chances[river]) + cut*float64(other.chances[river])
		at, _ := slices.BinarySearchFunc(moves, stake, func(b branch, stake float64) int { return cmp.Compare(stake, b.stake) })
		moves = slices.Insert(moves, at, branch{river: int32(river), stake: stake, gain: gain})
		moves = moves[:min(len(moves), t.width)]
	}
	total := 0.0
	for _, m := range moves {
		total += m.stake * m.stake
	}
	for i, m := range moves {
		moves[i].prior = m.stake * m.stake / total
	}
	return moves
}

// grow follows the most promising of some moves to a new position, and returns
// the mover's lead there, or false if time ran out.
func (t *tree) grow(moves []branch, ply int) (lead float64, ok bool) {
	b := t.mostPromising(moves)
	t.claims[b.river] = int8(t.mover(ply))
	defer func() { t.claims[b.river] = none }()
	switch {
	case b.visits == 0:
		b.replies, ok = t.survey(ply+1, t.games, t.seed)
		lead, t.depth = t.lead(t.mover(ply))-t.tempo(b.replies), max(t.depth, ply+1)
	case len(b.replies) == 0:
		lead, ok = b.mean(), true
	default:
		lead, ok = t.grow(b.replies, ply+1)
		lead = -lead
	}
	if ok {
		b.visits++
		b.sum += lead
	}
	return lead, ok
}

// tempo is what it is worth to be the one to move: the best gain, less half of
// the ordinary move that the other seat then gets.
func (t *tree) tempo(moves []branch) float64 {
	gain := 0.0
	for _, m := range moves {
		gain = max(gain, m.gain)
	}
	return gain - min(gain, t.usualGain)/2
}

func (b *branch) mean() float64 { return b.sum / float64(b.visits) }

// mostPromising picks by the PUCT rule, in units of the highest stake. An
// untried move is taken to be as good as the average of those tried.
func (t *tree) mostPromising(moves []branch) *branch {
	visits, sum := 0, 0.0
	for _, m := range moves {
		visits, sum = visits+m.visits, sum+m.sum
	}
	best, most := &moves[0], math.Inf(-1)
	if visits == 0 {
		return best
	}
	curiosity := t.explore * moves[0].stake * math.Sqrt(float64(visits))
	for i := range moves {
		m, value := &moves[i], sum/float64(visits)
		if m.visits > 0 {
			value = m.mean()
		}
		if value += curiosity * m.prior / float64(1+m.visits); value > most {
			best, most = m, value
		}
	}
	return best
}
