package punter

import rules "github.com/gavel-judge/gavel/judge/game/punter"

// shortOfTime is the note on a move that the clock cut short.
const shortOfTime = "short of time"

// bananas is the strategy with which Jeremy Sawicki won in 2017: it plays the
// first river of the best path, and plans again next turn. If time runs out, it
// plays as greedy does.
type bananas struct {
	*planner
	// save makes it pass until it can splurge on the path.
	save bool
	bets bool
}

// bet names a future only where nobody can spoil it: on the game's first river.
func (b *bananas) bet() []future {
	if b.seat != 0 || !b.bets {
		return nil
	}
	b.view = b.firstView()
	if !b.plan() || len(b.best) == 0 {
		return nil
	}
	first := b.best[0]
	if _, mine := b.m.Mine(first.To); mine {
		return nil
	}
	return []future{{first.from, first.To}}
}

func (b *bananas) move() rules.Move {
	b.own.update()
	if !b.plan() {
		b.note = shortOfTime
		return b.moveFor(b.richest())
	}
	if len(b.best) == 0 {
		return b.moveFor(b.richest())
	}
	// A route cannot run along the seat's own rivers, so it ends at the first.
	run := 1
	for run < len(b.best) && b.best[run].from == b.best[run-1].To {
		run++
	}
	if b.save && b.rules.Splurges && run > b.view.Credit {
		return b.moveFor(none)
	}
	// Even without saving, lost turns leave credit to spend.
	if run = min(run, b.view.Credit); run <= 1 {
		return b.moveFor(b.best[0].River)
	}
	route := []int64{b.m.Sites[b.best[0].from]}
	for _, h := range b.best[:run] {
		route = append(route, b.m.Sites[h.To])
	}
	return rules.Move{Splurge: &rules.Splurge{Route: route}}
}
