package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/replay"
)

func sandboxFlags() []cli.Flag {
	return []cli.Flag{
		boolFlag("sandbox", "confine each bot to its own files, one core and limited memory, with no network (Linux only)"),
		&cli.StringFlag{Name: "memory", DefaultText: "1GiB", Usage: "in the sandbox, limit each bot's memory to `SIZE`, such as 512M"},
	}
}

// readSandbox lays the sandbox's flags, if they were given, over limits.
func readSandbox(c *cli.Context, limits *replay.Limits) (err error) {
	if c.IsSet("sandbox") {
		if limits.Sandbox = c.Bool("sandbox"); !limits.Sandbox {
			limits.Memory = 0
		}
	}
	if !c.IsSet("memory") {
		return nil
	}
	if !limits.Sandbox {
		return badinput.Flagf("memory", "is enforced only in the sandbox: add --sandbox")
	}
	limits.Memory, err = judge.ParseMemory(c.String("memory"))
	return badinput.Flag("memory", err)
}
