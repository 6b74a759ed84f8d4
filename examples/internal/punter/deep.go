package punter

import (
	"cmp"
	"math"
	"slices"
	"time"

	rules "github.com/gavel-judge/gavel/judge/game/punter"
	"github.com/gavel-judge/gavel/protocol"
)

// foresight holds the settings of deep that its flags describe.
type foresight struct {
	open, safe, weak, cut, explore, gather float64
	work, width                            int
}

const (
	// workPerSecond turns time into effort, for planning a turn. It need only be
	// roughly right, since the clock still ends the turn.
	workPerSecond = 60e6
	// A turn may add one part in bankParts of its bank to its time, after setting
	// aside bankReserve for each turn to come.
	bankParts, bankReserve = 20, 5 * time.Millisecond
	// minPositions is the size of the smallest tree that is worth growing.
	minPositions = 12
	// These replace the chance and the path of usualTactics with more than two
	// seats. Joining mines raises a path's rate, so the path needs less weight.
	crowdedChance, crowdedPath = 0.63, 0.07
)

// deep searches a tree of moves and replies where the game is a duel for free
// rivers. With more seats, or while options can undo a cut, it plays as search
// does, with as many surveys as it has time for.
type deep struct {
	*search
	tree tree
	// siteWorth is what a mine scores from a site, on average over the map.
	siteWorth float64
}

func newDeep(p *player, f foresight) *deep {
	d := &deep{search: newSearch(p, style{discount: 1, options: optionsLast}, usualTactics)}
	d.tree = tree{player: p, foresight: f}
	if p.seats > 2 {
		d.chance, d.path = crowdedChance, crowdedPath
	}
	if p.seats == 2 && len(d.rivals) == 1 {
		d.tree.sides[p.seat], d.tree.sides[1-p.seat] = newOutlook(d.own), newOutlook(d.rivals[0])
	}
	for _, mine := range p.m.Mines {
		for _, points := range d.own.worth[mine] {
			d.siteWorth += points / float64(len(p.m.Mines)*len(p.m.Sites))
		}
	}
	return d
}

// minesProspect is what joining two mines is worth for the sites that the seat
// has yet to claim: each will then score for both. Those sites will mostly join
// the component with the most mines, so joining others counts for less.
func (d *deep) minesProspect() float64 {
	most := int32(1)
	for _, c := range d.own.mined {
		most = max(most, d.own.mines[c])
	}
	return d.tree.gather * float64(d.view.Left) * d.siteWorth / float64(most)
}

func (d *deep) move() rules.Move {
	d.deadline = d.deadline.Add(max(d.bank-time.Duration(d.view.Left)*bankReserve, 0) / bankParts)
	work := float64(d.tree.work)
	if work == 0 {
		work = time.Until(d.deadline).Seconds() * workPerSecond
	}
	if d.tree.sides[0] != nil && d.optionsOf(0)+d.optionsOf(1) == 0 {
		return d.moveFor(d.duel(work))
	}
	return d.moveFor(d.surveyAtLength(work))
}

// urgency is the share of its effort that a turn deserves: all of it when the
// stake could change who wins, and little when it is small beside the lead.
func urgency(stake, lead, scores float64) float64 {
	return min(math.Pow(3*stake/(math.Abs(lead)+scores/10+1), 2), 1)
}

// duel returns the river to claim in a game of two.
func (d *deep) duel(work float64) int32 {
	t, size := &d.tree, 0
	for _, side := range t.sides {
		side.refresh()
		size += side.survey.size()
	}
	t.claims, t.depth = append(t.claims[:0], d.owner...), 0
	glance := min(max(d.effort/4/size, 2*minGames), maxGames)
	moves, ok := t.survey(0, glance, d.dice.Uint64())
	if !ok {
		d.note = shortOfTime
	}
	if len(moves) == 0 {
		return d.richest()
	}
	lead := t.lead(d.seat)
	d.stats = protocol.Stats{"lead": math.Round(lead), "positions": 1, "depth": 0}
	games := work / float64(size) * urgency(moves[0].stake, lead, t.sides[0].expected+t.sides[1].expected)
	if len(moves) == 1 || games < float64(glance) {
		return moves[0].river
	}
	// More effort buys both more positions and a closer look at each.
	t.games, t.seed = int(2*math.Sqrt(games)), d.dice.Uint64()
	positions := int(0.8 * games / float64(t.games))
	if positions < minPositions || t.width == 1 {
		positions = 0
	}
	closer, _ := t.survey(0, int(games)-positions*t.games, d.dice.Uint64())
	if len(closer) == 0 {
		return moves[0].river
	}
	moves, t.usualGain = closer, closer[len(closer)/2].gain
	for range positions {
		if _, ok := t.grow(moves, 0); !ok {
			break
		}
		d.stats["positions"]++
	}
	d.stats["depth"] = float64(t.depth)
	return slices.MaxFunc(moves, func(a, b branch) int { return cmp.Compare(a.visits, b.visits) }).river
}

// surveyAtLength returns the river that search would take after many surveys.
func (d *deep) surveyAtLength(work float64) int32 {
	d.own.update()
	if d.seats > 2 {
		d.prospect = d.minesProspect()
	}
	if !d.plan() {
		d.note = shortOfTime
		return d.richest()
	}
	clear(d.stakes)
	d.assessAll()
	rival := 0.0
	if len(d.rivals) > 0 {
		rival = d.rivals[0].score
	}
	work *= urgency(float64(slices.Max(d.stakes)), d.own.score-rival, d.own.score+rival)
	each := 2 * min(max(d.effort, minGames*d.survey.size()), maxGames*d.survey.size())
	surveys := 1
	for ; float64((surveys+1)*each) <= work && !d.late(); surveys++ {
		d.assessAll()
		d.note = "" // It means to use all of its time, so it was not "short of time".
	}
	for river := range d.stakes {
		d.stakes[river] /= float32(surveys)
	}
	d.stats = protocol.Stats{"surveys": float64(surveys)}
	d.favourPath()
	return d.highestStake()
}
