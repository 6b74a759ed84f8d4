package store

import (
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

// An Exclusion is the organiser's decision to take an entrant out of the results.
type Exclusion struct {
	Entrant, Reason string
	// Lifted is zero until the exclusion is undone.
	Made, Lifted time.Time
}

// CleanReason returns the organiser's reason as one short line.
func CleanReason(why string) (string, error) {
	if why = strings.TrimSpace(why); why == "" {
		return "", badinput.Errorf("give a reason, which the entrant will see")
	}
	return text.Clip(text.Line(why), 500), nil
}

const liftExclusion = `UPDATE exclusions SET lifted = ? WHERE entrant = ? AND lifted IS NULL`

// Exclude takes an entrant out of the ladder, of a finale that has not begun,
// and of the table of one that has. A later reason replaces an earlier one,
// which stays in the record.
func (s *Store) Exclude(name, why string, now time.Time) error {
	why, err := CleanReason(why)
	if err != nil {
		return err
	}
	return s.write(func(tx querier) error {
		e, err := entrantCalled(tx, name)
		if err != nil {
			return err
		}
		return errors.Join(
			exec(tx, liftExclusion, now.UnixMilli(), e.ID),
			exec(tx, `INSERT INTO exclusions (entrant, reason, made) VALUES (?, ?, ?)`, e.ID, why, now.UnixMilli()))
	})
}

// Include undoes Exclude.
func (s *Store) Include(name string, now time.Time) error {
	e, err := entrantCalled(s.reads, name)
	if err != nil {
		return err
	} else if e.Excluded == "" {
		return badinput.Errorf("%s is not excluded", e.Name)
	}
	return exec(s.db, liftExclusion, now.UnixMilli(), e.ID)
}

// Exclusions returns all that were ever made, the latest first.
func (s *Store) Exclusions() ([]Exclusion, error) {
	return all(s.reads, func(rows *sql.Rows, x *Exclusion) error {
		return rows.Scan(&x.Entrant, &x.Reason, millisTime{&x.Made}, millisTime{&x.Lifted})
	}, `SELECT e.name, x.reason, x.made, x.lifted FROM exclusions x JOIN entrants e ON e.id = x.entrant ORDER BY x.id DESC`)
}
