package punter

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	rules "github.com/gavel-judge/gavel/judge/game/punter"
)

// tactics are the settings of search that its flags describe.
type tactics struct {
	chance, block, path, nerve, optionNerve float64
	effort                                  int
}

// usualTactics are the defaults of its flags.
var usualTactics = tactics{chance: 0.72, block: 1.5, path: 0.35, nerve: 0.5, optionNerve: 0.82, effort: 20_000}

// These settings were tuned together with the flags' defaults.
const (
	// With all its options in hand, a seat gets a taken river with buyChance,
	// wins back a share of the free rivers that it would lose, and fears a cut
	// less. The effects fade as it spends them.
	buyChance, buyBack, cutFear = 0.4, 0.25, 0.45
	// patience scales the stake of a taken river while there are turns to
	// spare, since few seats are after it.
	patience = 0.4
	// lastTurns is the number of turns left at which chances are halved.
	lastTurns = 2.5
	// crowding is the power of the number of rivals by which the best path
	// grows in weight. At a large table a seat is short of turns, not of routes.
	crowding = 2.5
)

// These bound its time and memory.
const (
	minGames, maxGames = 2, 256 // imagined for a seat in a turn
	maxWatched         = 3      // rivals surveyed in a turn
	maxRivalEntries    = 16 << 20
)

// search takes the river with the highest stake. The stakes come from a survey for
// itself, one for each of its strongest rivals, and a bonus along its best path.
type search struct {
	*planner
	tactics

	rivals []*table
	survey survey
	dice   rand.PCG
	stakes []float32 // by river
}

func newSearch(p *player, st style, t tactics) *search {
	s := &search{planner: newPlanner(p, st), tactics: t, stakes: make([]float32, len(p.m.Rivers))}
	s.dice.Seed(p.random.Uint64(), 0)
	for _, f := range p.futures {
		s.own.stake(f)
	}
	for seat := range p.seats {
		if seat != p.seat && t.block > 0 && (p.seats-1)*len(p.m.Mines)*len(p.m.Sites) <= maxRivalEntries {
			s.rivals = append(s.rivals, newTable(&p.position, seat))
		}
	}
	return s
}

// bet names, for each mine, the future of the highest expected worth, going by
// how often an imagined game connects the two.
func (s *search) bet() (futures []future) {
	nerve := s.nerve
	if s.rules.Options {
		nerve = s.optionNerve
	}
	v := &s.survey
	v.draw(s.own, nerve, 0)
	connected := make([]int32, len(v.worth))
	for range maxGames {
		if s.late() {
			return nil
		}
		v.imagine(&s.dice)
		v.countConnected(connected)
	}
	// No river is taken yet, so each node is a site and each group a mine.
	reach := float64(s.firstView().Left) / 2
	for mine := range v.groups {
		best, most := int32(none), 0.0
		for n, site := range v.components[v.groups:] {
			d := float64(s.m.Distances(int32(mine))[site])
			odds := float64(connected[(v.groups+n)*v.groups+mine]) / maxGames
			if _, isMine := s.m.Mine(site); !isMine && d <= reach && d*d*d*(2*odds-1) > most {
				best, most = site, d*d*d*(2*odds-1)
			}
		}
		if best != none {
			futures = append(futures, future{s.m.Mines[mine], best})
			s.own.stake(futures[len(futures)-1])
		}
	}
	return futures
}

func (s *search) move() rules.Move {
	s.own.update()
	if !s.plan() {
		s.note = shortOfTime
		return s.moveFor(s.richest())
	}
	clear(s.stakes)
	s.assessAll()
	s.favourPath()
	return s.moveFor(s.highestStake())
}

// assessAll adds to the stakes a survey for the seat and for its strongest rivals.
func (s *search) assessAll() {
	s.assess(s.own, 1, s.effort)
	for _, rival := range s.rivals {
		rival.update()
	}
	slices.SortStableFunc(s.rivals, func(a, b *table) int { return cmp.Compare(b.score, a.score) })
	watched := s.rivals[:min(len(s.rivals), maxWatched)]
	for _, rival := range watched {
		s.assess(rival, s.block/float64(len(s.rivals)), s.effort/len(watched))
	}
}

// favourPath adds to the stakes along the best path. Any river of it will do,
// so the survey picks the weakest link.
func (s *search) favourPath() {
	bonus := float32(s.rate * s.path * math.Pow(float64(s.seats-1), crowding))
	for i, h := range s.best {
		if s.stakes[h.River] += bonus; i == 0 {
			s.stakes[h.River] += bonus / 20
		}
	}
}

// assess surveys the game for a table's holder, and adds the result to the stakes.
func (s *search) assess(t *table, weight float64, effort int) {
	if effort == 0 || len(t.mined) == 0 {
		return
	}
	inHand := math.Pow(float64(s.optionsOf(t.holder))/float64(len(s.m.Mines)), 1.5)
	chance := s.chance * float64(s.view.Left) / (float64(s.view.Left) + lastTurns)
	s.survey.draw(t, chance+(1-chance)*buyBack*inHand, buyChance*inHand)
	if len(s.survey.edges) == 0 {
		return
	}
	games := min(max(effort/s.survey.size(), minGames), maxGames)
	for i := range games {
		// When imagined games are quick, read the clock only once in 16.
		if (i%16 == 0 || games < 16) && s.late() {
			s.note = shortOfTime
			return
		}
		s.survey.imagine(&s.dice)
		s.survey.weigh(s.stakes, float32(weight*math.Pow(cutFear, inHand)/float64(games)))
	}
}

// highestStake returns the river to take.
func (s *search) highestStake() int32 {
	best, most := int32(none), float32(0)
	for i, stake := range s.stakes {
		if stake <= most {
			continue
		}
		if s.owner[i] != none {
			if s.view.Options == 0 || !s.forSale(int32(i), s.seat) {
				continue
			}
			if s.view.Left > 2*s.view.Options {
				stake *= patience
			}
		}
		if stake > most {
			best, most = int32(i), stake
		}
	}
	if best == none {
		return s.richest()
	}
	return best
}
