package contest

import (
	"maps"
	"slices"

	"github.com/gavel-judge/gavel/internal/means"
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

// A conductCounter sums the turns of a match, by entrant.
type conductCounter struct {
	bots []Conduct
	// times counts each bot's turns by their rounded microseconds.
	times []map[int64]int
	// moved and lost count the turns without a fault and with one.
	moved, lost []int
	stats       []means.ByName
}

func newConductCounter(spec *Spec) *conductCounter {
	s := &conductCounter{moved: make([]int, len(spec.Entrants)), lost: make([]int, len(spec.Entrants))}
	s.stats = make([]means.ByName, len(spec.Entrants))
	for _, e := range spec.Entrants {
		s.bots, s.times = append(s.bots, Conduct{Name: e.Name}), append(s.times, map[int64]int{})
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

func (s *conductCounter) addTime(e int, micros int64) {
	s.bots[e].Turns++
	s.bots[e].WorstMS = max(s.bots[e].WorstMS, float64(micros)/1000)
	unit := int64(1)
	for micros > 1000*unit {
		unit *= 10
	}
	s.times[e][(micros+unit-1)/unit*unit]++
}

func (s *conductCounter) conduct() []Conduct {
	for e := range s.bots {
		b, slower := &s.bots[e], 0
		if stats := s.stats[e].Means(); stats != nil {
			b.Stats = new(Means(stats))
		}
		for _, micros := range slices.Backward(slices.Sorted(maps.Keys(s.times[e]))) {
			ms := min(float64(micros)/1000, b.WorstMS)
			if 100*slower <= b.Turns {
				b.P99MS = ms
			}
			if 2*slower <= b.Turns {
				b.MedianMS = ms
			}
			slower += s.times[e][micros]
		}
	}
	return s.bots
}
