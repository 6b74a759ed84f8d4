package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
)

// runFlags say how a contest or a match is run. All but --out go with --resume.
func runFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "out", Usage: "keep the games in `DIR`", DefaultText: "a new folder in " + outDir},
		&cli.StringFlag{Name: "resume", Usage: "play the games that `DIR` lacks"},
		&cli.StringFlag{Name: "time", Usage: "stop after the last whole round that fits in a `TIME` such as 20m"},
		watchFlag(), titleFlag("watch"), jobsFlag(), jsonFlag(),
	}, clusterFlags()...)
}

// createOrResume is the whole of a command that plays into a folder.
func createOrResume(c *cli.Context, kind string, read func(*cli.Context) (contest.Spec, error)) (err error) {
	var folder *contest.Folder
	var spec contest.Spec
	if c.IsSet("resume") {
		if folder, err = openToResume(c); err != nil {
			return err
		}
		spec = folder.Spec
	} else if c.IsSet("add") {
		return usagef(c, "--add goes with --resume DIR: for a new contest, name the bot with the others")
	} else if spec, err = read(c); err != nil {
		return err
	}
	if err := checkReportFlags(c, &spec); err != nil {
		return err
	}
	options, err := runOptions(c)
	if err != nil {
		return err
	}
	growth, err := readGrowth(c, folder)
	if err != nil {
		return err
	}
	remote, stopCluster, err := startCluster(c, slices.Concat(spec.Entrants, growth.Entrants))
	if err != nil {
		return err
	}
	defer stopCluster()
	options.Remote = remote
	if folder == nil {
		folder, err = createFolder(c, kind, spec)
	} else {
		folder, err = folder.Extend(growth)
	}
	if err != nil {
		return err
	}
	return playFolder(c, folder, options)
}

func openToResume(c *cli.Context) (*contest.Folder, error) {
	const why = "--resume takes the entrants and settings from the folder"
	if c.NArg() > 0 {
		return nil, usagef(c, "%s: leave out %s", why, text.Shell(c.Args().First()))
	}
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		isRunFlag := slices.ContainsFunc(append(runFlags(), reportFlags()...), func(f cli.Flag) bool { return f.Names()[0] == name })
		if c.IsSet(name) && !slices.Contains([]string{"game", "games", "add"}, name) && (!isRunFlag || name == "out") {
			return nil, usagef(c, "%s: leave out --%s", why, name)
		}
	}
	folder, err := contest.Open(c.String("resume"))
	if err == nil && c.IsSet("game") && folder.GameDir() == "" {
		return nil, usagef(c, "%s: leave out --game", why)
	}
	return folder, err
}

func runOptions(c *cli.Context) (o contest.Options, err error) {
	if c.IsSet("time") {
		if o.Time, err = time.ParseDuration(c.String("time")); err != nil || o.Time <= 0 {
			return o, badinput.Flagf("time", "takes a time above zero, with its unit, such as 90s, 20m or 1h30m, not %q", c.String("time"))
		}
	}
	if o.Even = c.Bool("watch"); c.IsSet("resume") && c.IsSet("game") {
		o.MendedGame = c.String("game")
	}
	o.Jobs, err = readClusterJobs(c)
	return o, err
}

func createFolder(c *cli.Context, kind string, spec contest.Spec) (_ *contest.Folder, err error) {
	spec.Compress = c.Bool("compress")
	if spec.Seed, err = readSeed(c); err != nil {
		return nil, err
	}
	if dir := c.String("out"); dir != "" {
		warnOfTilde(dir, dir)
		return contest.Create(dir, spec)
	}
	dir, err := newOutput(kind, "", func(path string) error { return os.Mkdir(path, 0o755) })
	if err != nil {
		return nil, err
	}
	folder, err := contest.Create(dir, spec)
	if err != nil {
		// Each goes only if it is empty.
		_, _ = os.Remove(dir), os.Remove(outDir)
	}
	return folder, err
}

func playFolder(c *cli.Context, folder *contest.Folder, o contest.Options) error {
	w, err := watchContest(c, folder)
	if err != nil {
		return err
	}
	defer w.close()
	bar := newProgressBar(folder, o.Time)
	var final *contest.Standings
	o.Progress, o.Notice, o.Finished = bar.update, bar.notice, func(s *contest.Standings) { final = s }
	err = folder.Run(c.Context, o)
	bar.close()
	if final == nil {
		if bar.started {
			progressf("Kept %s. Go on with: %s", text.Count(bar.now.Done, "finished game"), resumeCommand(folder))
			if errors.As(err, new(*referee.Failure)) {
				progressf("No bot has lost by this. First mend the referee, in the game's folder or in %s.", text.Shell(folder.GameDir()))
			}
			if o.Remote != nil {
				progressf("For workers to go on too, add the same --listen or --nats, and the same token.")
			}
		}
		return err
	}
	defer w.linger(c)
	if folder.Spec.Kind == contest.Match {
		return errors.Join(printMatch(c, folder), err)
	}
	return errors.Join(printStandings(c, folder, final), err)
}

func resumeCommand(folder *contest.Folder) string {
	if kind := folder.Spec.Kind; kind == contest.Match || kind == contest.Grade {
		return "gavel " + string(kind) + " --resume " + text.Shell(folder.Dir)
	}
	return "gavel contest --resume " + text.Shell(folder.Dir)
}
