// Package punter is Lambda Punter, the game of the ICFP Programming Contest
// 2017: seats claim rivers in turn, and score for the sites that their rivers
// connect to mines.
package punter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

// Rules is "rules" on the wire: the extensions that are on.
type Rules struct {
	Futures  bool `json:"futures"`
	Splurges bool `json:"splurges"`
	Options  bool `json:"options"`
}

// View is "state" on the wire, for the seat whose turn it is.
type View struct {
	// Left counts the seat's turns, this one included.
	Left int `json:"left"`
	// Credit is how many rivers it may take now.
	Credit int `json:"credit"`
	// Options is how many it has yet to spend.
	Options int `json:"options"`
}

// Move is a move on the wire. Exactly one field is set.
type Move struct {
	Claim   *Ends    `json:"claim,omitempty"`
	Option  *Ends    `json:"option,omitempty"`
	Splurge *Splurge `json:"splurge,omitempty"`
	Pass    bool     `json:"pass,omitempty"`
}

// Ends are the ids of two sites: a river's, in either order, or a future's
// mine and its target.
type Ends struct {
	Source int64 `json:"source"`
	Target int64 `json:"target"`
}

// A Splurge takes the rivers between consecutive sites of a route.
type Splurge struct {
	Route []int64 `json:"route"`
}

// Game implements game.Game.
type Game struct{}

// Name implements game.Game.
func (Game) Name() string { return maps.PunterKind.Game }

// Maps implements game.Game.
func (Game) Maps() *maps.Kind { return maps.PunterKind }

// Options implements game.Game.
func (Game) Options() []game.Option {
	return []game.Option{{
		Name: "extensions", Default: "none",
		Usage: "play with the extra rules in this `LIST`: any of futures,splurges,options, or all, or vary to take the 8 combinations in turn",
	}}
}

// extensions is in the order of the fields of Rules. A set of them is a number
// with bit i for extensions[i].
var extensions = [...]string{"futures", "splurges", "options"}

const allExtensions = 1<<len(extensions) - 1

// Variants implements game.Game.
func (Game) Variants(values map[string]string) ([]game.Variant, error) {
	list := strings.TrimSpace(values["extensions"])
	switch list {
	case "none":
		return []game.Variant{variant(0)}, nil
	case "all":
		return []game.Variant{variant(allExtensions)}, nil
	case "vary":
		var all []game.Variant
		for set := range allExtensions + 1 {
			all = append(all, variant(set))
		}
		return all, nil
	}
	set := 0
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		at := slices.Index(extensions[:], name)
		if at < 0 {
			return nil, badinput.Flagf("extensions", "cannot list %q: give any of futures, splurges and options, with commas between, or just one of all, none and vary", name)
		}
		set |= 1 << at
	}
	return []game.Variant{variant(set)}, nil
}

func variant(set int) game.Variant {
	var on, members []string
	for i, name := range extensions {
		members = append(members, fmt.Sprintf("%q:%t", name, set>>i&1 == 1))
		if set>>i&1 == 1 {
			on = append(on, name)
		}
	}
	return game.Variant{
		Name:  cmp.Or(strings.Join(on, "+"), "no extensions"),
		Rules: []byte("{" + strings.Join(members, ",") + "}"),
	}
}

// Board implements game.Game.
func (Game) Board(m maps.Map) game.Board { return &board{m.(*maps.Punter)} }

type board struct{ m *maps.Punter }

func (b *board) Map() maps.Map { return b.m }

func (b *board) Start(rules []byte, seats int) (game.State, error) {
	if seats < 1 || seats > game.MaxSeats {
		return nil, fmt.Errorf("a game has 1 to %d seats, not %d", game.MaxSeats, seats)
	}
	if v := strictjson.Value(rules); !v.IsObject() {
		return nil, fmt.Errorf("the rules must be an object, and are %s", v.Kind())
	}
	var on [len(extensions)]bool
	for i, name := range extensions {
		v := strictjson.Value(rules).Get(name)
		if on[i] = v.IsTrue(); !on[i] && v != nil && string(v) != "false" {
			return nil, fmt.Errorf("%q in the rules must be true or false, and is %s", name, v.Kind())
		}
	}
	return newState(b, Rules{Futures: on[0], Splurges: on[1], Options: on[2]}, seats), nil
}
