package classlist

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel-judge/gavel/internal/text"
)

// maxTitleRows is how far down the headings may be.
const maxTitleRows = 20

// A field is what a column holds.
type field int

const (
	name field = iota
	given
	family
	section
	email
	number
	login
)

// spellings holds each field's headings, as letters returns them, the best first.
var spellings = [...]string{
	name:    "name entrant entrantname teamname fullname studentname displayname student team participant names",
	given:   "firstname givenname forename first givennames forenames",
	family:  "lastname surname familyname last",
	section: "section sectionname sectionnumber sections",
	email:   "email emailaddress mail studentemail",
	number:  "studentid idnumber studentnumber sisuserid id userid",
	login:   "username login sisloginid",
}

// A table is a file split into cells, with its columns identified.
type table struct {
	separator rune
	// headings is nil for a plain list of names.
	headings []string
	columns  map[field]int
	body     []record
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// findTable takes the separator and the row that give the most known headings.
func findTable(content string) (*table, error) {
	var best *table
	var damage error
	for _, separator := range ",;\t|" {
		records, err := split(content, separator)
		for at, r := range records[:min(len(records), maxTitleRows)] {
			columns := identify(r.cells)
			if columns != nil && (best == nil || len(columns) > len(best.columns)) {
				best, damage = &table{separator, r.cells, columns, records[at+1:]}, err
			}
		}
	}
	if best == nil {
		return plainList(content)
	}
	for _, at := range best.columns {
		same := func(other string) bool { return letters(other) == letters(best.headings[at]) }
		if slices.ContainsFunc(best.headings[at+1:], same) {
			return nil, fmt.Errorf("two columns are headed %q: rename one", best.headings[at])
		}
	}
	return best, damage
}

// identify returns the column of each field, or nil if none gives a name.
func identify(headings []string) map[field]int {
	plain := make([]string, len(headings))
	for i, heading := range headings {
		plain[i] = letters(heading)
	}
	columns := map[field]int{}
	for f, list := range spellings {
		for spelling := range strings.FieldsSeq(list) {
			if at := slices.Index(plain, spelling); at >= 0 {
				columns[field(f)] = at
				break
			}
		}
	}
	has := func(f field) bool { _, ok := columns[f]; return ok }
	switch {
	case has(name) && has(given) != has(family) && plain[columns[name]] == "name":
		// Next to a "Surname" column, "Name" means the first name.
		half := given
		if has(given) {
			half = family
		}
		columns[half] = columns[name]
		delete(columns, name)
	case has(given) && has(family) && has(name) && plain[columns[name]] == "team":
		delete(columns, name)
	case has(name):
		delete(columns, given)
		delete(columns, family)
	case has(given) || has(family):
	case has(login):
		columns[name] = columns[login]
	default:
		return nil
	}
	delete(columns, login)
	return columns
}

// plainList reads one name a line. With more cells it would have to guess.
func plainList(content string) (*table, error) {
	var t *table
	for _, separator := range "\t;," {
		records, err := split(content, separator)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(records, func(r record) bool { return len(r.cells) > 1 }) {
			return nil, errors.New(`no column is headed "name" (or "first name" and "last name"): add a row of headings, such as name,section`)
		}
		t = &table{separator: separator, columns: map[field]int{name: 0}, body: records}
	}
	return t, nil
}

func (t *table) notices() []string {
	if t.headings == nil {
		return []string{`no column is headed "name", so every line was read as a name`}
	}
	used := map[int]bool{}
	for _, at := range t.columns {
		used[at] = true
	}
	var ignored []string
	for at, heading := range t.headings {
		if !used[at] && heading != "" {
			ignored = append(ignored, fmt.Sprintf("%q", text.Clip(heading, 40)))
		}
	}
	if len(ignored) == 0 {
		return nil
	}
	return []string{"these columns were ignored: " + text.Clip(text.List(ignored, "and"), 400)}
}
