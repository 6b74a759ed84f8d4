// Package launch turns a program and a game's limits into a command, for bots
// and referees alike.
package launch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Program is something to start. A bot.Invocation converts to it.
type Program struct {
	Path string
	// Args includes the program's own name.
	Args []string
	Dir  string
	// Files are the files and folders that it sees in the sandbox, beside its runtime.
	Files []string
}

// Command says how to start the program under the limits.
func (p Program) Command(limits replay.Limits) process.Command {
	command := process.Command{Path: p.Path, Args: p.Args, Dir: p.Dir}
	if limits.Sandbox {
		command.Sandbox = &sandbox.Spec{Memory: cmp.Or(limits.Memory, sandbox.DefaultMemory), Files: p.Files, OwnCore: limits.Ponder}
	} else {
		command.Env = slices.DeleteFunc(environment(), func(pair string) bool { return strings.HasPrefix(pair, "GAVEL_TOKEN=") })
	}
	return command
}
