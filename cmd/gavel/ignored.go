package main

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// warnIgnored names each of the flags that is set, and says why it does nothing.
func warnIgnored(c *cli.Context, why string, names ...string) {
	for _, name := range names {
		if c.IsSet(name) {
			notice("warning: --%s is ignored: %s", name, why)
		}
	}
}

func warnOfUnusedReplayFlags(c *cli.Context) {
	if c.Bool("verify") {
		warnIgnored(c, "--verify checks the whole replay", "turn")
	} else if c.Bool("redact") && !wantsPage(c) {
		warnIgnored(c, "--redact prints the whole replay", "turn")
	}
	if !c.IsSet("bot") && !c.Bool("input") {
		warnIgnored(c, "it goes with --bot or --input", "turn-ms", "setup-ms", "bank-ms", "increment-ms", "forfeit", "ponder", "fresh")
	}
}

func warnOfSubmitFolder(c *cli.Context) {
	to := c.String("to")
	warnOfTilde(to, to)
	warnIgnored(c, "only an arena takes one, and "+text.Shell(to)+" is a folder", "token")
	if paths.Exists(filepath.Join(to, "contest.json")) {
		notice("warning: %s is a contest's folder, and its entrants are fixed: this entry will not play in it. Submit to a folder of entries, and start a new contest from that", text.Shell(to))
	}
}

// warnOfTilde is for a path to write to that no shell has expanded. used is
// what it is taken for.
func warnOfTilde(given, used string) {
	if given == "~" || strings.HasPrefix(filepath.ToSlash(given), "~/") {
		if absolute, err := filepath.Abs(used); err == nil {
			used = absolute
		}
		notice("warning: only a shell reads ~ as your home folder, so %s means %s here: write the path in full", text.Shell(given), text.Shell(used))
	}
}
