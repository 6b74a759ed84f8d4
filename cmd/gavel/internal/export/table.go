package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/text"
)

// mostNamed is how many columns may follow the fixed ones.
const mostNamed = 500

// A column looks the same in every row, since readers guess its type, and
// whether the file has quotes, from the first rows alone.
type column struct {
	// title is the name in the output. It is unique even if case is ignored.
	name, title string
	kind        kind
	quoted      bool
	// key is the text before its value in a JSON object.
	key []byte
}

func (c *column) learn(value cell) {
	c.kind = widen(c.kind, value.kind)
	c.quoted = c.quoted || needsQuotes(value.text)
}

// A table sees the rows twice: first to learn its columns, and then to write them.
type table struct {
	columns []*column
	named   map[string]*column
	// titles holds those of the named columns, in lower case.
	titles map[string]bool
	// overflow is set if there were more than mostNamed.
	overflow bool
	cells    []cell
}

func newTable(fixed []string) *table {
	t := &table{named: map[string]*column{}, titles: map[string]bool{}}
	for _, name := range fixed {
		t.columns = append(t.columns, &column{name: name, title: name})
	}
	return t
}

func (t *table) learn(r row) {
	for i, value := range r.fixed {
		t.columns[i].learn(value)
	}
	var unknown []string
	for name, value := range r.named {
		if c := t.named[name]; c != nil {
			c.learn(value)
		} else {
			unknown = append(unknown, name)
		}
	}
	slices.Sort(unknown)
	for _, name := range unknown {
		if t.overflow = len(t.named) == mostNamed; !t.overflow {
			t.named[name] = &column{name: name, title: t.newTitle(name)}
			t.named[name].learn(r.named[name])
		}
	}
}

// newTitle numbers a name that SQL would take for an earlier one.
func (t *table) newTitle(name string) string {
	title := name
	for n := 2; t.titles[strings.ToLower(text.Line(title))]; n++ {
		title = fmt.Sprintf("%s_%d", name, n)
	}
	t.titles[strings.ToLower(text.Line(title))] = true
	return title
}

func (t *table) settle(notice func(string)) {
	if t.overflow {
		notice(fmt.Sprintf("warning: the maps, rules and stats have more than the limit of %d names, so the later ones are left out", mostNamed))
	}
	t.columns = append(t.columns, slices.SortedFunc(maps.Values(t.named), func(a, b *column) int { return cmp.Compare(a.name, b.name) })...)
	for _, c := range t.columns {
		c.key = append(appendString(nil, c.title), ':')
	}
}

// arrange returns a cell for each column. The next call overwrites them.
func (t *table) arrange(r row) []cell {
	t.cells = append(t.cells[:0], r.fixed...)
	for _, c := range t.columns[len(r.fixed):] {
		t.cells = append(t.cells, r.named[c.name])
	}
	return t.cells
}

func (t *table) csvHeader() (line []byte) {
	for _, c := range t.columns {
		line = append(appendField(line, c.title, needsQuotes(c.title)), ',')
	}
	return append(line[:len(line)-1], '\n')
}

func (t *table) appendCSV(line []byte, cells []cell) []byte {
	for i, c := range t.columns {
		if c.kind == textual {
			line = appendField(line, cells[i].text, c.quoted)
		} else if cells[i].kind != missing {
			line = cells[i].appendBare(line, c.kind)
		}
		line = append(line, ',')
	}
	return append(line[:len(line)-1], '\n')
}

// appendJSON gives every row every key, so that the first has all the columns.
func (t *table) appendJSON(line []byte, cells []cell) []byte {
	line = append(line, '{')
	for i, c := range t.columns {
		switch line = append(line, c.key...); {
		case cells[i].kind == missing:
			line = append(line, "null"...)
		case c.kind == textual:
			line = appendString(line, cells[i].text)
		default:
			line = cells[i].appendBare(line, c.kind)
		}
		line = append(line, ',')
	}
	return append(line[:len(line)-1], "}\n"...)
}

// needsQuotes counts ' too, which a reader could otherwise take for the quote.
func needsQuotes(s string) bool { return strings.ContainsAny(s, `,"'`) }

// appendField is in place of encoding/csv, which cannot quote a whole column.
func appendField(dst []byte, s string, quoted bool) []byte {
	if s = text.Cell(s); !quoted {
		return append(dst, s...)
	}
	return append(append(append(dst, '"'), strings.ReplaceAll(s, `"`, `""`)...), '"')
}

func appendString(dst []byte, s string) []byte {
	quoted, _ := json.MarshalWithOption(s, json.DisableHTMLEscape()) // A string always encodes.
	return append(dst, quoted...)
}
