package punter

import rules "github.com/gavel-judge/gavel/judge/game/punter"

// greedy claims the river that scores most at once.
type greedy struct {
	*player
	own *table
	// luck, by river, breaks the last ties, so that games differ by seed.
	luck []uint32
}

func newGreedy(p *player) *greedy {
	g := &greedy{player: p, own: newTable(&p.position, p.seat), luck: make([]uint32, len(p.m.Rivers))}
	for river := range g.luck {
		g.luck[river] = p.random.Uint32()
	}
	return g
}

func (g *greedy) move() rules.Move {
	g.own.update()
	return g.moveFor(g.richest())
}

// richest returns the free river of the highest gain.
func (g *greedy) richest() int32 {
	best, most := int32(none), -1.0
	for i, owner := range g.owner {
		if owner != none {
			continue
		}
		river := int32(i)
		if gain := g.own.gain(river); gain > most || gain == most && g.roomier(river, best) {
			best, most = river, gain
		}
	}
	return best
}

// roomier breaks a tie: it reports whether more free rivers lie next to a than to b.
func (g *greedy) roomier(a, b int32) bool {
	room := func(river int32) int32 { return g.free[g.m.Rivers[river].From] + g.free[g.m.Rivers[river].To] }
	if roomA, roomB := room(a), room(b); roomA != roomB {
		return roomA > roomB
	}
	return g.luck[a] > g.luck[b]
}
