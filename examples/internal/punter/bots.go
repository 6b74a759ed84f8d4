// Package punter holds the bundled bots for Lambda Punter.
package punter

import (
	"flag"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
)

// Bots lists the bundled bots for Lambda Punter.
var Bots = []catalog.Bot{
	{Name: "random", About: "any free river", Flags: plain(func(p *player) strategy { return newRandom(p) })},
	{Name: "greedy", About: "the free river that scores most at once", Flags: plain(func(p *player) strategy { return newGreedy(p) })},
	{Name: "bananas", About: "the best path from a mine, as the winner of 2017 played", Flags: bananasFlags},
	{Name: "search", About: "the river that matters most, to itself and to its opponents", Flags: searchFlags},
	{Name: "deep", About: "like search, but it thinks for longer and looks at the opponent's replies", Extra: true, Flags: deepFlags},
	{
		Name: catalog.Sparring, About: "passes, options, splurges and futures, to test other bots",
		Flags: plain(func(p *player) strategy { return &sparring{random: newRandom(p)} }),
	},
}

func plain(start func(*player) strategy) func(*flag.FlagSet) catalog.Serve {
	return func(*flag.FlagSet) catalog.Serve { return catalog.Serving(&player{start: start}) }
}
