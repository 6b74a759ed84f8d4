package judge

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/maps"
)

// Options are a user's choices of what to play. Zero values mean the defaults.
type Options struct {
	Game string
	// Referee, if set, is the game, and Game is not read.
	Referee referee.Referee
	// Maps are specs, as maps.Kind.Resolve takes them, relative to Dir.
	Maps []string
	Dir  string
	// Rules holds values for the game's own options, by name.
	Rules map[string]string
	// Limits with a bank take a TurnMS of 0 as it is: a chess clock.
	Limits replay.Limits
}

// Settings say what is played, with nothing left to a default.
type Settings struct {
	Game     string         `json:"game"`
	Variants []game.Variant `json:"variants"`
	Maps     []maps.Source  `json:"maps"`
	Limits   replay.Limits  `json:"limits"`
	// Info describes a game with its own referee, and is nil for a built-in one.
	Info *referee.Info `json:"referee,omitempty"`
	// Referee is the game itself. Settings that were read from a file lack it,
	// and a game that is not built in cannot be started until it is set.
	Referee referee.Referee `json:"-"`
}

// FindGame returns the game that the settings are for.
func (s *Settings) FindGame() (game.Game, error) {
	if s.Info != nil && s.Referee != nil {
		return s.Referee, nil
	}
	return registry.Known(s.Game, s.Info)
}

// UsualSeats is 2, or the nearest number of seats that the game allows.
func (s *Settings) UsualSeats() int {
	if s.Info == nil {
		return 2
	}
	return min(max(2, s.Info.Seats[0]), s.Info.Seats[1])
}

// Settings checks the options and fills in the defaults for these bots. The
// notices are sentences that the user should see.
func (o Options) Settings(bots []bot.Bot) (s Settings, notices []string, err error) {
	g := o.Referee
	if g == nil {
		builtIn, err := registry.Find(o.Game)
		if err != nil {
			return s, nil, err
		}
		g = referee.For(builtIn)
	}
	s.Game, s.Info, s.Referee = g.Name(), g.Info().Stored(), g
	if s.Limits, notices, err = limitsFor(o.Limits, bots); err != nil {
		return s, nil, err
	}
	if s.Variants, err = variants(g, o.Rules); err != nil {
		return s, nil, err
	}
	s.Maps, err = o.sources(g)
	return s, notices, err
}

func variants(g game.Game, given map[string]string) ([]game.Variant, error) {
	values := map[string]string{}
	for _, option := range g.Options() {
		values[option.Name] = option.Default
	}
	for name, value := range given {
		if _, known := values[name]; !known {
			return nil, notAnOption(g, name)
		}
		values[name] = value
	}
	return g.Variants(values)
}

func notAnOption(g game.Game, name string) error {
	for _, other := range registry.All() {
		if slices.ContainsFunc(other.Options(), func(o game.Option) bool { return o.Name == name }) {
			return badinput.Flagf(name, "is for --game %s, and this game is %s", other.Name(), g.Name())
		}
	}
	var names []string
	for _, option := range g.Options() {
		names = append(names, option.Name)
	}
	if names == nil {
		return fmt.Errorf("%s has no setting called %q, nor any other", g.Name(), name)
	}
	return fmt.Errorf("%s has no setting called %q: it has %s", g.Name(), name, text.List(names, "and"))
}

func (o Options) sources(g game.Game) ([]maps.Source, error) {
	specs := o.Maps
	if len(specs) == 0 {
		specs = []string{g.Maps().Default}
	}
	var all []maps.Source
	var origins []string
	var problems []error
	for _, spec := range specs {
		sources, err := g.Maps().Resolve(spec, o.Dir)
		if owner, ok := registry.OwnerOfMap(err); ok {
			err = fmt.Errorf("%w; it is a %s map: add --game %[2]s", err, owner.Name())
		}
		all, problems = append(all, sources...), append(problems, err)
		origins = append(origins, slices.Repeat([]string{spec}, len(sources))...)
	}
	nameApart(all, origins)
	return all, errors.Join(problems...)
}

// nameApart puts its folder before the name of each map that shares it with
// another. origins holds the spec that each came from.
func nameApart(all []maps.Source, origins []string) {
	hashes, shared := map[string]string{}, map[string]bool{}
	for _, m := range all {
		if hash, seen := hashes[m.Name]; seen && hash != m.SHA256 {
			shared[m.Name] = true
		}
		hashes[m.Name] = m.SHA256
	}
	for i, m := range all {
		folder := origins[i]
		if strings.TrimSuffix(filepath.Base(folder), filepath.Ext(folder)) == m.Name {
			folder = filepath.Dir(folder)
		}
		if shared[m.Name] && folder != "." {
			all[i].Name = filepath.Base(folder) + "/" + m.Name
		}
	}
}
