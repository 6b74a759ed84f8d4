package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/classlist"
	"github.com/gavel-judge/gavel/judge/bot"
)

// BundledSuffix ends the name that a bundled bot plays under, and no entrant's.
const BundledSuffix = " (bundled)"

// maxSection is the most entrants that a contest takes.
const maxSection = 1000

// An Entrant is a person or team that may submit. Its name never changes.
type Entrant struct {
	ID int64
	classlist.Row
	SectionID int64
	Revoked   bool
	// Excluded is the organiser's reason, while it is out of the results.
	Excluded string
}

const selectEntrants = `SELECT e.id, e.name, e.email, e.number, c.name, c.id, e.token IS NULL,
	coalesce((SELECT reason FROM excluded WHERE entrant = e.id), '')
	FROM entrants e JOIN sections c ON c.id = e.section `

func scanEntrant(rows *sql.Rows, e *Entrant) error {
	return rows.Scan(&e.ID, &e.Name, &e.Email, &e.Number, &e.Section, &e.SectionID, &e.Revoked, &e.Excluded)
}

// Entrants returns everyone, by section and name.
func (s *Store) Entrants() ([]Entrant, error) {
	return all(s.reads, scanEntrant, selectEntrants+`ORDER BY c.key, e.key`)
}

// Entrant returns the one of that name.
func (s *Store) Entrant(name string) (Entrant, error) { return entrantCalled(s.reads, name) }

func entrantCalled(q querier, name string) (Entrant, error) {
	e, err := one(q, scanEntrant, selectEntrants+`WHERE e.key = ?`, text.NameKey(name))
	if errors.Is(err, ErrNotFound) {
		err = NotFound("there is no entrant called %q: gavel entrant list shows them", name)
	}
	return e, err
}

// An Admission is what became of one row of a class list.
type Admission struct {
	classlist.Row
	// Token is "" for someone who was an entrant already.
	Token string
	// MovedFrom names the section that such an entrant has left, if any.
	MovedFrom string
}

// Admit adds the rows that are new, and updates the others: all of them, or
// none. It adds none if show fails, since the tokens cannot be shown a second time.
func (s *Store) Admit(rows []classlist.Row, show func([]Admission) error) error {
	return s.write(func(tx querier) error {
		admissions := make([]Admission, len(rows))
		for i, row := range rows {
			var err error
			if admissions[i], err = admit(tx, row); err != nil {
				return fmt.Errorf("entrant %q: %w", row.Name, err)
			}
		}
		return show(admissions)
	})
}

func admit(tx querier, row classlist.Row) (Admission, error) {
	if err := bot.CheckName(row.Name); err != nil {
		return Admission{}, badinput.Mark(err)
	}
	if strings.HasSuffix(text.NameKey(row.Name), BundledSuffix) {
		return Admission{}, badinput.Errorf("a name that ends in%s is for the bundled bots: choose another", BundledSuffix)
	}
	old, err := entrantCalled(tx, row.Name)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Admission{}, err
	}
	section, err := ensureSection(tx, cmp.Or(row.Section, old.Section, MainSection))
	if err != nil {
		return Admission{}, err
	}
	if section.Entrants >= maxSection && section.ID != old.SectionID {
		return Admission{}, badinput.Errorf("section %q is at the limit of %d entrants: use more sections", section.Name, maxSection)
	}
	a := Admission{Row: row}
	a.Section = section.Name
	if old.ID == 0 {
		a.Token = newToken()
		return a, exec(tx, `INSERT INTO entrants (name, key, section, email, number, token) VALUES (?, ?, ?, ?, ?, ?)`,
			a.Name, text.NameKey(a.Name), section.ID, a.Email, a.Number, hash(a.Token))
	}
	if old.Number != "" && row.Number != "" && old.Number != row.Number {
		return a, badinput.Errorf("an entrant of that name has the id %q, and this one %q: give the newcomer another name", old.Number, row.Number)
	}
	a.Name, a.Email, a.Number = old.Name, cmp.Or(row.Email, old.Email), cmp.Or(row.Number, old.Number)
	if section.ID != old.SectionID {
		from, err := sectionCalled(tx, old.Section)
		if err != nil {
			return a, err
		}
		if !from.Closed.IsZero() || !section.Closed.IsZero() {
			return a, badinput.Errorf("it cannot move from section %q to %q, since entries in one of them are frozen", from.Name, section.Name)
		}
		a.MovedFrom = from.Name
	}
	return a, exec(tx, `UPDATE entrants SET section = ?, email = ?, number = ? WHERE id = ?`, section.ID, a.Email, a.Number, old.ID)
}

// Revoke ends an entrant's token and sessions, and takes its entry out of the
// ladder and of any finale that has not begun.
func (s *Store) Revoke(name string) error {
	e, err := entrantCalled(s.reads, name)
	if err != nil {
		return err
	}
	return exec(s.db, `UPDATE entrants SET token = NULL WHERE id = ?`, e.ID)
}

// NewToken replaces an entrant's token, unless show fails. It undoes Revoke.
func (s *Store) NewToken(name string, show func(token string) error) error {
	e, err := entrantCalled(s.reads, name)
	if err != nil {
		return err
	}
	token := newToken()
	if err := show(token); err != nil {
		return err
	}
	return exec(s.db, `UPDATE entrants SET token = ? WHERE id = ?`, hash(token), e.ID)
}
