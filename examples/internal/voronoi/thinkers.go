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

// A method chooses a site with the help of an atlas, and may say why.
type method func(p *player, c *clock) (site int, note string)

// A thinker is a strategy that needs distances. It works them out at setup,
// and keeps them for as long as the map stays the same.
type thinker struct {
	margin *float64
	adopt  func(*atlas) method

	m      *maps.Voronoi
	g      *graph
	method method  // nil if the map has no atlas
	survey *survey // in that case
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
		t.m, t.g, t.method, t.survey = p.m, newGraph(p.m), nil, nil
		if a := newAtlas(p.m, t.g, new(allow(p.received, p.timeMS, setupMargin))); a != nil {
			t.method = t.adopt(a)
		}
	}
	if t.method == nil {
		t.survey = newSurvey(p.m, t.g)
	}
}

func (t *thinker) choose(p *player) (int32, string) {
	c := allow(p.received, p.timeMS, *t.margin)
	if t.method != nil {
		site, note := t.method(p, &c)
		if site == len(p.taken) {
			return pass, note
		}
		return int32(site), note
	}
	site, measured := t.survey.best(p.tokens, p.taken, p.random, &c)
	if site == pass {
		return chooseGreedy(p), "no time to measure a gain: highest value"
	}
	return site, fmt.Sprintf("map too large to prepare: best gain of %s tried", text.Number(measured))
}

func gainMethod(a *atlas) method {
	now := newPosition(a, flatScale(a))
	return func(p *player, _ *clock) (int, string) {
		now.load(p.tokens, false)
		return now.best(us).site(), ""
	}
}

func rolloutMethod(a *atlas) method {
	flat := flatScale(a)
	now, later := newPosition(a, flat), newPosition(a, flat)
	return func(p *player, c *clock) (int, string) {
		now.load(p.tokens, false)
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
		if v.solved {
			return v.site, fmt.Sprintf("solved: margin %+d", v.lead)
		}
		return v.site, fmt.Sprintf("depth %d, horizon %d, %s nodes: expected margin %+d", v.depth, v.horizon, text.Number(s.nodes), v.lead)
	}
}
