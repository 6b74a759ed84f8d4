// Package contestfile reads a contest's TOML file. Its settings are the
// command's flags under the same names, so it knows none of them itself.
package contestfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/internal/tomlfile"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 1 << 20

// A Type is what a setting takes.
type Type int

// The types. Text also takes a number, or a list that it joins with commas.
const (
	Text Type = iota
	Whole
	Switch
)

// A File is what a contest's file says.
type File struct {
	Entrants []Entrant
	// Field is the folder that holds the entrants, if there is no list.
	Field string
	Maps  []string
	// Settings holds values as they would be typed, by the flag's name.
	Settings map[string]string
	// Set holds the game's options as they would be typed after --set.
	Set map[string]string
}

// An Entrant is a BOT argument or, with a Name, a spec.
type Entrant struct{ Name, Bot string }

// Read reads a file whose settings are the known flags. Its error names the
// file, and lists every key that is wrong.
func Read(path string, known map[string]Type) (*File, error) {
	data, err := text.ReadFile(path, MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f, problems := parse(data, known)
	for i, problem := range problems {
		problems[i] = fmt.Errorf("%s: %w", path, problem)
	}
	return f, errors.Join(problems...)
}

func parse(data []byte, known map[string]Type) (*File, []error) {
	doc, err := tomlfile.Parse(data)
	if err != nil {
		return nil, []error{err}
	}
	f := &File{Settings: map[string]string{}}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(doc.Root)) {
		if err := f.set(key, doc.Root[key], known); err != nil && len(problems) < tomlfile.MostProblems {
			problems = append(problems, doc.At(err, key))
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return f, nil
}

func (f *File) set(key string, value any, known map[string]Type) (err error) {
	flag := strings.ReplaceAll(key, "_", "-")
	kind, isKnown := known[flag]
	_, isRepeated := f.Settings[flag]
	switch {
	case key == "entrants":
		return f.setEntrants(value)
	case key == "set":
		return f.setOptions(value)
	case key == "maps":
		if f.Maps = texts(value); len(f.Maps) == 0 {
			return errors.New(`maps takes a list of maps in quotes, as in maps = ["grid", "city.json"]`)
		}
		return nil
	case !isKnown:
		return unknown(key, known)
	case isRepeated:
		return fmt.Errorf("%s is given twice, once with - and once with _", key)
	}
	typed, ok := asTyped(value, kind)
	if !ok {
		return fmt.Errorf("%s takes %s", key, [...]string{Text: "text in quotes", Whole: "a whole number, without quotes", Switch: "true or false, without quotes"}[kind])
	}
	f.Settings[flag] = typed
	return nil
}

func (f *File) setOptions(value any) error {
	table, ok := value.(map[string]any)
	if !ok {
		return errors.New("set is a table of the game's options: write [set], and under it lines such as width = 8")
	}
	f.Set = map[string]string{}
	for name, value := range table {
		if f.Set[name], ok = tomlfile.Typed(value); !ok {
			return fmt.Errorf("the option %s must be a number, true, false, text or a list", text.Clip(name, 60))
		}
	}
	return nil
}

func asTyped(value any, kind Type) (string, bool) {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value), kind == Switch
	case int64:
		return strconv.FormatInt(value, 10), kind != Switch
	}
	list := texts(value)
	return strings.Join(list, ","), kind == Text && list != nil
}

// texts returns a string, or a list of strings, as a list; and otherwise nil.
func texts(value any) []string {
	elements, isList := value.([]any)
	if !isList {
		elements = []any{value}
	}
	list := []string{}
	for _, element := range elements {
		s, ok := element.(string)
		if !ok {
			return nil
		}
		list = append(list, s)
	}
	return list
}

func unknown(key string, known map[string]Type) error {
	keys := []string{"entrants", "maps", "set"}
	for _, flag := range slices.Sorted(maps.Keys(known)) {
		keys = append(keys, strings.ReplaceAll(flag, "-", "_"))
	}
	return fmt.Errorf("there is no key called %q: the keys are %s", text.Clip(key, 60), text.List(keys, "and"))
}

func (f *File) setEntrants(value any) error {
	const forms = `entrants takes a folder in quotes, a list such as ["red=./red", "greedy"], or [[entrants]] tables with name and bot`
	if folder, ok := value.(string); ok && folder != "" {
		f.Field = folder
		return nil
	}
	elements, ok := value.([]any)
	if !ok {
		return errors.New(forms)
	}
	for i, element := range elements {
		switch element := element.(type) {
		case string:
			f.Entrants = append(f.Entrants, Entrant{Bot: element})
		case map[string]any:
			e, err := entrantIn(element)
			if err != nil {
				return fmt.Errorf("entrant %d: %w", i+1, err)
			}
			f.Entrants = append(f.Entrants, e)
		default:
			return errors.New(forms)
		}
	}
	return nil
}

func entrantIn(table map[string]any) (e Entrant, err error) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, isText := table[key].(string)
		switch {
		case key != "name" && key != "bot":
			return e, fmt.Errorf("there is no key called %q: an entrant has name and bot, and settings go above the first [[entrants]]", text.Clip(key, 60))
		case !isText:
			return e, fmt.Errorf("%s takes text in quotes", key)
		case key == "name":
			e.Name = value
		default:
			e.Bot = value
		}
	}
	if e.Bot == "" {
		return e, errors.New("it has no bot")
	}
	return e, nil
}
