package contest

import (
	"errors"
	"slices"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Keep says which games' replays stay. Of the others, the folder has only the
// result, in its index.
type Keep string

// The choices.
const (
	KeepAll Keep = ""
	// KeepFaults keeps the games in which any seat had a fault.
	KeepFaults Keep = "faults"
	// KeepLosses keeps those that the first entrant lost, or in a league, those
	// that the newest at the table lost.
	KeepLosses Keep = "losses"
	KeepNone   Keep = "none"
)

func (s *Spec) checkKeep() error {
	switch {
	case !slices.Contains([]Keep{KeepAll, KeepFaults, KeepLosses, KeepNone}, s.Keep):
		return badinput.Flagf("keep", "takes all, faults, losses or none, not %q", text.Clip(string(s.Keep), 40))
	case s.Keep != KeepAll && slices.Contains([]Kind{RoundRobin, Swiss, Knockout, Gauntlet, Grade}, s.Kind):
		return errors.New(`a contest keeps every replay, so that it can be audited, and cannot have a "keep"`)
	case s.Keep == KeepLosses && s.solo():
		return badinput.Flagf("keep", "losses needs a game with an opponent, and this one has one seat: choose all, faults or none")
	}
	return nil
}

// HasReplay reports whether a finished game's replay is kept.
func (f *Folder) HasReplay(o Outcome) bool {
	switch f.Spec.Keep {
	case KeepNone:
		return false
	case KeepFaults:
		return slices.Max(o.Result.Faults) > 0
	case KeepLosses:
		seat := slices.Index(o.Entrants, 0)
		if f.Spec.Kind == League {
			seat = slices.Index(o.Entrants, slices.Max(o.Entrants))
		}
		return seat >= 0 && o.Result.Ranks[seat] > 1
	}
	return true
}

// keptPath is ReplayPath, or "" if the game's replay is not kept.
func (f *Folder) keptPath(o Outcome) string {
	if !f.HasReplay(o) {
		return ""
	}
	return f.ReplayPath(o.Index)
}

// Header returns the header of a finished game's replay. If that is not kept, it
// returns what the plan says of the game.
func (f *Folder) Header(o Outcome) (*replay.Header, error) {
	if !f.HasReplay(o) {
		g, err := f.Game(o.Fixture)
		if err != nil {
			return nil, err
		}
		return g.Header(), nil
	}
	whole, err := f.readWhole(o)
	if err != nil {
		return nil, err
	}
	return whole.Header, nil
}
