package contest

import (
	"maps"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/internal/means"
	"github.com/gavel-judge/gavel/judge/contest/internal/results"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A turnSummary is what a match's report needs of a replay beside its result. The
// index holds it: the game's hash, and then for each seat the turns with a move,
// the turns lost, the microseconds of each, and the mean and count of each stat.
type turnSummary []byte

func (f *Folder) summarize(o Outcome, whole *replay.Replay) turnSummary {
	var out results.Encoder
	out.Int(int64(f.hashGame(o, whole)))
	for seat := range o.Entrants {
		var moved, lost int64
		var micros []int64
		var stats means.ByName
		for _, record := range whole.Records {
			turn, ok := record.(*replay.Turn)
			if !ok || turn.Seat != seat {
				continue
			}
			if stats.Add(turn.Stats); turn.Fault == "" {
				moved++
			} else {
				lost++
			}
			if wasAsked := turn.Fault != replay.Retired && (turn.Fault == "" || turn.MS > 0); wasAsked && turn.MS >= 0 && turn.MS <= 1e12 {
				micros = append(micros, int64(math.Round(turn.MS*1000)))
			}
		}
		out.Int(moved)
		out.Int(lost)
		out.Int(int64(len(micros)))
		for _, took := range micros {
			out.Int(took)
		}
		byName := stats.Means()
		out.Int(int64(len(byName)))
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			out.Text(name)
			out.Float(byName[name])
			out.Int(int64(stats.Count(name)))
		}
	}
	return turnSummary(out)
}

// readTurns summarizes a game from its replay.
func (f *Folder) readTurns(o Outcome) (turnSummary, error) {
	whole, err := f.readWhole(o)
	if err != nil {
		return nil, err
	}
	return f.summarize(o, whole), nil
}

func (s turnSummary) hash() gameHash { return gameHash(new(results.Decoder{Rest: s}).Int()) }

func (s *conductCounter) add(o Outcome, turns turnSummary) {
	in := results.Decoder{Rest: turns}
	in.Int() // the hash
	for seat, e := range o.Entrants {
		s.bots[e].Faults += o.Result.Faults[seat]
		s.moved[e] += int(in.Int())
		s.lost[e] += int(in.Int())
		for range in.Count() {
			s.addTime(e, in.Int())
		}
		for range in.Count() {
			s.stats[e].AddMean(in.Text(), in.Float(), int(in.Int()))
		}
	}
}
