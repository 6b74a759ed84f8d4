// Package catalog is the form in which each game lists its bundled bots.
package catalog

import (
	"flag"
	"io"

	"github.com/gavel-judge/gavel/protocol"
)

// Sparring is the name of the bot, in every game, that check plays against.
// It uses every kind of move, passes too.
const Sparring = "sparring"

// A Bot is one bundled bot for one game.
type Bot struct {
	Name, About string
	// Extra must be set on any bot that is added to an existing game. See examples.IsExtra.
	Extra bool
	// Flags declares the bot's flags, and returns what serves the protocol
	// once they have been parsed.
	Flags func(*flag.FlagSet) Serve
}

// Serve plays games from in on out, until in ends.
type Serve func(in io.Reader, out io.Writer) error

// Serving returns the Serve for bot.
func Serving[S, M any](bot protocol.Bot[S, M]) Serve {
	return func(in io.Reader, out io.Writer) error { return protocol.Serve(in, out, bot) }
}
