package contest

import (
	"math"
	"slices"

	"github.com/gavel-judge/gavel/internal/means"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
)

// Conduct is how a bot kept to the rules and the clock in a match.
type Conduct struct {
	Name   string `json:"name"`
	Faults int    `json:"faults"`
	// Turns counts those that it was asked to play. Their median and 99th
	// percentile are rounded up to three digits; the worst is exact.
	Turns    int     `json:"turns"`
	MedianMS float64 `json:"median_ms"`
	P99MS    float64 `json:"p99_ms"`
	WorstMS  float64 `json:"worst_ms"`
	// Stats is nil if the bot gave none.
	Stats *Means `json:"stats,omitempty"`
}

// Means has the mean of each of a bot's stats, over the turns that gave it.
type Means map[string]float64

// decade is room for the digits from 0 to 1,000, and decades for any number.
const decade, decades = 1001, 17

// A conductCounter sums the turns of a match, by entrant.
type conductCounter struct {
	bots []Conduct
	// times counts each bot's turns by their microseconds, in three digits: those
	// of d times 10 to the power p are at p*decade + d.
	times [][]int
	// moved and lost count the turns without a fault and with one.
	moved, lost []int
	stats       []means.ByName
}

func newConductCounter(spec *Spec) *conductCounter {
	s := &conductCounter{moved: make([]int, len(spec.Entrants)), lost: make([]int, len(spec.Entrants))}
	s.stats = make([]means.ByName, len(spec.Entrants))
	for _, e := range spec.Entrants {
		s.bots, s.times = append(s.bots, Conduct{Name: e.Name}), append(s.times, make([]int, decades*decade))
	}
	return s
}

// neverMoved names those of A and B that lost every turn to a fault.
func (s *conductCounter) neverMoved() (names []string) {
	for e, b := range s.bots[:2] {
		if s.moved[e] == 0 && s.lost[e] > 0 {
			names = append(names, b.Name)
		}
	}
	return names
}

// addTimes reads a list of turns' microseconds. A long match has many millions.
func (s *conductCounter) addTimes(e int, in *results.Decoder) {
	turns, times, worst := in.Count(), s.times[e], int64(0)
	for range turns {
		micros, power := max(0, in.Int()), 0
		for worst = max(worst, micros); micros > 1000; power++ {
			micros = int64(uint64(micros-1)/10) + 1
		}
		times[power*decade+int(micros)]++
	}
	s.bots[e].Turns += turns
	s.bots[e].WorstMS = max(s.bots[e].WorstMS, float64(worst)/1000)
}

func (s *conductCounter) conduct() []Conduct {
	for e := range s.bots {
		b, slower := &s.bots[e], 0
		if stats := s.stats[e].Means(); stats != nil {
			b.Stats = new(Means(stats))
		}
		for at, turns := range slices.Backward(s.times[e]) {
			if turns == 0 {
				continue
			}
			ms := min(float64(at%decade)*math.Pow10(at/decade)/1000, b.WorstMS)
			if 100*slower <= b.Turns {
				b.P99MS = ms
			}
			if 2*slower <= b.Turns {
				b.MedianMS = ms
			}
			slower += turns
		}
	}
	return s.bots
}
