package voronoi

import (
	"flag"
	"fmt"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/maps"
)

// setupMargin is the share of a setup's time that is left unused.
const setupMargin = 0.25

// rolloutCandidates is how many moves rollout plays out.
const rolloutCandidates = 40

// A method chooses a site, and may say why.
type method func(p *player, c *clock) (site int, note string)

// A thinker is a strategy that needs distances. It works them out at setup,
// and keeps them for as long as the map stays the same.
type thinker struct {
	margin *float64
	adopt  func(*atlas) method

	m      *maps.Voronoi
	g      *graph
	mapped bool // whether m has an atlas
	method method
}

func thinking(adopt func(*atlas) method) func(*flag.FlagSet) catalog.Serve {
	return func(*flag.FlagSet) catalog.Serve {
		return catalog.Serving(&player{strategy: &thinker{margin: new(margin), adopt: adopt}})
	}
}

func searching(flags *flag.FlagSet) catalog.Serve {
	t := new(tuning)
	t.declare(flags)
	return catalog.Serving(&player{strategy: &thinker{margin: &t.margin, adopt: t.searchMethod}})
}

func (t *thinker) prepare(p *player) {
	if t.m != p.m {
		t.m, t.g, t.mapped, t.method = p.m, newGraph(p.m), false, nil
	}
	if t.mapped {
		return
	}
	if a := newAtlas(p.m, t.g, new(allow(p.received, p.timeMS, setupMargin))); a != nil {
		t.method, t.mapped = t.adopt(a), true
	} else {
		t.method = surveyMethod(newSurvey(p.m, t.g))
	}
}

func (t *thinker) choose(p *player) (int, string) {
	site, note := t.method(p, new(allow(p.received, p.timeMS, *t.margin)))
	if site == len(p.taken) {
		return pass, note
	}
	return site, note
}

// hurried is the move of a bot that has had no time to weigh any.
func hurried(p *player) (int, string) { return chooseGreedy(p), "out of time: highest value" }

func surveyMethod(s *survey) method {
	return func(p *player, c *clock) (int, string) {
		site, measured := s.best(p.tokens, p.taken, p.random, c)
		if measured == 0 {
			return hurried(p)
		}
		return int(site), fmt.Sprintf("map too large to prepare: best gain of %s tried", text.Number(measured))
	}
}

func gainMethod(a *atlas) method {
	now := newPosition(a)
	return func(p *player, c *clock) (int, string) {
		if now.load(p.tokens); !now.weigh(nil, c) {
			return hurried(p)
		}
		return now.best(us).site(), ""
	}
}

func rolloutMethod(a *atlas) method {
	now, later := newPosition(a), newPosition(a)
	return func(p *player, c *clock) (int, string) {
		if now.load(p.tokens); !now.weigh(nil, c) {
			return hurried(p)
		}
		o := now.best(us)
		best, most := o.site(), int64(-infinity)
		if len(p.order) == 1 {
			return best, ""
		}
		for tried := 0; tried < rolloutCandidates && o.open(); tried, o = tried+1, now.next(us, o) {
			later.copy(now)
			c.spend(later.place(o.site(), us))
			lead := later.playOut(p.order[1:], c)
			if c.out {
				return best, "out of time after " + text.Count(tried, "playout")
			}
			if lead > most {
				best, most = o.site(), lead
			}
		}
		return best, ""
	}
}

func (t *tuning) searchMethod(a *atlas) method {
	s := newSearcher(a, *t)
	return func(p *player, c *clock) (int, string) {
		v := s.search(p.tokens, p.order, p.seats, c)
		if v.depth == 0 {
			return hurried(p)
		}
		if v.solved {
			return v.site, fmt.Sprintf("solved: margin %+d", v.lead)
		}
		return v.site, fmt.Sprintf("depth %d, horizon %d, %s nodes: expected margin %+d", v.depth, v.horizon, text.Number(s.nodes), v.lead)
	}
}
