package store

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/deadline"
	"github.com/gavel-judge/gavel/judge/bot"
)

// MainSection holds the entrants that were given no other.
const MainSection = "main"

// A Stage is how far a section has come.
type Stage string

// The stages, in order.
const (
	Ladder   Stage = "open"
	Frozen   Stage = "frozen"
	Playing  Stage = "finale"
	Finished Stage = "finished"
)

// A Section is a group of entrants with a deadline, a ladder and a finale of its own.
type Section struct {
	ID       int64
	Name     string
	Entrants int
	// Deadline is its own, or else the arena's.
	Deadline deadline.Time
	// Closed is when entries froze. It lags the deadline by a moment.
	Closed time.Time
	// Finale has an ID once every entry has been checked.
	Finale Finale
	// Excluded names its entrants who are out of the results.
	Excluded []string
}

// A Finale is one contest between a section's entries.
type Finale struct {
	ID, Seed int64
	// Folder is its name among the finales, once it has been made. A finale
	// without entries finishes without one.
	Folder   string
	Finished time.Time
}

// Stage returns the section's stage at a time.
func (c *Section) Stage(now time.Time) Stage {
	switch {
	case !c.Finale.Finished.IsZero():
		return Finished
	case c.Finale.Folder != "":
		return Playing
	case !c.Closed.IsZero() || c.Deadline.Passed(now):
		return Frozen
	}
	return Ladder
}

// ErrClosed is wrapped by the error for what comes after entries froze.
var ErrClosed = errors.New("entries are closed")

// Accepts says why a submission at that time is too late, if it is.
func (c *Section) Accepts(now time.Time) error {
	switch {
	case c.Deadline.Passed(now):
		return badinput.Errorf("%w: the deadline was %s", ErrClosed, c.Deadline)
	case !c.Closed.IsZero():
		return badinput.Errorf("%w since %s", ErrClosed, deadline.Time{At: c.Deadline.Local(c.Closed)})
	}
	return nil
}

const selectSections = `SELECT c.id, c.name, (SELECT count(*) FROM entrants WHERE section = c.id),
	coalesce(c.deadline, (SELECT value FROM settings WHERE key = '` + keyDeadline + `'), ''), c.closed,
	coalesce(f.id, 0), coalesce(f.seed, 0), coalesce(f.folder, ''), f.finished,
	(SELECT coalesce(group_concat(e.name, char(10) ORDER BY e.key), '') FROM excluded x JOIN entrants e ON e.id = x.entrant WHERE e.section = c.id)
	FROM sections c LEFT JOIN finales f ON f.id = c.finale `

func scanSection(rows *sql.Rows, c *Section) error {
	var due, excluded string
	err := rows.Scan(&c.ID, &c.Name, &c.Entrants, &due, millisTime{&c.Closed},
		&c.Finale.ID, &c.Finale.Seed, &c.Finale.Folder, millisTime{&c.Finale.Finished}, &excluded)
	if excluded != "" {
		c.Excluded = strings.Split(excluded, "\n")
	}
	if at, zone, _ := strings.Cut(due, " "); err == nil && due != "" {
		c.Deadline.Zone = zone
		c.Deadline.At, err = time.Parse(time.RFC3339, at)
	}
	return err
}

func encodeDeadline(t deadline.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.At.Format(time.RFC3339Nano) + " " + t.Zone
}

// Sections returns the sections that have entrants, by name, or else the main one.
func (s *Store) Sections() ([]Section, error) { return sections(s.reads) }

func sections(q querier) ([]Section, error) {
	return all(q, scanSection, selectSections+`WHERE c.id IN (SELECT section FROM entrants)
		OR c.key = ? AND NOT EXISTS (SELECT 1 FROM entrants) ORDER BY c.key`, MainSection)
}

// NameOrOnly returns name or, for "", the name of the only section.
func (s *Store) NameOrOnly(name string) (string, error) {
	sections, err := s.Sections()
	switch {
	case name != "" || err != nil:
		return name, err
	case len(sections) > 1:
		return "", badinput.Errorf("there are %d sections: say which section, %s", len(sections), choice(sections))
	}
	return sections[0].Name, nil
}

// CheckInUse fails if there are entrants, and none is in the section of that name.
func (s *Store) CheckInUse(name string) error {
	known, err := s.Sections()
	same := func(c Section) bool { return text.NameKey(c.Name) == text.NameKey(name) }
	if err != nil || known[0].Entrants == 0 || slices.ContainsFunc(known, same) {
		return err
	}
	return badinput.Errorf("nobody is in a section called %q: choose %s", text.Clip(name, 200), choice(known))
}

// Section returns the section of that name.
func (s *Store) Section(name string) (Section, error) { return sectionCalled(s.reads, name) }

func sectionCalled(q querier, name string) (Section, error) {
	c, err := one(q, scanSection, selectSections+`WHERE c.key = ?`, text.NameKey(name))
	if !errors.Is(err, ErrNotFound) {
		return c, err
	}
	known, err := sections(q)
	if err != nil {
		return c, err
	}
	return c, NotFound("there is no section called %q: choose %s", text.Clip(name, 200), choice(known))
}

func choice(sections []Section) string {
	var names []string
	for _, c := range sections {
		names = append(names, fmt.Sprintf("%q", c.Name))
	}
	return text.List(names, "or")
}

func ensureSection(tx querier, name string) (Section, error) {
	if err := bot.CheckName(name); err != nil {
		return Section{}, badinput.Errorf("its section: %w", err)
	}
	if err := exec(tx, `INSERT OR IGNORE INTO sections (name, key) VALUES (?, ?)`, name, text.NameKey(name)); err != nil {
		return Section{}, err
	}
	return sectionCalled(tx, name)
}

// A Reschedule sets a deadline.
type Reschedule struct {
	// Section is "" for the arena's deadline, which holds for each section without its own.
	Section string
	// Deadline is as deadline.Parse takes it.
	Deadline string
	// Reopen takes entries again where they are frozen. A new finale follows.
	Reopen bool
	// Flag marks a deadline from the server's command line, which may be in the past. It is
	// skipped if the last start had the same time, so that a restart does not undo an extension.
	Flag bool
	// Review, if set, is shown the change before it is stored. Its error stops it.
	Review func([]deadline.Move) error
}

// SetDeadline changes a deadline.
func (s *Store) SetDeadline(r Reschedule, now time.Time) error {
	due, err := deadline.Parse(r.Deadline, now)
	if err != nil {
		return badinput.Mark(err)
	}
	return s.writeAndRefresh(func(tx querier) error {
		if key := keyFlag + text.NameKey(r.Section); r.Flag {
			last, err := setting(tx, key)
			if before, invalid := deadline.Parse(last, now); err != nil || invalid == nil && before.At.Equal(due.At) {
				return err
			}
			if err := setSetting(tx, key, r.Deadline); err != nil {
				return err
			}
		}
		if due.Passed(now) && !r.Flag {
			return badinput.Errorf("the deadline %s has passed already, and would freeze entries at once: give a later one", due)
		}
		affected, err := reschedule(tx, r.Section, due)
		if err == nil && r.Section == "" && !r.Flag {
			err = checkFollowed(tx, affected)
		}
		for i := 0; i < len(affected) && err == nil; i++ {
			if due.Passed(now) {
				err = checkNoneLate(tx, &affected[i], due)
			} else {
				err = reopen(tx, &affected[i], r.Reopen, now)
			}
		}
		if err != nil || r.Review == nil {
			return err
		}
		var moves []deadline.Move
		for _, c := range affected {
			if c.Entrants > 0 || len(affected) == 1 {
				moves = append(moves, deadline.Move{Section: c.Name, From: c.Deadline, To: due})
			}
		}
		return r.Review(moves)
	})
}

// checkFollowed refuses an arena-wide deadline that no section follows. The
// organiser would otherwise believe that it had taken effect.
func checkFollowed(tx querier, followers []Section) error {
	known, err := sections(tx)
	if err != nil || slices.ContainsFunc(known, func(c Section) bool {
		return slices.ContainsFunc(followers, func(f Section) bool { return f.ID == c.ID })
	}) {
		return err
	}
	return badinput.Errorf("every section has a deadline of its own, so nothing would change: say which section, %s", choice(known))
}

// checkNoneLate keeps a deadline in the past from making acknowledged uploads late.
func checkNoneLate(tx querier, c *Section, due deadline.Time) error {
	late, err := one(tx, scanInt, `SELECT count(*) FROM submissions s JOIN entrants e ON e.id = s.entrant
		WHERE e.section = ? AND s.received >= ?`, c.ID, due.At.UnixMilli())
	if late > 0 {
		return badinput.Errorf("the deadline %s has passed already, and section %q has taken %s since: give a later one", due, c.Name, text.Count(int(late), "submission"))
	}
	return err
}

// reopen needs the organiser's consent, unless the section is open or closed with nobody in it.
func reopen(tx querier, c *Section, consent bool, now time.Time) error {
	empty := c.Entrants == 0 || c.Stage(now) == Finished && c.Finale.Folder == ""
	if c.Stage(now) != Ladder && !empty && !consent {
		return badinput.Errorf("%w in section %q: to take entries again and play a new finale, reopen it: on the organiser's page, by gavel entrant deadline with --reopen, or with reopen in the API", ErrClosed, c.Name)
	}
	return exec(tx, `UPDATE sections SET closed = NULL, finale = NULL WHERE id = ?`, c.ID)
}

// reschedule stores a deadline, and returns the sections that it holds for, as they were.
func reschedule(tx querier, section string, due deadline.Time) ([]Section, error) {
	if section == "" {
		affected, err := all(tx, scanSection, selectSections+`WHERE c.deadline IS NULL`)
		return affected, errors.Join(err, setSetting(tx, keyDeadline, encodeDeadline(due)))
	}
	c, err := sectionCalled(tx, section)
	if err != nil {
		return nil, err
	}
	return []Section{c}, exec(tx, `UPDATE sections SET deadline = ? WHERE id = ?`, encodeDeadline(due), c.ID)
}

// Freeze closes a section's entries, unless they are closed. With ifDue, it
// does so only if the deadline has passed.
func (s *Store) Freeze(name string, now time.Time, ifDue bool) error {
	return s.write(func(tx querier) error {
		c, err := sectionCalled(tx, name)
		if err != nil || ifDue && !c.Deadline.Passed(now) {
			return err
		}
		return exec(tx, `UPDATE sections SET closed = ? WHERE id = ? AND closed IS NULL`, now.UnixMilli(), c.ID)
	})
}

// BeginFinale gives a section its finale, if it is frozen, has none, and has
// no submission waiting. seed gives the finale's seed from its id.
func (s *Store) BeginFinale(section int64, seed func(finale int64) int64) error {
	return s.write(func(tx querier) error {
		ids, err := all(tx, scanInt, `INSERT INTO finales (section, seed)
			SELECT id, 0 FROM sections c WHERE id = ? AND closed IS NOT NULL AND finale IS NULL AND NOT EXISTS (
				SELECT 1 FROM submissions s JOIN entrants e ON e.id = s.entrant
				WHERE e.section = c.id AND e.token IS NOT NULL AND s.status = 'waiting')
			RETURNING id`, section)
		if len(ids) == 0 {
			return err
		}
		return errors.Join(
			exec(tx, `UPDATE finales SET seed = ? WHERE id = ?`, seed(ids[0]), ids[0]),
			exec(tx, `UPDATE sections SET finale = ? WHERE id = ?`, ids[0], section))
	})
}

// FinalePath returns where a finale's folder is.
func (s *Store) FinalePath(folder string) string { return filepath.Join(s.Dir, finalesDir, folder) }

// FinaleFolder returns the folder of a finale that has been made, by its id.
func (s *Store) FinaleFolder(id int64) (string, error) {
	return one(s.reads, scanText, `SELECT folder FROM finales WHERE id = ? AND folder != ''`, id)
}

// FinaleSection returns the section that a finale belongs to. If the section has
// been reopened since, its Finale is no longer this one.
func (s *Store) FinaleSection(id int64) (Section, error) {
	return one(s.reads, scanSection, selectSections+`WHERE c.id = (SELECT section FROM finales WHERE id = ?)`, id)
}

// LadderSection returns the section that a ladder game belongs to.
func (s *Store) LadderSection(game int64) (Section, error) {
	return one(s.reads, scanSection, selectSections+`WHERE c.id = (SELECT section FROM ladder_games WHERE id = ?)`, game)
}

// SetFinaleFolder records that a finale's contest has been made.
func (s *Store) SetFinaleFolder(id int64, folder string) error {
	return exec(s.db, `UPDATE finales SET folder = ? WHERE id = ?`, folder, id)
}

// FinishFinale records that a finale's last game has been played.
func (s *Store) FinishFinale(id int64, now time.Time) error {
	return exec(s.db, `UPDATE finales SET finished = ? WHERE id = ?`, now.UnixMilli(), id)
}
