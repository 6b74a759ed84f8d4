package punter

import (
	"errors"
	"flag"
	"fmt"
	"strconv"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
)

func bananasFlags(flags *flag.FlagSet) catalog.Serve {
	s := styleFlags(flags, 1)
	save := flags.Bool("save", false, "pass until it can splurge on the best path")
	futures := flags.Bool("futures", true, "as the first seat, name a future on its first river")
	return catalog.Serving(&player{start: func(p *player) strategy {
		return &bananas{planner: newPlanner(p, *s), save: *save, bets: *futures}
	}})
}

func searchFlags(flags *flag.FlagSet) catalog.Serve {
	s := styleFlags(flags, 0.99)
	t := tactics{chance: 0.72, block: 1.5, path: 0.35, nerve: 0.5, optionNerve: 0.82, effort: 20_000}
	flags.Var(number[float64]{&t.chance, 0, 1}, "chance", "how likely a seat is to get a free river")
	flags.Var(number[float64]{&t.block, 0, 1000}, "block", "the weight of what a river means to its rivals")
	flags.Var(number[float64]{&t.path, 0, 1000}, "path", "the weight of its best path")
	flags.Var(number[float64]{&t.nerve, 0, 1}, "nerve", "as --chance, for choosing futures; 0 names none")
	flags.Var(number[float64]{&t.optionNerve, 0, 1}, "option-nerve", "as --nerve, when options are on")
	flags.Var(number[int]{&t.effort, 0, 1e9}, "effort", "about how many sites and rivers a survey visits; 0 makes none")
	return catalog.Serving(&player{start: func(p *player) strategy { return newSearch(p, *s, t) }})
}

func styleFlags(flags *flag.FlagSet, discount float64) *style {
	s := &style{discount: discount, options: optionsLast}
	flags.Var(number[float64]{&s.discount, 0.01, 1}, "discount", "what a gain is multiplied by for each turn that it waits")
	flags.BoolVar(&s.exact, "exact", false, "rate a path by its exact gain")
	flags.Var(&s.options, "options", "when a path uses options: last, freely or never")
	return s
}

// A number is a flag with bounds.
type number[N int | float64] struct {
	value     *N
	low, high N
}

func (n number[N]) String() string {
	if n.value == nil {
		return ""
	}
	return fmt.Sprint(*n.value)
}

func (n number[N]) Set(written string) error {
	f, err := strconv.ParseFloat(written, 64)
	if inRange := f >= float64(n.low) && f <= float64(n.high); err != nil || !inRange {
		return fmt.Errorf("it must be a number from %v to %v", n.low, n.high)
	}
	*n.value = N(f)
	return nil
}

func (o *optionRule) String() string { return string(*o) }

func (o *optionRule) Set(written string) error {
	switch *o = optionRule(written); *o {
	case optionsLast, optionsFreely, optionsNever:
		return nil
	}
	return errors.New("it must be last, freely or never")
}
