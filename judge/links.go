package judge

import (
	"slices"

	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/replay"
)

// spareKept is how many paused bots a Judge keeps beyond one game's seats.
const spareKept = 6

// A keptBot is a reusable bot's process, paused between games.
type keptBot struct {
	identity
	link link.Link
}

// An identity is all that must be equal for a process to be used again.
type identity struct {
	name, sha256, flags, game, gameSHA256 string
	limits                                replay.Limits
}

func identify(b *bot.Bot, g *Game) identity {
	return identity{b.Name, b.SHA256, b.FlagLine(), g.Game.Name(), g.Info().SHA256, g.Limits}
}

func (g *Game) mayReuse() bool {
	return !g.Limits.Fresh && !g.Info().Hidden && g.Hooks.Debug == nil && g.Hooks.Transcript == nil
}

// linkTo returns a link to the bot: a kept one, or one yet to be started.
func (j *Judge) linkTo(b *bot.Bot, g *Game) (link.Link, error) {
	want := identify(b, g)
	if at := slices.IndexFunc(j.kept, func(k keptBot) bool { return k.identity == want }); at >= 0 && g.mayReuse() {
		kept := j.kept[at].link
		j.kept = slices.Delete(j.kept, at, at+1)
		return kept, nil
	}
	if err := b.CheckGame(g.Game.Name()); err != nil {
		return nil, err
	}
	return j.newLink(b, g)
}

// keep holds on to a link that is still ready after its game, and closes any other.
func (j *Judge) keep(b *bot.Bot, g *Game, l link.Link) {
	if !l.Ready() {
		l.Close()
		return
	}
	j.kept = append(j.kept, keptBot{identify(b, g), l})
	j.trimKept(len(g.Bots) + spareKept)
}

func (j *Judge) trimKept(size int) {
	for len(j.kept) > size {
		j.kept[0].link.Close()
		j.kept = slices.Delete(j.kept, 0, 1)
	}
}
