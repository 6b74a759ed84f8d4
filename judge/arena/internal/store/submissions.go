package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
)

// A Status is the result of a submission's check.
type Status string

// The statuses.
const (
	Waiting Status = "waiting"
	Passed  Status = "passed"
	Refused Status = "refused"
)

// A Submission is one upload.
type Submission struct {
	ID int64
	// Entrant and Section are names.
	Entrant, Section string
	Received         time.Time
	Filename         string
	Dialect          string
	Size             int64
	SHA256           string
	// Kept is false once the file has made room for newer ones.
	Kept   bool
	Status Status
	// Reason says why it was refused or, while it waits, how the judge last failed.
	Reason string
	// Failures counts the checks that the judge could not finish.
	Failures int
	// Playing marks an entrant's latest submission that passed.
	Playing bool
	// PlayingID is the id of the entrant's submission that plays, or 0 if none does.
	PlayingID int64
	// Overruled marks a file that the organiser has refused.
	Overruled bool
}

const selectSubmissions = `SELECT s.id, e.name, c.name, s.received, s.filename, s.dialect, s.size, s.sha256, s.kept,
	s.status, s.reason, s.failures, s.status = 'refused' AND s.sha256 IN (SELECT sha256 FROM refusals),
	coalesce((SELECT max(id) FROM submissions WHERE entrant = e.id AND status = 'passed' AND kept
		AND e.token IS NOT NULL AND e.id NOT IN (SELECT entrant FROM excluded)), 0)
	FROM submissions s JOIN entrants e ON e.id = s.entrant JOIN sections c ON c.id = e.section `

func scanSubmission(rows *sql.Rows, s *Submission) error {
	err := rows.Scan(&s.ID, &s.Entrant, &s.Section, millisTime{&s.Received}, &s.Filename, &s.Dialect, &s.Size, &s.SHA256, &s.Kept,
		&s.Status, &s.Reason, &s.Failures, &s.Overruled, &s.PlayingID)
	s.Playing = s.ID == s.PlayingID
	return err
}

// FilePath returns where a submission's file is, exactly as it was uploaded.
func (s *Store) FilePath(id int64) string {
	return filepath.Join(s.Dir, submissionsDir, strconv.FormatInt(id, 10))
}

// Submit moves the file at path, which must be in Scratch and synced, into the
// store and records it, if sub.Received is in time.
func (s *Store) Submit(sub Submission, path string) (Submission, error) {
	err := s.write(func(tx querier) error {
		e, err := entrantCalled(tx, sub.Entrant)
		if err != nil {
			return err
		}
		section, err := sectionCalled(tx, e.Section)
		if err == nil {
			err = section.Accepts(sub.Received)
		}
		if err != nil {
			return err
		}
		sub.ID, err = one(tx, scanInt, `INSERT INTO submissions (entrant, received, filename, dialect, size, sha256, status, reason)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
			e.ID, sub.Received.UnixMilli(), sub.Filename, sub.Dialect, sub.Size, sub.SHA256, sub.Status, sub.Reason)
		if err == nil {
			err = applyRefusals(tx)
		}
		if err != nil {
			return err
		}
		// If the commit never comes, the next submission has this id and replaces the file.
		if err := os.Rename(path, s.FilePath(sub.ID)); err != nil {
			return err
		}
		return atomicfile.Sync(filepath.Join(s.Dir, submissionsDir))
	})
	if err != nil {
		return Submission{}, err
	}
	return s.Submission(sub.ID)
}

// Submission returns one by its id.
func (s *Store) Submission(id int64) (Submission, error) {
	return one(s.reads, scanSubmission, selectSubmissions+`WHERE s.id = ?`, id)
}

// Log returns the report of a submission's check.
func (s *Store) Log(id int64) (string, error) {
	return one(s.reads, scanText, `SELECT log FROM submissions WHERE id = ?`, id)
}

// Submissions returns an entrant's, or everyone's for "", the latest first.
func (s *Store) Submissions(entrant string) ([]Submission, error) {
	return all(s.reads, scanSubmission, selectSubmissions+`WHERE ?1 IN ('', e.name) ORDER BY s.id DESC`, entrant)
}

// Entries returns the submissions that play in a section, or in all for 0, by name.
func (s *Store) Entries(section int64) ([]Submission, error) {
	return all(s.reads, scanSubmission, selectSubmissions+`WHERE s.id IN playing AND ?1 IN (0, c.id) ORDER BY e.key`, section)
}

// Queue returns the submissions to check now. Each entrant's latest comes
// before anyone's earlier ones, so that many uploads delay only their sender.
func (s *Store) Queue(now time.Time, limit int) ([]Submission, error) {
	return all(s.reads, scanSubmission, selectSubmissions+`WHERE s.status = 'waiting' AND s.retry <= ? AND e.token IS NOT NULL
		ORDER BY (SELECT count(*) FROM submissions WHERE entrant = e.id AND id > s.id), s.id LIMIT ?`,
		now.UnixMilli(), limit)
}

// Unchecked counts the submissions that wait in a section, or in all for 0.
func (s *Store) Unchecked(section int64) (int, error) {
	n, err := one(s.reads, scanInt, `SELECT count(*) FROM submissions s JOIN entrants e ON e.id = s.entrant
		WHERE s.status = 'waiting' AND e.token IS NOT NULL AND ?1 IN (0, e.section)`, section)
	return int(n), err
}

// SetResult records the check of a submission that still waits.
func (s *Store) SetResult(id int64, status Status, reason, log string) error {
	return exec(s.db, `UPDATE submissions SET status = ?, reason = ?, log = ? WHERE id = ? AND status = 'waiting'`, status, reason, log, id)
}

// Postpone records that the judge failed to check a submission, and when to try again.
func (s *Store) Postpone(id int64, why string, retry time.Time) error {
	return exec(s.db, `UPDATE submissions SET failures = failures + 1, reason = ?, retry = ? WHERE id = ? AND status = 'waiting'`,
		why, retry.UnixMilli(), id)
}

// Refuse is the organiser's refusal of a submission whose finale has not begun.
// It covers every upload of the same bytes, by anyone, earlier or later.
func (s *Store) Refuse(id int64, why string) error {
	return s.write(func(tx querier) error {
		added, err := all(tx, scanText, `INSERT OR REPLACE INTO refusals SELECT sha256, entrant, ? FROM submissions
			WHERE id = ? AND entrant IN `+beforeFinale+` RETURNING sha256`, "the organiser refused it: "+why, id)
		if err != nil {
			return err
		} else if len(added) == 0 {
			return errFinaleBegun()
		}
		return applyRefusals(tx)
	})
}

// Restore undoes Refuse. Each copy that is still kept waits to be checked again.
func (s *Store) Restore(id int64) error {
	return s.write(func(tx querier) error {
		sub, err := one(tx, scanSubmission, selectSubmissions+`WHERE s.id = ?`, id)
		if err != nil {
			return err
		} else if !sub.Overruled {
			return badinput.Errorf("the organiser has not refused submission %d, so there is nothing to undo", id)
		}
		if section, err := sectionCalled(tx, sub.Section); err != nil {
			return err
		} else if section.Finale.ID != 0 {
			return errFinaleBegun()
		}
		return errors.Join(
			exec(tx, `DELETE FROM refusals WHERE sha256 = ?`, sub.SHA256),
			exec(tx, `UPDATE submissions SET status = iif(kept, 'waiting', status), log = '',
				reason = iif(kept, '', 'its refusal was undone after its file had been removed: upload it again')
				WHERE sha256 = ? AND entrant IN `+beforeFinale, sub.SHA256))
	})
}

func errFinaleBegun() error {
	return badinput.Errorf("%w, and the finale has begun with them: reopen the section on the organiser's page first, or exclude the entrant", ErrClosed)
}

// beforeFinale selects the entrants whose entries may still change.
const beforeFinale = `(SELECT e.id FROM entrants e JOIN sections c ON c.id = e.section WHERE c.finale IS NULL)`

// applyRefusals marks the copies of what the organiser has refused. The reason
// was written for one entrant, so no other is shown it.
func applyRefusals(tx querier) error {
	return exec(tx, `UPDATE submissions SET status = 'refused',
		reason = iif(r.entrant = submissions.entrant, r.reason, 'the organiser refused a file with the same bytes')
		FROM refusals r WHERE r.sha256 = submissions.sha256 AND submissions.entrant IN `+beforeFinale+`
		AND (status != 'refused' OR r.entrant = submissions.entrant)`)
}

// TrimFiles removes an entrant's oldest files until the rest take at most
// quota bytes. It spares the latest that passed and those that wait.
func (s *Store) TrimFiles(entrant string, quota int64) error {
	ids, err := all(s.db, scanInt, `WITH own AS (
			SELECT id, status, sum(size) OVER (ORDER BY id DESC) AS total FROM submissions
			WHERE kept AND entrant = (SELECT id FROM entrants WHERE name = ?))
		UPDATE submissions SET kept = 0 WHERE id IN (
			SELECT id FROM own WHERE total > ? AND status != 'waiting' AND id IS NOT (SELECT max(id) FROM own WHERE status = 'passed'))
		RETURNING id`, entrant, quota)
	for _, id := range ids {
		err = errors.Join(err, os.RemoveAll(s.FilePath(id)))
	}
	return err
}
