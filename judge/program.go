package judge

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/link"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// program says how the bot is started under the limits.
func (j *Judge) program(b *bot.Bot, limits replay.Limits) (link.Program, error) {
	run, err := b.Invocation()
	if err != nil {
		return link.Program{}, err
	}
	var own []string
	// A command's program may be an interpreter, which the sandbox sees to.
	if b.Kind != bot.Bundled && (b.Kind != bot.Command || b.Path != run.Path) {
		own = append(own, b.Path)
	}
	if b.Script != "" {
		own = append(own, b.Script)
	}
	return j.programFor(run, limits, own...), nil
}

// programFor says how to start anything under the limits. In the sandbox it
// sees its runtime and the files and folders in show.
func (j *Judge) programFor(run bot.Invocation, limits replay.Limits, show ...string) link.Program {
	command := process.Command{Path: run.Path, Args: run.Args, Dir: run.Dir}
	if limits.Sandbox {
		command.Sandbox = &sandbox.Spec{Memory: cmp.Or(limits.Memory, DefaultMemory), Files: show, OwnCore: limits.Ponder}
	} else {
		command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GAVEL_TOKEN=") })
	}
	return link.Program{Pool: &j.pool, Command: command}
}
