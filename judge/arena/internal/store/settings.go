package store

import (
	"cmp"
	"errors"
	"fmt"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/internal/stored"
)

// The keys in the settings table.
const (
	keyPlan      = "plan"
	keyMap       = "map:"
	keyOrganiser = "organiser"
	keyDeadline  = "deadline"
	keyFlag      = "flag:"
	keyOutdated  = "outdated:"
)

// A Plan is what an arena plays.
type Plan struct {
	// Contest is each finale's spec, without its entrants and its seed.
	Contest contest.Spec `json:"contest"`
	// Seed, if the organiser chose one, is what the finales' seeds derive from.
	Seed *int64 `json:"seed,omitempty"`
}

// Seats returns the number of seats in a game.
func (p *Plan) Seats() int { return cmp.Or(p.Contest.Players, p.Contest.Settings.UsualSeats()) }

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
// OpenGame gives it its referee.
func (s *Store) Plan() (*Plan, error) {
	data, err := setting(s.reads, keyPlan)
	if data == "" {
		return nil, err
	}
	var plan Plan
	if err := json.Unmarshal([]byte(data), &plan); err != nil {
		return nil, fmt.Errorf("the stored settings are damaged: %w", err)
	}
	settings := &plan.Contest.Settings
	err = stored.LoadMaps(settings, func(at int) ([]byte, error) {
		data, err := setting(s.reads, keyMap+settings.Maps[at].SHA256)
		return []byte(data), err
	})
	if err != nil {
		return nil, err
	}
	return &plan, nil
}

// SetPlan stores a plan, with a copy of its game. With afresh, each section loses its ladder, and its
// submissions wait to be checked again: now or, if its finale has begun, when
// it is reopened.
func (s *Store) SetPlan(plan *Plan, afresh bool) error {
	data, err := json.Marshal(plan)
	if err == nil {
		err = s.KeepGame(&plan.Contest.Settings)
	}
	if err != nil {
		return err
	}
	return s.writeAndRefresh(func(tx querier) error {
		problems := []error{setSetting(tx, keyPlan, string(data)), exec(tx, `DELETE FROM settings WHERE key LIKE ?`, keyMap+"%")}
		for _, source := range plan.Contest.Settings.Maps {
			if source.Map != nil {
				problems = append(problems, setSetting(tx, keyMap+source.SHA256, string(source.Map.JSON())))
			}
		}
		if afresh {
			problems = append(problems, exec(tx, `INSERT OR REPLACE INTO settings SELECT ? || id, '' FROM sections`, keyOutdated))
		}
		return errors.Join(problems...)
	})
}

// writeAndRefresh makes a change, and with it starts afresh each section that
// has no finale and was checked and rated under other settings.
func (s *Store) writeAndRefresh(change func(querier) error) error {
	const outdated = `(SELECT id FROM sections WHERE finale IS NULL AND '` + keyOutdated + `' || id IN (SELECT key FROM settings))`
	var games []int64
	err := s.write(func(tx querier) (err error) {
		if err := change(tx); err != nil {
			return err
		}
		games, err = all(tx, scanInt, `DELETE FROM ladder_games WHERE section IN `+outdated+` RETURNING id`)
		return errors.Join(err,
			exec(tx, `UPDATE submissions SET status = 'waiting', reason = '', log = '' WHERE kept AND sha256 NOT IN (SELECT sha256 FROM refusals)
				AND entrant IN (SELECT id FROM entrants WHERE section IN `+outdated+`)`),
			applyRefusals(tx),
			exec(tx, `DELETE FROM settings WHERE key IN (SELECT ? || id FROM `+outdated+`)`, keyOutdated))
	})
	if err != nil {
		return err
	}
	return s.removeReplays(games)
}
