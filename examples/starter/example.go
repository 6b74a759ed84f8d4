package starter

import (
	"strings"

	"github.com/gavel-judge/gavel/examples/games"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

// An Example is one of the complete games in examples/games.
type Example struct {
	Name string
	// Needs is the program that builds or runs its referee and its baselines.
	Needs string
	// Prepare is the command to run once in its folder before it can be played, or "".
	Prepare string
}

// Examples returns the example games.
func Examples() []Example {
	return []Example{
		{"connect4", "python3", ""},
		{"liarsdice", "python3", ""},
		{"goldrush", "go", ""},
		{"chess", "go", "go mod vendor"},
	}
}

// FindExample returns the example game of that name.
func FindExample(name string) (Example, error) {
	var names []string
	for _, e := range Examples() {
		if strings.EqualFold(e.Name, name) {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return Example{}, badinput.Errorf("there is no example game called %q: choose %s", name, text.List(names, "or"))
}

// Write writes the game into dir, as Kit.Write does.
func (e Example) Write(dir string) ([]string, error) {
	files, err := gameFiles(games.Sources(), e.Name)
	if err != nil {
		return nil, err
	}
	return writeAll(dir, files)
}
