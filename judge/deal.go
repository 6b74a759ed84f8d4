package judge

import (
	"errors"
	"fmt"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
)

// A Deal is all that is fixed about a game before the bots sit down.
type Deal struct {
	// Game is a referee.Referee, unless it is built in.
	Game    game.Game
	Variant game.Variant
	Board   game.Board
	MapName string
	Seed    int64
	// SeatSeeds has one seed for each seat.
	SeatSeeds []int64
}

// check reports why the rules or the seats do not fit the map, as far as that
// can be known without starting a referee.
func (d *Deal) check() error {
	if _, err := d.Board.Start(d.Variant.Rules, len(d.SeatSeeds)); err != nil && !errors.Is(err, referee.ErrNoState) {
		return fmt.Errorf("map %s: %w", d.MapName, err)
	}
	return nil
}

// Info describes the game.
func (d *Deal) Info() *referee.Info { return referee.For(d.Game).Info() }

// A Dealer deals the rounds of some Settings. It is safe for concurrent use.
type Dealer struct {
	settings Settings
	game     game.Game
	seats    int
	fixed    []game.Board // by map, nil for a generator
}

// NewDealer checks that every map can be played with that many seats.
func NewDealer(s Settings, seats int) (*Dealer, error) {
	g, err := s.FindGame()
	if err == nil {
		err = referee.For(g).Info().CheckSeats(seats)
	}
	switch {
	case err != nil:
		return nil, err
	case len(s.Maps) == 0 || len(s.Variants) == 0:
		return nil, errors.New("the settings have no map or no rules")
	}
	d := &Dealer{settings: s, game: g, seats: seats, fixed: make([]game.Board, len(s.Maps))}
	problems := make([]error, len(s.Maps))
	for i, source := range s.Maps {
		if source.Map != nil {
			d.fixed[i] = g.Board(source.Map)
		}
		deal, err := d.Deal(i, 0)
		if err == nil {
			err = deal.check()
		}
		problems[i] = err
	}
	return d, errors.Join(problems...)
}

// Pick returns the positions in Maps and Variants that a round plays. Maps
// take turns. Variants do too, starting one further on each time through the
// maps, so that every Cycle rounds play each map with each variant once.
func (s *Settings) Pick(round int) (mapAt, variantAt int) {
	mapAt = round % len(s.Maps)
	return mapAt, (round/len(s.Maps) + mapAt) % len(s.Variants)
}

// Cycle is the number of rounds that play every map with every variant.
func (s *Settings) Cycle() int { return len(s.Maps) * len(s.Variants) }

// Deal deals a round. A generated map and the seats' seeds follow from seed.
func (d *Dealer) Deal(round int, seed int64) (Deal, error) {
	mapAt, variantAt := d.settings.Pick(round)
	source, board := d.settings.Maps[mapAt], d.fixed[mapAt]
	if board == nil {
		m, err := d.game.Maps().Draw(source, MapSeed(seed))
		if err != nil {
			return Deal{}, err
		}
		board = d.game.Board(m)
	}
	return Deal{
		Game: d.game, Variant: d.settings.Variants[variantAt], Board: board, MapName: source.Name,
		Seed: seed, SeatSeeds: seatSeeds(seed, d.seats),
	}, nil
}

// MapSeed returns the seed that a game with this seed draws its map from.
func MapSeed(seed int64) int64 { return DeriveSeed(seed, "map", 0) }
