package judge

import (
	"os"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

// program says how the bot is started under the limits.
func (j *Judge) program(b *bot.Bot, _ replay.Limits) (link.Program, error) {
	run, err := b.Invocation()
	if err != nil {
		return link.Program{}, err
	}
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GAVEL_TOKEN=") })
	return link.Program{Pool: &j.pool, Command: process.Command{Path: run.Path, Args: run.Args, Dir: run.Dir, Env: env}}, nil
}
