package replay

import (
	"slices"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge/referee"
)

// Redact returns a record as a public copy has it: without the bots' logs, notes,
// stats and rejected answers.
func Redact(record Record) Record {
	switch r := record.(type) {
	case *Header:
		public := *r
		public.Redacted, public.PrivateSeats = true, nil
		return &public
	case *Setup:
		public := *r
		public.Raw, public.Note, public.Log = "", "", ""
		return &public
	case *Turn:
		public := *r
		public.Raw, public.Note, public.Log, public.Stats = "", "", "", nil
		return &public
	}
	return record
}

// Conceal returns a record of a game with its own referee as some seats knew it:
// without the deal, the pictures, the other seats' answers, and all that the
// referee addressed to others. With no seats, it is what every seat was told.
func Conceal(record Record, seats []int) Record {
	switch r := record.(type) {
	case *Header:
		known := *r
		known.Concealed, known.Seed, known.MapName, known.Map = true, 0, "", json.RawMessage("null")
		known.Players = slices.Clone(r.Players)
		for seat := range known.Players {
			if !slices.Contains(seats, seat) {
				known.Players[seat].Seed = 0
			}
		}
		return &known
	case *Setup:
		if !slices.Contains(seats, r.Seat) {
			return &Setup{Seat: r.Seat, Retry: r.Retry, Exchange: Exchange{MS: r.MS, Fault: r.Fault}}
		}
	case *Turn:
		if !slices.Contains(seats, r.Seat) {
			return &Turn{Turn: r.Turn, Seat: r.Seat, Move: json.RawMessage("{}"), BankMS: r.BankMS, Exchange: Exchange{MS: r.MS, Fault: r.Fault}}
		}
	case *Step:
		return &Step{r.Number, concealStep(&r.Step, seats)}
	case *Result:
		known := *r
		known.Reason, known.Stats = "", nil
		return &known
	}
	return record
}

func concealStep(s *referee.Step, seats []int) referee.Step {
	known := referee.Step{Over: s.Over, Ranks: s.Ranks}
	if s.Over {
		known.Scores = s.Scores
	}
	for seat, setup := range s.Setup {
		if !slices.Contains(seats, seat) {
			setup = json.RawMessage("null")
		}
		known.Setup = append(known.Setup, setup)
	}
	for _, illegal := range s.Illegal {
		if !slices.Contains(seats, illegal.Seat) {
			illegal.Detail = ""
		}
		known.Illegal = append(known.Illegal, illegal)
	}
	for _, move := range s.Moves {
		if move.To != nil {
			told := slices.DeleteFunc(slices.Clone(*move.To), func(seat int) bool { return !slices.Contains(seats, seat) })
			move.To = &told
		}
		if move.Audience() != 0 {
			known.Moves = append(known.Moves, move)
		}
	}
	for _, ask := range s.Ask {
		if !slices.Contains(seats, ask.Seat) {
			ask.State, ask.Text, ask.Until = nil, "", ""
		}
		known.Ask = append(known.Ask, ask)
	}
	return known
}
