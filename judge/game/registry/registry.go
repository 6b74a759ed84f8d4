// Package registry lists the games. Nothing else in the judge names one.
package registry

import (
	"errors"
	"fmt"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/game/punter"
	"github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/maps"
)

// All returns the games. The first is the default.
func All() []game.Game {
	return []game.Game{
		voronoi.Game{},
		punter.Game{},
	}
}

// Names returns the names of the games.
func Names() []string {
	var names []string
	for _, g := range All() {
		names = append(names, g.Name())
	}
	return names
}

// Find returns the game of that name, or the default for "".
func Find(name string) (game.Game, error) {
	for _, g := range All() {
		if g.Name() == name || name == "" {
			return g, nil
		}
	}
	return nil, &badinput.FlagError{Flag: "game", Err: fmt.Errorf("there is no game called %q: choose %s", name, text.List(Names(), "or"))}
}

// Known returns the game that a stored file names: a built-in one, or if the
// file describes a game with its own referee, that game as referee.Absent.
func Known(name string, stored *referee.Info) (game.Game, error) {
	if stored == nil {
		return Find(name)
	}
	return referee.Absent(name, stored), stored.Check()
}

// OwnerOfMap returns the game that a map belongs to, if err says that it was
// read for another.
func OwnerOfMap(err error) (game.Game, bool) {
	var wrong *maps.WrongKindError
	if errors.As(err, &wrong) {
		for _, g := range All() {
			if wrong.Fits(g.Maps()) {
				return g, true
			}
		}
	}
	return nil, false
}
