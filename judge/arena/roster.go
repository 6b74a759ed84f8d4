package arena

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/classlist"
	"github.com/gavel-judge/gavel/judge/arena/internal/deadline"
	"github.com/gavel-judge/gavel/judge/arena/internal/results"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

// An Entrant is one entrant, and how it has done, as the API has it.
type Entrant = api.Entrant

// A Roster changes an arena's entrants and deadlines, whether or not it is
// being served. A token is stored only as a hash, so a method that makes one
// writes it out first, and changes nothing if it cannot.
type Roster struct{ store *store.Store }

// OpenRoster opens the arena in dir. With create, it makes one if there is none.
func OpenRoster(dir string, create bool) (*Roster, error) {
	open := store.Open
	if create {
		open = store.Create
	}
	s, err := open(dir)
	if err != nil {
		return nil, err
	}
	return &Roster{s}, nil
}

// Close closes the roster.
func (r *Roster) Close() error { return r.store.Close() }

func writeToken(out io.Writer) func(string) error {
	return func(token string) error {
		_, err := fmt.Fprintln(out, token)
		return err
	}
}

// CheckSection returns bad input if the arena has entrants but none in this section,
// which suggests a mistyped name. "" means the main section.
func (r *Roster) CheckSection(name string) error {
	return r.store.CheckInUse(cmp.Or(text.Tidy(name), store.MainSection))
}

// Add adds an entrant to a section, or to the main one for "", and writes its
// token as a line. It makes the section if need be.
func (r *Roster) Add(name, section string, out io.Writer) error {
	row := classlist.Row{Name: text.Tidy(name), Section: text.Tidy(section)}
	return r.store.Admit([]classlist.Row{row}, func(added []store.Admission) error {
		if added[0].Token == "" {
			return badinput.Errorf("there is an entrant called %q already: for a new token, run gavel entrant token %s", added[0].Name, text.Shell(added[0].Name))
		}
		return writeToken(out)(added[0].Token)
	})
}

// Import adds a class list, and writes the new entrants and their tokens as
// CSV. Those who were entrants already keep their tokens. Rows without a
// section go to the given one. The notices are for the user to see.
func (r *Roster) Import(path, section string, out io.Writer) (notices []string, err error) {
	var list *classlist.List
	data, err := text.ReadFile(path, classlist.MaxBytes)
	if err == nil {
		list, err = classlist.Parse(data)
	}
	if err != nil {
		return nil, badinput.Errorf("nobody was added from %s: %w", path, err)
	}
	for i := range list.Rows {
		list.Rows[i].Section = cmp.Or(list.Rows[i].Section, text.Tidy(section))
	}
	err = r.store.Admit(list.Rows, func(admissions []store.Admission) error {
		rows := [][]string{{"name", "section", "email", "id", "token"}}
		sizes := map[string]int{}
		for _, a := range admissions {
			sizes[a.Section]++
			if a.Token != "" {
				rows = append(rows, []string{a.Name, a.Section, a.Email, a.Number, a.Token})
			} else if a.MovedFrom != "" {
				list.Notices = append(list.Notices, fmt.Sprintf("%s has moved from section %s to %s", a.Name, a.MovedFrom, a.Section))
			}
		}
		// A misspelt section has a single entrant, so the sizes reveal it.
		for _, name := range slices.Sorted(maps.Keys(sizes)) {
			list.Notices = append(list.Notices, fmt.Sprintf("the list has %s in section %s", text.Count(sizes[name], "entrant"), name))
		}
		summary := "added " + text.Count(len(rows)-1, "entrant")
		if known := len(admissions) - (len(rows) - 1); known > 0 {
			summary += fmt.Sprintf("; the old tokens still work for the %s listed before", text.Number(known))
		}
		list.Notices = append(list.Notices, summary)
		return results.WriteCSV(out, rows)
	})
	if err != nil {
		return nil, fmt.Errorf("nobody was added from %s: %w", path, err)
	}
	return list.Notices, nil
}

// Entrants returns everyone, by section and name.
func (r *Roster) Entrants() ([]Entrant, error) { return results.New(r.store).Entrants() }

// Export writes Entrants as CSV.
func (r *Roster) Export(out io.Writer) error {
	entrants, err := r.Entrants()
	if err != nil {
		return err
	}
	return results.Export(out, entrants)
}

// Revoke ends an entrant's token, and takes its entry out of the ladder and of
// a finale that has not begun.
func (r *Roster) Revoke(name string) error { return r.store.Revoke(name) }

// NewToken replaces an entrant's token, and writes it as a line. It undoes Revoke.
func (r *Roster) NewToken(name string, out io.Writer) error {
	return r.store.NewToken(name, writeToken(out))
}

// NewOrganiserToken replaces the organiser's token, and writes it as a line.
func (r *Roster) NewOrganiserToken(out io.Writer) error {
	return r.store.NewOrganiserToken(writeToken(out))
}

// SetDeadline sets a section's deadline or, for "", that of all without their
// own. Where entries are frozen it needs reopen, and a new finale will follow.
func (r *Roster) SetDeadline(section, deadline string, reopen bool) error {
	_, err := r.MoveDeadline(section, deadline, reopen)
	return err
}

// MoveDeadline is SetDeadline, with a warning for each section that has lost time.
func (r *Roster) MoveDeadline(section, to string, reopen bool) (warnings []string, err error) {
	review := warnOfEarlier(func(warning string) { warnings = append(warnings, warning) })
	err = r.store.SetDeadline(store.Reschedule{Section: section, Deadline: to, Reopen: reopen, Review: review}, time.Now())
	return warnings, err
}

func warnOfEarlier(warn func(string)) func([]deadline.Move) error {
	return func(moves []deadline.Move) error {
		for _, m := range moves {
			if m.Earlier() {
				warn(m.Warning())
			}
		}
		return nil
	}
}

// Exclude takes an entrant out of the results, as if its games had not been
// played. The reason is kept, and only the entrant and the organiser see it.
func (r *Roster) Exclude(name, reason string) error { return r.store.Exclude(name, reason, time.Now()) }

// Include undoes Exclude.
func (r *Roster) Include(name string) error { return r.store.Include(name, time.Now()) }

// Freeze closes a section's entries now, so that its finale begins. If there
// is only one section, its name may be "".
func (r *Roster) Freeze(section string) error {
	section, err := r.store.NameOrOnly(section)
	if err != nil {
		return err
	}
	return r.store.Freeze(section, time.Now(), false)
}

// A Section is a group of entrants with its own deadline and finale.
type Section struct {
	Name     string
	Entrants int
	// Stage is open, frozen, finale or finished.
	Stage string
	// Deadline is in words, with its zone.
	Deadline string
	// Finale is its contest folder, once it has begun.
	Finale string
}

// Sections returns those that have entrants, by name, or else the main one.
func (r *Roster) Sections() ([]Section, error) {
	stored, err := r.store.Sections()
	sections := make([]Section, len(stored))
	for i, c := range stored {
		sections[i] = Section{Name: c.Name, Entrants: c.Entrants, Stage: string(c.Stage(time.Now())), Deadline: c.Deadline.String()}
		if c.Finale.Folder != "" {
			sections[i].Finale = r.store.FinalePath(c.Finale.Folder)
		}
	}
	return sections, err
}
