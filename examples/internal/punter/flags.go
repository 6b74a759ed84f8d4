package punter

import (
	"errors"
	"flag"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
)

func bananasFlags(flags *flag.FlagSet) catalog.Serve {
	s := styleFlags(flags)
	save := flags.Bool("save", false, "pass until it can splurge on the best path")
	futures := flags.Bool("futures", true, "in seat 0, name a future on the first river that it will claim")
	return catalog.Serving(&player{start: func(p *player) strategy {
		return &bananas{planner: newPlanner(p, *s), save: *save, bets: *futures}
	}})
}

func searchFlags(flags *flag.FlagSet) catalog.Serve {
	s := styleFlags(flags)
	var t tactics
	d := usualTactics
	catalog.Number(flags, &t.chance, "chance", d.chance, 0, 1, "how likely a seat is to get a free river in an imagined game")
	catalog.Number(flags, &t.block, "block", d.block, 0, 1000, "how much it values cutting off its opponents, where its own gain counts 1")
	catalog.Number(flags, &t.path, "path", d.path, 0, 1000, "the bonus for rivers on its best path, with two seats; it grows with more")
	catalog.Number(flags, &t.nerve, "nerve", d.nerve, 0, 1, "like --chance, but used to choose futures; 0 for no futures")
	catalog.Number(flags, &t.optionNerve, "option-nerve", d.optionNerve, 0, 1, "like --nerve, but used when options are on")
	catalog.Number(flags, &t.effort, "effort", d.effort, 0, 1e9, "about how many sites and rivers it visits in a turn's imagined games; 0 to imagine none")
	return catalog.Serving(&player{start: func(p *player) strategy { return newSearch(p, *s, t) }})
}

func deepFlags(flags *flag.FlagSet) catalog.Serve {
	var f foresight
	catalog.Number(flags, &f.work, "effort", 0, 0, 1e9, "about the most sites and rivers to visit in a turn, so that games repeat exactly; 0 to go by the clock, where 500 ms is about 15000000")
	catalog.Number(flags, &f.open, "chance", 0.52, 0, 1, "how likely a seat is to get a free river in an imagined game")
	catalog.Number(flags, &f.safe, "safe", 0.95, 0, 1, "like --chance, but in a region where the seat can answer every cut")
	catalog.Number(flags, &f.weak, "weak", 0.5, 0, 1, "what the chance is multiplied by at a site with only two ways on")
	catalog.Number(flags, &f.cut, "block", 0.8, 0, 1000, "how much it values cutting off its opponent when it picks moves to try, where its own gain counts 1")
	catalog.Number(flags, &f.width, "width", 8, 1, 64, "the moves tried in a position; 1 looks at no replies")
	catalog.Number(flags, &f.explore, "explore", 0.5, 0, 1000, "how readily it tries moves that have done badly so far")
	catalog.Number(flags, &f.gather, "gather", 0.5, 0, 1000, "with more than two seats, how much it values joining mines early")
	return catalog.Serving(&player{start: func(p *player) strategy { return newDeep(p, f) }})
}

func styleFlags(flags *flag.FlagSet) *style {
	s := &style{options: optionsLast}
	catalog.Number(flags, &s.discount, "discount", 1, 0.01, 1, "what a gain is multiplied by for each turn that it waits")
	flags.BoolVar(&s.exact, "exact", false, "rate a path by all that it scores, including what the mines along it gain")
	flags.Var(&s.options, "options", "when a path may use an option: last (only if there is no other way), freely or never")
	return s
}

func (o *optionRule) String() string { return string(*o) }

func (o *optionRule) Set(written string) error {
	switch *o = optionRule(written); *o {
	case optionsLast, optionsFreely, optionsNever:
		return nil
	}
	return errors.New("it must be last, freely or never")
}
