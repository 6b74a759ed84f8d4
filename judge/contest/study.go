package contest

import (
	"fmt"
	"hash/maphash"
	"maps"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/judge/replay"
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
}

// A study gathers what only the whole of each replay tells.
type study struct {
	folder *Folder
	bots   []Conduct
	// times counts each bot's turns by their rounded microseconds.
	times []map[int64]int
	moves maphash.Hash
	seen  map[uint64]bool
}

func newStudy(f *Folder) *study {
	s := &study{folder: f, seen: map[uint64]bool{}}
	for _, e := range f.Spec.Entrants {
		s.bots, s.times = append(s.bots, Conduct{Name: e.Name}), append(s.times, map[int64]int{})
	}
	return s
}

// add reads a pair, and reports whether it differs from all before it.
func (s *study) add(p pair) (isNew bool, err error) {
	settings := &s.folder.Spec.Settings
	mapAt, variantAt := settings.Pick(p[0].Round)
	s.moves.Reset()
	// Two draws of a generator count as one map if all the moves and scores agree.
	source := &settings.Maps[mapAt]
	fmt.Fprint(&s.moves, source.SHA256, source.Generator, variantAt, p[0].Entrants, p[0].Result.Scores, p[1].Result.Scores)
	for _, o := range p {
		for seat, e := range o.Entrants {
			s.bots[e].Faults += o.Result.Faults[seat]
		}
		whole, err := replay.ReadFile(s.folder.ReplayPath(o.Index))
		if err != nil {
			return false, err
		}
		for _, record := range whole.Records {
			if turn, ok := record.(*replay.Turn); ok {
				s.addTurn(o, turn)
			}
		}
	}
	sum := s.moves.Sum64()
	isNew, s.seen[sum] = !s.seen[sum], true
	return isNew, nil
}

func (s *study) addTurn(o Outcome, turn *replay.Turn) {
	s.moves.Write(turn.Move)
	seat, ms := turn.Seat, turn.MS
	wasAsked := turn.Fault != replay.Retired && (turn.Fault == "" || ms > 0)
	if seat >= len(o.Entrants) || !wasAsked || ms < 0 || ms > 1e12 {
		return
	}
	e := o.Entrants[seat]
	s.bots[e].Turns++
	s.bots[e].WorstMS = max(s.bots[e].WorstMS, ms)
	micros, unit := int64(math.Round(ms*1000)), int64(1)
	for micros > 1000*unit {
		unit *= 10
	}
	s.times[e][(micros+unit-1)/unit*unit]++
}

func (s *study) conduct() []Conduct {
	for e := range s.bots {
		b, slower := &s.bots[e], 0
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
