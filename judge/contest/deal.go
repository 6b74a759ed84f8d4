package contest

import (
	"fmt"
	"sync"

	"github.com/gavel-judge/gavel/judge"
)

// Game deals a fixture and seats its bots.
func (f *Folder) Game(fx Fixture) (*judge.Game, error) {
	if f.plan.spare(fx.Index) {
		return nil, fmt.Errorf("game %d is an extra game for a level tie, but the games before it left no tie level", fx.Index)
	}
	if fx.Entrants == nil {
		return nil, fmt.Errorf("the players of game %d are not known until round %d is over", fx.Index, fx.Round)
	}
	deal, err := f.deal(fx)
	if err != nil {
		return nil, err
	}
	if game := f.Referee(); game != nil {
		deal.Game = game
	}
	g := &judge.Game{Deal: deal, Limits: f.Spec.Settings.Limits, Index: &fx.Index}
	entrants := f.Spec.Entrants
	if built := f.built.Load(); built != nil {
		entrants = *built
	}
	for _, e := range fx.Entrants {
		b := entrants[e]
		if f.Spec.Kind == Tune && e < 2 {
			values := f.plan.probing.values(fx, e)
			if values == nil {
				return nil, fmt.Errorf("the values for game %d follow from games that are not over", fx.Index)
			}
			b = f.Spec.Tuning.with(b, values)
		}
		g.Bots = append(g.Bots, b)
	}
	return g, nil
}

// A dealCache holds the latest rounds' deals, so that a map is drawn once for
// all the games on it.
type dealCache struct {
	mu     sync.Mutex
	rounds [8]cachedDeal
}

type cachedDeal struct {
	round int
	deal  func() (judge.Deal, error)
}

func (f *Folder) deal(fx Fixture) (judge.Deal, error) {
	dealer, err := f.dealer()
	if err != nil {
		return judge.Deal{}, err
	}
	f.deals.mu.Lock()
	cached := &f.deals.rounds[fx.Round%len(f.deals.rounds)]
	if cached.deal == nil || cached.round != fx.Round {
		*cached = cachedDeal{fx.Round, sync.OnceValues(func() (judge.Deal, error) { return dealer.Deal(fx.Round, fx.Seed) })}
	}
	deal := cached.deal
	f.deals.mu.Unlock()
	return deal()
}
