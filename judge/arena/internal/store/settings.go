package store

import (
	"cmp"
	"errors"
	"fmt"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/game/registry"
)

// The keys in the settings table.
const (
	keyPlan      = "plan"
	keyMap       = "map:"
	keyOrganiser = "organiser"
	keyDeadline  = "deadline"
	keyFlag      = "flag:"
)

// A Plan is what an arena plays.
type Plan struct {
	// Contest is each finale's spec, without its entrants and its seed.
	Contest contest.Spec `json:"contest"`
	// Seed, if the organiser chose one, is what the finales' seeds derive from.
	Seed *int64 `json:"seed,omitempty"`
}

// Seats returns the number of seats in a game.
func (p *Plan) Seats() int { return cmp.Or(p.Contest.Players, 2) }

// setting returns "" for a key that has no value.
func setting(q querier, key string) (string, error) {
	value, err := one(q, scanText, `SELECT value FROM settings WHERE key = ?`, key)
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return value, err
}

func setSetting(q querier, key, value string) error {
	return exec(q, `INSERT OR REPLACE INTO settings VALUES (?, ?)`, key, value)
}

// Plan returns the stored plan with its maps, or nil before the first start.
func (s *Store) Plan() (*Plan, error) {
	data, err := setting(s.reads, keyPlan)
	if data == "" {
		return nil, err
	}
	var plan Plan
	if err := json.Unmarshal([]byte(data), &plan); err != nil {
		return nil, fmt.Errorf("the stored settings are damaged: %w", err)
	}
	g, err := registry.Find(plan.Contest.Settings.Game)
	if err != nil {
		return nil, err
	}
	for i := range plan.Contest.Settings.Maps {
		source := &plan.Contest.Settings.Maps[i]
		if source.Generator != "" {
			continue
		}
		if data, err = setting(s.reads, keyMap+source.SHA256); err == nil {
			source.Map, err = g.Maps().Parse([]byte(data))
		}
		if err != nil {
			return nil, fmt.Errorf("the stored map %s: %w", source.Name, err)
		}
	}
	return &plan, nil
}

// SetPlan stores a plan. With afresh, the sections whose finale has not begun
// lose their ladder, and their submissions wait to be checked again.
func (s *Store) SetPlan(plan *Plan, afresh bool) error {
	data, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	err = s.write(func(tx querier) error {
		problems := []error{setSetting(tx, keyPlan, string(data)), exec(tx, `DELETE FROM settings WHERE key LIKE ?`, keyMap+"%")}
		for _, source := range plan.Contest.Settings.Maps {
			if source.Map != nil {
				problems = append(problems, setSetting(tx, keyMap+source.SHA256, string(source.Map.JSON())))
			}
		}
		if afresh {
			const notBegun = `(SELECT id FROM sections WHERE finale IS NULL)`
			problems = append(problems,
				exec(tx, `DELETE FROM ladder_games WHERE section IN `+notBegun),
				exec(tx, `UPDATE submissions SET status = 'waiting', reason = '', log = '' WHERE kept AND reason NOT LIKE ?
					AND entrant IN (SELECT id FROM entrants WHERE section IN `+notBegun+`)`, byOrganiser+"%"))
		}
		return errors.Join(problems...)
	})
	if err != nil {
		return err
	}
	return s.removeStrayReplays()
}
