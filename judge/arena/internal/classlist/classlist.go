// Package classlist reads a list of entrants from CSV, as spreadsheets and
// course systems save it.
package classlist

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
)

// The limits on a list.
const (
	MaxBytes = 8 << 20
	maxRows  = 10_000
)

// maxProblems is how many bad rows an error lists.
const maxProblems = 10

// A Row is one entrant. Only Name is needed.
type Row struct{ Name, Section, Email, Number string }

// A List is a class list as read.
type List struct {
	Rows []Row
	// Notices are sentences about what was assumed or left out.
	Notices []string
}

// A record is a row of the file that is not blank.
type record struct {
	line  int
	cells []string
}

// Parse reads a list that text.Decode has been applied to.
func Parse(data []byte) (*List, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("it is a workbook: save it as CSV")
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not text: save it as CSV in UTF-8")
	}
	list := &List{}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(string(data))
	table, err := findTable(content)
	if err != nil {
		return nil, err
	}
	list.Notices = append(list.Notices, table.notices()...)
	if err := list.fill(table); err != nil {
		return nil, err
	}
	return list, nil
}

// split returns the records before the first that is damaged, and what is wrong with that one.
func split(content string, separator rune) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(content))
	// Trimming would take a tab that ends an empty cell for a space.
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		line, _ := reader.FieldPos(0)
		for i, cell := range cells {
			// An unclosed quote takes in the rows after it, which would be lost silently.
			if strings.Contains(cell, "\n") && hasOpenQuote(content[start:reader.InputOffset()], cell) {
				return records, fmt.Errorf("line %d has a quotation mark that is not closed", line)
			}
			cells[i] = unwrap(cell)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			records = append(records, record{line, cells})
		}
		if len(records) > maxRows+maxTitleRows {
			return records, errTooLong()
		}
	}
}

// hasOpenQuote reports whether a cell of several lines was not properly quoted.
func hasOpenQuote(record, cell string) bool {
	return !strings.Contains(record, `"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)
}

// unwrap undoes the two ways in which a spreadsheet is told that a cell is text.
func unwrap(cell string) string {
	cell = strings.Trim(cell, " \t\n")
	if inner, ok := strings.CutPrefix(cell, `="`); ok {
		cell = strings.TrimSuffix(inner, `"`)
	} else if len(cell) > 1 && cell[0] == '\'' && strings.ContainsAny(cell[1:2], "=+-@0123456789") {
		cell = cell[1:]
	}
	return text.Tidy(cell)
}

func errTooLong() error {
	return fmt.Errorf("it has more rows than the limit of %s: split it", text.Number(maxRows))
}

func (l *List) fill(t *table) error {
	var problems []error
	first := map[string]int{} // by Key, a position in Rows
	var lines []int
	for _, r := range t.body {
		row, skip, err := t.row(r)
		at, seen := first[text.NameKey(row.Name)]
		switch {
		case skip != "":
			l.Notices = append(l.Notices, fmt.Sprintf("line %d was left out: %s", r.line, skip))
		case err != nil:
			problems = append(problems, fmt.Errorf("line %d: %w", r.line, err))
		case !seen:
			first[text.NameKey(row.Name)] = len(l.Rows)
			l.Rows, lines = append(l.Rows, row), append(lines, r.line)
		case row == l.Rows[at]:
			l.Notices = append(l.Notices, fmt.Sprintf("line %d was left out: it repeats line %d", r.line, lines[at]))
		default:
			problems = append(problems, fmt.Errorf("line %d: the name %q is on line %d too: make the two differ", r.line, row.Name, lines[at]))
		}
	}
	switch more := len(problems) - maxProblems; {
	case more > 0:
		return errors.Join(append(problems[:maxProblems], fmt.Errorf("and %s more", text.Count(more, "line")))...)
	case len(problems) > 0:
		return errors.Join(problems...)
	case len(l.Rows) == 0:
		return errors.New("it lists nobody")
	case len(l.Rows) > maxRows:
		return errTooLong()
	}
	return nil
}

// row reads a record as an entrant, or says why it is skipped.
func (t *table) row(r record) (row Row, skip string, err error) {
	cell := func(f field) string {
		if at, ok := t.columns[f]; ok && at < len(r.cells) {
			return r.cells[at]
		}
		return ""
	}
	row = Row{Name: cell(name), Section: cell(section), Email: cell(email), Number: cell(number)}
	row.Name = cmp.Or(row.Name, text.Tidy(cell(given)+" "+cell(family)))
	switch {
	case slices.Equal(r.cells, t.headings):
		return row, "it repeats the headings", nil
	case len(r.cells) == 1 && (strings.HasPrefix(r.cells[0], "# ") || strings.HasPrefix(r.cells[0], "```")):
		return row, "it is a comment", nil
	case row.Email == "" && row.Number == "" && row.Section == "" && isSummary(r.cells):
		return row, fmt.Sprintf("%q is not a name", text.Clip(r.cells[0], 40)), nil
	case len(r.cells) > len(t.headings) && t.headings != nil:
		return row, "", fmt.Errorf("it has %d cells under %s: put a name that holds %q in quotation marks",
			len(r.cells), text.Count(len(t.headings), "heading"), t.separator)
	}
	if err := bot.CheckName(row.Name); err != nil {
		return row, "", err
	}
	if err := bot.CheckName(row.Section); err != nil && row.Section != "" {
		return row, "", fmt.Errorf("its section: %w", err)
	}
	return row, "", nil
}

// isSummary spots the rows that a gradebook or a report adds to the people.
func isSummary(cells []string) bool {
	label, _, _ := strings.Cut(cells[slices.IndexFunc(cells, func(c string) bool { return c != "" })], ":")
	return slices.Contains([]string{"pointspossible", "total", "totals", "grandtotal", "count", "manualposting"}, letters(label))
}
