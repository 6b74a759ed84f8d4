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

// A turnLog gathers what a turnSummary is made from.
type turnLog struct {
	moves []byte
	seats []seatLog
}

type seatLog struct {
	moved, lost int64
	micros      []int64
	stats       means.ByName
}

func newTurnLog(seats int) *turnLog {
	return &turnLog{moves: make([]byte, 0, 512), seats: make([]seatLog, seats)}
}

func (l *turnLog) add(turn *replay.Turn) {
	if l.moves = append(l.moves, turn.Move...); turn.Seat < 0 || turn.Seat >= len(l.seats) {
		return
	}
	s := &l.seats[turn.Seat]
	if s.stats.Add(turn.Stats); turn.Fault == "" {
		s.moved++
	} else {
		s.lost++
	}
	if wasAsked := turn.Fault != replay.Retired && (turn.Fault == "" || turn.MS > 0); wasAsked && turn.MS >= 0 && turn.MS <= 1e12 {
		s.micros = append(s.micros, int64(math.Round(turn.MS*1000)))
	}
}

func eachTurn(whole *replay.Replay, visit func(*replay.Turn)) {
	for _, record := range whole.Records {
		if turn, ok := record.(*replay.Turn); ok {
			visit(turn)
		}
	}
}

func (f *Folder) summarize(o Outcome, log *turnLog) turnSummary {
	out := make(results.Encoder, 0, 128)
	out.Int(int64(f.hashGame(o, log.moves)))
	for _, s := range log.seats {
		out.Int(s.moved)
		out.Int(s.lost)
		out.Int(int64(len(s.micros)))
		for _, took := range s.micros {
			out.Int(took)
		}
		byName := s.stats.Means()
		out.Int(int64(len(byName)))
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			out.Text(name)
			out.Float(byName[name])
			out.Int(int64(s.stats.Count(name)))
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
	log := newTurnLog(len(o.Entrants))
	eachTurn(whole, log.add)
	return f.summarize(o, log), nil
}

func (s turnSummary) hash() gameHash { return gameHash(new(results.Decoder{Rest: s}).Int()) }

func (s *conductCounter) add(o Outcome, turns turnSummary) {
	in := results.Decoder{Rest: turns}
	in.Int() // the hash
	for seat, e := range o.Entrants {
		s.bots[e].Faults += o.Result.Faults[seat]
		s.moved[e] += int(in.Int())
		s.lost[e] += int(in.Int())
		s.addTimes(e, &in)
		for range in.Count() {
			s.stats[e].AddMean(in.Text(), in.Float(), int(in.Int()))
		}
	}
}
