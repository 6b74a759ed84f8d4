package punter

import (
	"errors"
	"flag"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
)

func bananasFlags(flags *flag.FlagSet) catalog.Serve {
	s := styleFlags(flags)
	save := flags.Bool("save", false, "pass until it can splurge on the best path")
	futures := flags.Bool("futures", true, "as the first seat, name a future on its first river")
	return catalog.Serving(&player{start: func(p *player) strategy {
		return &bananas{planner: newPlanner(p, *s), save: *save, bets: *futures}
	}})
}

func searchFlags(flags *flag.FlagSet) catalog.Serve {
	s := styleFlags(flags)
	var t tactics
	catalog.Number(flags, &t.chance, "chance", 0.72, 0, 1, "how likely a seat is to get a free river")
	catalog.Number(flags, &t.block, "block", 1.5, 0, 1000, "the weight of what a river means to its rivals")
	catalog.Number(flags, &t.path, "path", 0.35, 0, 1000, "the weight of its best path")
	catalog.Number(flags, &t.nerve, "nerve", 0.5, 0, 1, "as --chance, for choosing futures; 0 names none")
	catalog.Number(flags, &t.optionNerve, "option-nerve", 0.82, 0, 1, "as --nerve, when options are on")
	catalog.Number(flags, &t.effort, "effort", 20_000, 0, 1e9, "about how many sites and rivers a survey visits; 0 makes none")
	return catalog.Serving(&player{start: func(p *player) strategy { return newSearch(p, *s, t) }})
}

func styleFlags(flags *flag.FlagSet) *style {
	s := &style{options: optionsLast}
	catalog.Number(flags, &s.discount, "discount", 1, 0.01, 1, "what a gain is multiplied by for each turn that it waits")
	flags.BoolVar(&s.exact, "exact", false, "rate a path by its exact gain")
	flags.Var(&s.options, "options", "when a path uses options: last, freely or never")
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
