// Package tomlfile reads the TOML that people write, and says on which line a
// mistake is.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/pelletier/go-toml/v2"

	"github.com/gavel-judge/gavel/internal/text"
)

// MostProblems is how many mistakes in one file are worth listing.
const MostProblems = 20

// A Document is a file that has been parsed.
type Document struct {
	// Root is untyped, since some keys and their types are known only at run time.
	Root map[string]any

	lines []string
}

// Parse reads what text.ReadFile returned.
func Parse(data []byte) (*Document, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it contains NUL bytes, as UTF-16 without a byte-order mark does: save it as UTF-8")
	}
	// TOML allows neither a lone CR, nor the byte-order mark that joining two files leaves in the middle.
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\n"+text.BOM, "\n").Replace(string(data))
	d := &Document{lines: strings.Split(source, "\n")}
	if err := toml.Unmarshal([]byte(source), &d.Root); err != nil {
		return nil, explain(err, d.lines)
	}
	return d, nil
}

func explain(err error, lines []string) error {
	message := text.Clip(strings.TrimPrefix(err.Error(), "toml: "), 200)
	var syntax *toml.DecodeError
	if !errors.As(err, &syntax) {
		return errors.New(message)
	}
	row, _ := syntax.Position()
	line := lines[min(max(row, 1), len(lines))-1]
	_, value, hasValue := strings.Cut(line, "=")
	switch value = strings.TrimSpace(value); {
	case strings.ContainsAny(line, "“”‘’"):
		message = `it has curly quotes: type straight ones, "like this"`
	case strings.Contains(line, "\u00a0"):
		message = "it has a no-break space: type an ordinary one"
	case strings.Contains(line, `\`):
		message += "; write a path with / between its folders"
	case hasValue && value != "" && !strings.ContainsAny(value, `"'[{`) && !strings.Contains(message, "already"):
		message += `; text needs quotes, as in time = "20m", and true and false are in lower case`
	}
	return fmt.Errorf("line %d: %s", row, message)
}

// Line returns the line on which a key stands, or 0 if it is not written
// plainly. A key within a table comes after the table's name.
func (d *Document) Line(path ...string) int {
	line := 0
	for _, key := range path {
		at := slices.IndexFunc(d.lines[line:], func(line string) bool {
			rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t[\""), key)
			return ok && strings.IndexAny(rest, " \t=].\"") == 0
		})
		line += at + 1
	}
	return line
}

// At adds to err the line on which a key stands.
func (d *Document) At(err error, path ...string) error {
	if line := d.Line(path...); line > 0 {
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// Typed returns a value as it would be typed on a command line: text as it is,
// and the rest as JSON. It reports false for a date, a time, inf and nan.
func Typed(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case time.Time, toml.LocalDate, toml.LocalTime, toml.LocalDateTime:
		return "", false
	}
	typed, err := json.MarshalWithOption(value, json.DisableHTMLEscape())
	return string(typed), err == nil
}
