package referee

import (
	"context"
	"errors"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

// ErrAbsent says that a game's own referee is needed, and was not given.
var ErrAbsent = errors.New("it needs the game's folder: add --game PATH")

// Absent returns a game that is known only from a stored file. It can be dealt
// and ranked, but not started, since no stored file makes gavel run a program.
func Absent(name string, info *Info) Referee { return absent{name, info} }

type absent struct {
	name string
	info *Info
}

func (a absent) Name() string         { return a.name }
func (a absent) Info() *Info          { return a.info }
func (absent) Options() []game.Option { return nil }
func (absent) Variants(map[string]string) ([]game.Variant, error) {
	return []game.Variant{{Rules: []byte("{}")}}, nil
}
func (a absent) Maps() *maps.Kind          { return maps.Cases(a.name, "", false) }
func (absent) Board(m maps.Map) game.Board { return caseBoard{m} }
func (absent) Close()                      {}

func (absent) Start(context.Context, *Deal) (Session, *Step, error) { return nil, nil, ErrAbsent }

// A caseBoard is a map that only the game's own referee understands.
type caseBoard struct{ m maps.Map }

func (b caseBoard) Map() maps.Map { return b.m }

func (caseBoard) Start([]byte, int) (game.State, error) { return nil, ErrNoState }
