package main

import (
	"errors"
	"log/slog"
	"math"
	"net"
	"os"
	"slices"
	_ "time/tzdata" // A deadline may name its zone on a server that has no zone files.

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena"
	"github.com/gavel-judge/gavel/judge/replay"
)

const deadlineForms = `"2030-03-01 17:00 Europe/Paris", 2030-03-01T17:00:00+01:00, +2h or none`

func init() { commands = append(commands, serveCommand) }

func serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "run an arena: a web site that takes bots, ranks them as they come, and plays a finale",
		Description: "The first start stores the flags for the game and the finale, and prints the organiser's token.\n" +
			"Later starts need only --data. Every bot runs in the sandbox, in a new process for each game.",
		Flags: slices.Concat([]cli.Flag{
			dataFlag(),
			&cli.StringFlag{Name: "addr", Value: "127.0.0.1:8080", Usage: "serve the site on `ADDR`; :8080 lets other machines reach it"},
			&cli.StringSliceFlag{Name: "deadline", KeepSpace: true, Usage: "close entries at `[SECTION=]TIME`: " + deadlineForms},
			&cli.IntFlag{Name: "jobs", DefaultText: "one for each core but one", Usage: "play `N` games at once"},
			&cli.IntFlag{Name: "ladder-mb", Value: arena.DefaultLadderBytes >> 20, Usage: "keep at most `N` MiB of replays from the ladder, which is the games before the finale"},
			boolFlag("change-settings", "replace the stored flags with those given now, and check the entries again"),
			boolFlag("verbose", "log every request"),
		}, arenaPlanFlags(), clusterFlags()),
		Action: serve,
	}
}

func arenaPlanFlags() []cli.Flag { return gameFlags(planFlags()...) }

// arenaJobs leaves a core to the site, so that a crowd of visitors costs no bot its turn.
func arenaJobs() int { return max(1, cores()-1) }

func serve(c *cli.Context) error {
	config, err := readArena(c)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.String("addr"))
	if err != nil {
		return badinput.Errorf("cannot listen on %s: %w; give --addr a free HOST:PORT", c.String("addr"), errors.Unwrap(err))
	}
	defer listener.Close()
	var stop func()
	if config.Remote, stop, err = startCluster(c, nil); err != nil {
		return err
	}
	defer stop()
	return arena.Serve(c.Context, listener, config)
}

func readArena(c *cli.Context) (config arena.Config, err error) {
	if err := needArgs(c, 0, 0); err != nil {
		return config, err
	}
	config = arena.Config{
		Change: c.Bool("change-settings"), Deadlines: c.StringSlice("deadline"), Jobs: arenaJobs(), Log: arenaLog(c),
		ShowToken: func(token string) error {
			printf("The organiser's token, which is shown only this once: %s\n", token)
			return stdout.failure()
		},
	}
	config.Executable, _ = os.Executable() // Without it, the site only says how to build gavel.
	config.Keep = !config.Change && !slices.ContainsFunc(arenaPlanFlags(), func(f cli.Flag) bool {
		return c.IsSet(f.Names()[0]) && f.Names()[0] != "sandbox" && f.Names()[0] != "fresh"
	})
	if config.Dir, err = readData(c); err != nil {
		return config, err
	}
	if c.IsSet("jobs") {
		if config.Jobs, err = readClusterJobs(c); err != nil {
			return config, err
		}
	}
	var megabytes int
	if err := readCount(c, "ladder-mb", &megabytes); err != nil {
		return config, err
	}
	config.LadderBytes = int64(min(megabytes, math.MaxInt32)) << 20
	config.Plan, err = readArenaPlan(c)
	return config, err
}

func readArenaPlan(c *cli.Context) (plan arena.Plan, err error) {
	o, err := gameOptions(c, judge.Options{Limits: replay.Limits{Sandbox: true, Fresh: true}})
	if err != nil {
		return plan, err
	}
	if !o.Limits.Sandbox || !o.Limits.Fresh {
		return plan, usagef(c, "--sandbox and --fresh are always on in an arena")
	}
	if plan.Contest.Settings, err = settingsFor(c, o, nil); err != nil {
		return plan, err
	}
	if c.IsSet("seed") {
		seed, err := readSeed(c)
		if err != nil {
			return plan, err
		}
		plan.Seed = &seed
	}
	return plan, readPlan(c, &plan.Contest)
}

// arenaLog writes key=value lines for a person, and JSON lines for a program.
func arenaLog(c *cli.Context) *slog.Logger {
	options := &slog.HandlerOptions{}
	if c.Bool("verbose") {
		options.Level = slog.LevelDebug
	}
	if isTerminal(os.Stderr) {
		return slog.New(slog.NewTextHandler(os.Stderr, options))
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, options))
}
