// Package examples holds the bundled bots, which "gavel bot NAME" runs.
package examples

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/examples/internal/catalog"
	"github.com/gavel-judge/gavel/examples/internal/punter"
	"github.com/gavel-judge/gavel/examples/internal/voronoi"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// Sparring names the bot, in every game, that uses every kind of move.
const Sparring = catalog.Sparring

var byGame = []struct {
	game string
	bots []catalog.Bot
}{
	{"voronoi", voronoi.Bots},
	{"punter", punter.Bots},
}

// An Info describes a bundled bot in one game.
type Info struct{ Game, Name, About string }

// List describes the bundled bots.
func List() []Info {
	var list []Info
	for _, g := range byGame {
		for _, b := range g.bots {
			list = append(list, Info{g.game, b.Name, b.About})
		}
	}
	return list
}

// Has reports whether some game has a bundled bot of that name.
func Has(name string) bool {
	return slices.ContainsFunc(List(), func(b Info) bool { return b.Name == name })
}

// IsExtra reports whether a bundled bot of that name plays only when asked for.
// It is no baseline in an arena, and a file or a program of the same name wins
// over it, so that bundling one more bot changes nobody's command or ladder.
func IsExtra(name string) bool {
	for _, g := range byGame {
		if slices.ContainsFunc(g.bots, func(b catalog.Bot) bool { return b.Name == name && b.Extra }) {
			return true
		}
	}
	return false
}

// Names returns the names of a game's bundled bots.
func Names(game string) []string {
	var names []string
	for _, b := range List() {
		if b.Game == game {
			names = append(names, b.Name)
		}
	}
	return names
}

// Check reports why a bundled bot, with its flags, cannot play a game.
func Check(game, name string, args []string) error {
	_, err := prepare(game, name, args)
	return err
}

// Serve runs a bundled bot on in and out. The first setup picks the game.
// With --help among args, it describes the bot instead.
func Serve(name string, args []string, in io.Reader, out io.Writer) error {
	if !Has(name) {
		return badinput.Errorf(`there is no bundled bot called %q: "gavel bot" lists them`, name)
	}
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		_, err := io.WriteString(out, help(name))
		return err
	}
	buffered := bufio.NewReaderSize(in, 64<<10)
	first, err := buffered.ReadBytes('\n')
	if first = bytes.TrimPrefix(first, []byte(text.BOM)); len(first) == 0 && errors.Is(err, io.EOF) {
		return nil
	}
	game, ok := strictjson.Value(first).Get("game").Text()
	if !ok {
		return badinput.Errorf("bot %s: the first line of input is not a setup, as PROTOCOL.md describes it", name)
	}
	serve, err := prepare(game, name, args)
	if err != nil {
		return badinput.Errorf("bot %s: %w", name, err)
	}
	return serve(io.MultiReader(bytes.NewReader(first), buffered), out)
}

func prepare(game, name string, args []string) (catalog.Serve, error) {
	for _, g := range byGame {
		for _, b := range g.bots {
			if g.game == game && b.Name == name {
				return parseFlags(b, args)
			}
		}
	}
	return nil, fmt.Errorf("this bundled bot does not play %s; those that do are %s", game, text.List(Names(game), "and"))
}

func parseFlags(b catalog.Bot, args []string) (catalog.Serve, error) {
	flags := flag.NewFlagSet(b.Name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	serve := b.Flags(flags)
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("%q is not a flag", flags.Arg(0))
	}
	if err == nil {
		return serve, nil
	}
	if usage := listFlags(flags); usage != "" {
		return nil, fmt.Errorf("%w; its flags are:%s", err, usage)
	}
	return nil, errors.New("it takes no flags")
}

// listFlags starts a new line for each flag.
func listFlags(flags *flag.FlagSet) string {
	var list strings.Builder
	flags.VisitAll(func(f *flag.Flag) { fmt.Fprintf(&list, "\n  --%s: %s (default %s)", f.Name, f.Usage, f.DefValue) })
	return list.String()
}

// help describes a bot in each game that it plays.
func help(name string) string {
	var all strings.Builder
	for _, g := range byGame {
		for _, b := range g.bots {
			if b.Name == name {
				flags := flag.NewFlagSet(name, flag.ContinueOnError)
				b.Flags(flags)
				fmt.Fprintf(&all, "%s in %s: %s%s\n", name, g.game, b.About, listFlags(flags))
			}
		}
	}
	return all.String()
}
