// Package matchmaker chooses who plays next in a league or on the arena's ladder:
// a newcomer until it is placed, and then the pair whose order is least certain,
// near the top first. Its choices follow from the results and a seed alone.
package matchmaker

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/gavel-judge/gavel/judge/rating"
)

const (
	// priorInformation gives a player without games a standard error of about 350 Elo.
	priorInformation = 0.25
	// contenders is how many of the best are searched for the next pair.
	contenders = 64
)

// A Player is one of a Field.
type Player struct {
	// Games counts the games planned for it. It is a newcomer until that reaches Due.
	Games, Due int
	// Out keeps it from playing. Its results still rate the others.
	Out bool

	// strength is in log-odds.
	strength float64
}

func (p *Player) placed() bool { return p.Games >= p.Due }

// A Field is some players and their games.
type Field struct {
	Players []Player
	// met[a][b] counts the games planned between a and b, finished or not.
	// points[a][b] is what a took from b in the finished ones.
	met, points [][]float64
	// weight discounts each comparison of two players, as those from one game are not independent.
	weight float64
	rated  bool
}

// New returns n players who have yet to play. compared is how many of them one game ranks.
func New(n, compared int) *Field {
	grid := func() [][]float64 { return slices.Collect(slices.Chunk(make([]float64, n*n), max(1, n))) }
	return &Field{Players: make([]Player, n), met: grid(), points: grid(), weight: 3 / float64(compared+1)}
}

// Seat counts a game as soon as it is planned, so that its players are not
// chosen again and again while it is under way.
func (f *Field) Seat(table []int) {
	for at, a := range table {
		f.Players[a].Games++
		for _, b := range table[:at] {
			f.Meet(a, b)
		}
	}
}

// Meet is Seat for two who are compared by games that each plays alone.
func (f *Field) Meet(a, b int) {
	f.met[a][b]++
	f.met[b][a]++
}

// Met reports whether two players have been seated together.
func (f *Field) Met(a, b int) bool { return f.met[a][b] > 0 }

// Record takes the ranks of a game that was seated.
func (f *Field) Record(table, ranks []int) {
	for i, a := range table {
		for j, b := range table {
			if a != b {
				f.points[a][b] += f.weight * float64(1+cmp.Compare(ranks[j], ranks[i])) / 2
			}
		}
	}
	f.rated = false
}

func (f *Field) rate() {
	if f.rated {
		return
	}
	f.rated = true
	for i, e := range rating.Fit(f.points) {
		if e.Elo != nil {
			f.Players[i].strength = *e.Elo * math.Ln10 / 400
		}
	}
}

// information is the Fisher information of a game between two players. It is
// highest if they are equal.
func (f *Field) information(a, b int) float64 {
	odds := math.Exp(-math.Abs(f.Players[a].strength - f.Players[b].strength))
	return odds / ((1 + odds) * (1 + odds))
}

// variance is that of a player's estimated strength, once the planned games are over.
func (f *Field) variance(p int) float64 {
	total := priorInformation
	for other, games := range f.met[p] {
		if games > 0 {
			total += f.weight * games * f.information(p, other)
		}
	}
	return 1 / total
}

// available lists those who may play, in an order drawn from the seed, which breaks ties.
func (f *Field) available(seed uint64) []int {
	order := rand.New(rand.NewPCG(seed, 0)).Perm(len(f.Players))
	return slices.DeleteFunc(order, func(p int) bool { return f.Players[p].Out })
}

// Table returns the next players, the one who most needs the game first, or nil
// if too few may play. seats is at least 2.
func (f *Field) Table(seats int, seed uint64) []int {
	available := f.available(seed)
	if len(available) < seats {
		return nil
	}
	newcomers := slices.DeleteFunc(slices.Clone(available), func(p int) bool { return f.Players[p].placed() })
	if len(newcomers) == 0 {
		return f.leastCertain(available, seats)
	}
	neediest := slices.MinFunc(newcomers, func(a, b int) int { return f.Players[a].Games - f.Players[b].Games })
	return f.TableFor(neediest, seats, seed, func(int) int { return 0 })
}

// TableFor seats p with the opponents that tell most about it: those of its own
// strength whom it has seldom met. Others of a lower tier come before any of a higher.
func (f *Field) TableFor(p, seats int, seed uint64, tier func(other int) int) []int {
	f.rate()
	worth := func(other int) float64 {
		w := f.information(p, other) / (2 + f.met[p][other])
		if !f.Players[other].placed() {
			return 2 * w // The game serves two newcomers.
		}
		return w
	}
	others := slices.DeleteFunc(f.available(seed), func(other int) bool { return other == p })
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Or(tier(a)-tier(b), cmp.Compare(worth(b), worth(a))) })
	return append([]int{p}, others[:seats-1]...)
}

// A contender is a player with its estimated strength.
type contender struct {
	player             int
	strength, variance float64
	// logRank is the logarithm of its place when all are sorted by upperBound.
	logRank float64
}

// upperBound is a generous estimate, so that the best player is not forgotten after
// an unlucky start.
func (c contender) upperBound() float64 { return c.strength + 2.5*math.Sqrt(c.variance) }

// urgency is the logarithm of how much two need a game. It rises with the chance
// that they are in the wrong order, and with their nearness to the top. It falls
// as the variance shrinks, so that two equal bots do not get every game for ever.
func urgency(a, b contender) float64 {
	gap, variance := a.strength-b.strength, a.variance+b.variance
	return 2*math.Log(variance) - gap*gap/(2*variance) - a.logRank - b.logRank
}

func (f *Field) leastCertain(available []int, seats int) []int {
	f.rate()
	all := make([]contender, len(available))
	for i, p := range available {
		all[i] = contender{player: p, strength: f.Players[p].strength, variance: f.variance(p)}
	}
	slices.SortStableFunc(all, func(a, b contender) int { return cmp.Compare(b.upperBound(), a.upperBound()) })
	all = all[:min(len(all), max(contenders, seats))]
	var first, second contender
	most := math.Inf(-1)
	for i := range all {
		all[i].logRank = math.Log(float64(i + 1))
		for _, other := range all[:i] {
			if u := urgency(all[i], other); u > most {
				most, first, second = u, all[i], other
			}
		}
	}
	table := []int{first.player, second.player}
	if seats > len(table) {
		rest := slices.DeleteFunc(all, func(c contender) bool { return slices.Contains(table, c.player) })
		need := func(c contender) float64 { return max(urgency(c, first), urgency(c, second)) }
		slices.SortStableFunc(rest, func(a, b contender) int { return cmp.Compare(need(b), need(a)) })
		for _, c := range rest[:seats-len(table)] {
			table = append(table, c.player)
		}
	}
	return table
}

// Known returns exactly how many tables' results are used to choose the table at
// a position. The latest tables are left out by a fixed rule, so that many can play
// at once and the order in which they finish makes no difference. More are left
// out as the league goes on, because each result then matters less.
func Known(position int) int {
	step := 1 << min(max(bits.Len(uint(position))-3, 3), 8)
	return max(0, position/step-1) * step
}
