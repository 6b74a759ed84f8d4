package judge

import (
	"context"
	"errors"
	"fmt"

	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/launch"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// Prepare builds a bot ahead of its first game. Its error names the bot.
//
// Deprecated: Use [bot.Bot.Build].
func Prepare(ctx context.Context, b *bot.Bot, limits replay.Limits) error {
	// Callers may share b between goroutines, so only the cache keeps the result.
	if err := new(*b).Build(ctx, limits); err != nil {
		return fmt.Errorf("bot %s: %w", b.Name, err)
	}
	return nil
}

// newLink returns a link to a bot that is yet to be started.
func (j *Judge) newLink(b *bot.Bot, g *Game) (link.Link, error) {
	run, err := b.Invocation()
	if errors.Is(err, bot.ErrNotBuilt) {
		// Every command builds first, but a program that imports the judge need not.
		built := *b
		return link.NewUnbuilt(func(ctx context.Context) (link.Link, error) {
			if err := built.Build(ctx, g.Limits); err != nil {
				return nil, err
			}
			return j.newLink(&built, g)
		}), nil
	} else if err != nil {
		return nil, err
	}
	program := link.Program{Pool: &j.pool, Command: launch.Program(run).Command(g.Limits)}
	if spec := program.Command.Sandbox; spec != nil && g.Index != nil {
		spec.Again = b.SHA256 // A game with a place in a plan is followed by others.
	}
	switch {
	case g.Info().Dialect == referee.Text:
		return link.NewText(program, g.Info().ReuseBots), nil
	case b.Dialect == bot.Course:
		return link.NewCourse(program), nil
	case b.Dialect == bot.ICFP:
		return link.NewOffline(program), nil
	}
	return link.NewLines(program), nil
}

// botsForReferee says how the bots are started, for a referee that does so itself.
func (g *Game) botsForReferee(ctx context.Context) (bots []referee.Bot, err error) {
	if g.Limits.Sandbox {
		return nil, errors.New("the sandbox cannot confine bots that a referee starts")
	}
	for _, b := range g.Bots {
		run, err := b.Invocation()
		if errors.Is(err, bot.ErrNotBuilt) {
			if err = b.Build(ctx, g.Limits); err == nil {
				run, err = b.Invocation()
			}
		}
		if err != nil {
			return nil, fmt.Errorf("bot %s: %w", b.Name, err)
		}
		bots = append(bots, referee.Bot{Name: b.Name, Dir: run.Dir, Words: append([]string{run.Path}, run.Args[1:]...)})
	}
	return bots, nil
}
