package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/judge/cluster"
)

func init() { commands = append(commands, workerCommand) }

func workerCommand() *cli.Command {
	return &cli.Command{
		Name: "worker", ArgsUsage: "--nats URL",
		Usage: "play games for a contest that runs on another machine",
		Description: "Start contest, match or serve with --listen :4222, and it prints this command.\n" +
			"A worker may join and leave at any time: Ctrl-C hands its games back.",
		Flags: append(accessFlags(""),
			jobsFlag(),
			boolFlag("no-sandbox", "run bots without the sandbox; it then cannot join a contest that has --sandbox"),
			boolFlag("once", "exit when the contest is over, rather than wait for another"),
			&cli.StringFlag{Name: "name", DefaultText: "the host and process id", Usage: "call this worker `NAME` in the replays"},
			&cli.StringFlag{Name: "cache", DefaultText: "gavel/worker in the user's cache", Usage: "keep bots and maps in `DIR`"},
		),
		Action: runWorker,
	}
}

func runWorker(c *cli.Context) error {
	if c.NArg() > 0 || c.String("nats") == "" {
		return usagef(c, "worker takes no arguments, and needs --nats URL: the coordinator prints the whole command")
	}
	jobs, err := readJobs(c)
	if err != nil {
		return err
	}
	return cluster.Work(c.Context, cluster.WorkerOptions{
		Access: readAccess(c), Name: c.String("name"), Jobs: jobs, NoSandbox: c.Bool("no-sandbox"),
		Cache: c.String("cache"), Once: c.Bool("once"), Log: progressf,
	})
}
