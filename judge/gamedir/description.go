package gamedir

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/internal/tomlfile"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/referee"
)

const (
	maxFileBytes = 1 << 20
	hourMS       = 3_600_000
)

// A description is what a game.toml says.
type description struct {
	path string
	doc  *tomlfile.Document

	name string
	// spec is the value of the key "referee".
	spec    string
	info    referee.Info
	maps    string
	cases   string
	options []option

	// These are for a referee that starts the bots. Its spec is split into the
	// program and the arguments that change from game to game.
	gameMS      int
	programSpec string
	arguments   []string
}

// readDescription lists every mistake in the file, each with its line.
func readDescription(path string) (*description, error) {
	data, err := text.ReadFile(path, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	d, problems := parseDescription(path, data)
	for i, problem := range problems {
		problems[i] = fmt.Errorf("%s: %w", path, problem)
	}
	return d, errors.Join(problems[:min(len(problems), tomlfile.MostProblems)]...)
}

func parseDescription(path string, data []byte) (d *description, problems []error) {
	d = &description{path: path, info: referee.Info{
		Seats: [2]int{2, 2}, Best: referee.High, Dialect: referee.JSON, Protocol: referee.Gavel, Repeatable: true,
	}}
	var err error
	if d.doc, err = tomlfile.Parse(data); err == nil {
		d.info.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	if err != nil {
		return nil, []error{err}
	}
	readers := d.readers()
	for _, key := range d.keysInOrder(d.doc.Root) {
		read, known := readers[key]
		if !known {
			err = fmt.Errorf("there is no key called %q: the keys are %s", text.Clip(key, 60), text.List(slices.Sorted(maps.Keys(readers)), "and"))
		} else if err = read(d.doc.Root[key]); errors.As(err, new(placed)) {
			problems = append(problems, err)
			continue
		} else if err != nil {
			err = fmt.Errorf("%s: %w", key, err)
		}
		if err != nil {
			problems = append(problems, d.doc.At(err, key))
		}
	}
	return d, append(problems, d.complete()...)
}

// A placed error already names its line in the file.
type placed struct{ error }

// readers has a function for each key, which takes the key's value.
func (d *description) readers() map[string]func(any) error {
	info, clock := &d.info, &d.info.Clock
	return map[string]func(any) error{
		"name":         d.readName,
		"referee":      quoted(&d.spec),
		"seats":        d.readSeats,
		"rules":        d.pathInto(&info.Rules),
		"maps":         d.pathInto(&d.maps),
		"cases":        oneOf(&d.cases, "files", "lines"),
		"best":         oneOf(&info.Best, referee.High, referee.Low),
		"hidden":       boolean(&info.Hidden),
		"dialect":      oneOf(&info.Dialect, referee.JSON, referee.Text),
		"protocol":     oneOf(&info.Protocol, referee.Gavel, referee.Brutaltester, referee.Command),
		"repeatable":   boolean(&info.Repeatable),
		"reuse_bots":   boolean(&info.ReuseBots),
		"turn_ms":      whole(&clock.TurnMS, 0, hourMS),
		"setup_ms":     whole(&clock.SetupMS, 1, hourMS),
		"bank_ms":      whole(&clock.BankMS, 0, 24*hourMS),
		"increment_ms": whole(&clock.IncrementMS, 0, hourMS),
		"game_ms":      whole(&d.gameMS, 1, 24*hourMS),
		"forfeit":      boolean(&clock.Forfeit),
		"options":      d.table("options", d.addOption),
		"bots":         d.table("bots", d.addBaseline),
		"kits":         d.table("kits", d.addKit),
	}
}

// complete checks the rules that involve several keys, and fills in the values
// that depend on other keys.
func (d *description) complete() (problems []error) {
	for _, needed := range [][2]string{{"name", "connect4"}, {"referee", "referee.py"}} {
		if _, given := d.doc.Root[needed[0]]; !given {
			problems = append(problems, fmt.Errorf("it has no %s: above the first [table], add a line such as %[1]s = %q", needed[0], needed[1]))
		}
	}
	clock := &d.info.Clock
	switch turn, given := d.doc.Root["turn_ms"]; {
	case turn == int64(0) && clock.BankMS == 0:
		problems = append(problems, d.doc.At(errors.New("turn_ms: 0 leaves bots no time, unless there is a bank_ms"), "turn_ms"))
	case !given && clock.BankMS > 0:
		clock.TurnMS = judge.DefaultTurnMS
	}
	problems = append(problems, d.suitProtocol()...)
	if d.info.ReuseBots && d.info.Dialect != referee.Text {
		problems = append(problems, d.doc.At(errors.New(`reuse_bots: it applies only with dialect = "text", since a JSON bot says itself whether it is reusable`), "reuse_bots"))
	}
	return problems
}

// keysInOrder returns the keys of a table, whose own name is path, as the file has them.
func (d *description) keysInOrder(table map[string]any, path ...string) []string {
	lines := map[string]int{}
	for key := range table {
		lines[key] = d.doc.Line(append(path, key)...)
	}
	return slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Or(cmp.Compare(lines[a], lines[b]), cmp.Compare(a, b)) })
}

func (d *description) readName(value any) error {
	if err := quoted(&d.name)(value); err != nil {
		return err
	}
	if slices.Contains(registry.Names(), d.name) {
		return fmt.Errorf("%s is a built-in game: choose another name", d.name)
	}
	return bot.CheckName(d.name)
}

func (d *description) readSeats(value any) error {
	list, _ := value.([]any)
	seats := &d.info.Seats
	if len(list) != 2 || whole(&seats[0], 1, game.MaxSeats)(list[0]) != nil || whole(&seats[1], seats[0], game.MaxSeats)(list[1]) != nil {
		return fmt.Errorf("it takes the fewest and the most seats, from 1 to %d, as in seats = [2, 4]", game.MaxSeats)
	}
	return nil
}

func (d *description) pathInto(into *string) func(any) error {
	return func(value any) (err error) {
		if err = quoted(into)(value); err == nil {
			*into, err = d.within(*into)
		}
		return err
	}
}

// table reads a table, and gives each of its keys to add.
func (d *description) table(name string, add func(key string, value any) error) func(any) error {
	return func(value any) error {
		table, ok := value.(map[string]any)
		if !ok {
			return fmt.Errorf("it must be a table: write [%s] on a line of its own, with its entries below it", name)
		}
		for _, key := range d.keysInOrder(table, name) {
			err := add(key, table[key])
			if d.isSetting(key, table[key]) {
				err = fmt.Errorf("it is under [%s], where it does not belong: move it above the first [table]", name)
			}
			if err != nil {
				return placed{d.doc.At(fmt.Errorf("%s.%s: %w", name, text.Clip(key, 60), err), name, key)}
			}
		}
		return nil
	}
}

// isSetting reports whether a line in a table would be valid as a top-level key.
// If so, its author probably added it at the end of the file by mistake.
func (d *description) isSetting(key string, value any) bool {
	trial := description{doc: d.doc, info: referee.Info{Dir: d.info.Dir}}
	read, known := trial.readers()[key]
	_, isTable := value.(map[string]any)
	return known && !isTable && key != "name" && read(value) == nil
}

func (d *description) addBaseline(name string, value any) error {
	baseline := referee.Named{Name: name}
	if strings.ContainsAny(name, `=/ `) {
		return errors.New("a baseline is named on the command line, so its name cannot hold =, / or a space")
	}
	err := cmp.Or(bot.CheckName(name), quoted(&baseline.Spec)(value))
	d.info.Baselines = append(d.info.Baselines, baseline)
	return err
}

func (d *description) addKit(language string, value any) (err error) {
	kit := referee.Named{Name: language}
	if err = quoted(&kit.Spec)(value); err == nil {
		_, err = d.within(kit.Spec)
	}
	d.info.Kits = append(d.info.Kits, kit)
	return err
}

func quoted(into *string) func(any) error {
	return func(value any) error {
		if *into, _ = value.(string); strings.TrimSpace(*into) == "" {
			return errors.New("it takes text in quotes")
		}
		return nil
	}
}

func oneOf(into *string, choices ...string) func(any) error {
	return func(value any) error {
		if *into, _ = value.(string); !slices.Contains(choices, *into) {
			return fmt.Errorf(`it takes "%s"`, strings.Join(choices, `" or "`))
		}
		return nil
	}
}

func boolean(into *bool) func(any) error {
	return func(value any) error {
		var ok bool
		if *into, ok = value.(bool); !ok {
			return errors.New("it takes true or false, without quotes")
		}
		return nil
	}
}

func whole(into *int, least, most int) func(any) error {
	return func(value any) error {
		n, ok := value.(int64)
		if !ok || n < int64(least) || n > int64(most) {
			return fmt.Errorf("it takes a whole number from %d to %s, without quotes", least, text.Number(most))
		}
		*into = int(n)
		return nil
	}
}
