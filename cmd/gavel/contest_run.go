package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
)

// runFlags say how a contest or a match is run. All but --out go with --resume.
func runFlags() []cli.Flag { return append(localRunFlags(), clusterFlags()...) }

func localRunFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "out", Usage: "keep the games in `DIR`", DefaultText: "a new folder in " + outDir},
		&cli.StringFlag{Name: "resume", Usage: "go on with the run in `DIR`, and play the games that it still lacks"},
		&cli.StringFlag{Name: "time", Usage: "play as many whole rounds as fit in this `TIME`, such as 20m"},
		watchFlag(), titleFlag("watch"), jobsFlag(), jsonFlag(),
	}
}

// createOrResume is the whole of a command that plays into a folder.
func createOrResume(c *cli.Context, kind string, read func(*cli.Context) (contest.Spec, error)) error {
	if c.IsSet("resume") {
		return resume(c)
	} else if c.IsSet("add") {
		return usagef(c, "--add goes with --resume DIR: for a new contest, name the bot with the others")
	}
	spec, err := read(c)
	if err == nil {
		err = checkReportFlags(c, &spec)
	}
	if err != nil {
		return err
	}
	return playInto(c, spec.Entrants, func() (*contest.Folder, error) { return createFolder(c, kind, spec) })
}

func resume(c *cli.Context) error {
	if c.NArg() > 0 {
		return usagef(c, "%s: leave out %s", fixedByFolder, text.Shell(c.Args().First()))
	}
	folder, err := openToResume(c, "add")
	if err == nil {
		err = checkReportFlags(c, &folder.Spec)
	}
	if err != nil {
		return err
	}
	growth, err := readGrowth(c, folder)
	if err != nil {
		return err
	}
	return playInto(c, slices.Concat(folder.Spec.Entrants, growth.Entrants), func() (*contest.Folder, error) { return folder.Extend(growth) })
}

// playInto plays in the folder that write makes or changes, which it calls only
// once the run's own flags have proved good.
func playInto(c *cli.Context, entrants []bot.Bot, write func() (*contest.Folder, error)) error {
	options, err := runOptions(c)
	if err != nil {
		return err
	}
	return withCluster(c, entrants, write, func(folder *contest.Folder, remote contest.Remote) error {
		options.Remote = remote
		return playFolder(c, folder, options)
	})
}

// withCluster starts the cluster that the flags ask for, if any, and only then
// writes the folder. The cluster lasts until play returns.
func withCluster(c *cli.Context, entrants []bot.Bot, write storeFunc, play func(*contest.Folder, contest.Remote) error) error {
	remote, stopCluster, err := startCluster(c, entrants)
	if err != nil {
		return err
	}
	defer stopCluster()
	folder, err := write()
	if err != nil {
		return err
	}
	return play(folder, remote)
}

const fixedByFolder = "--resume takes the entrants and settings from the folder"

// openToResume refuses the flags that say what is played, apart from those allowed.
func openToResume(c *cli.Context, allowed ...string) (*contest.Folder, error) {
	allowed = append(allowed, "game", "games")
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		isRunFlag := slices.ContainsFunc(append(runFlags(), reportFlags()...), func(f cli.Flag) bool { return f.Names()[0] == name })
		if c.IsSet(name) && !slices.Contains(allowed, name) && (!isRunFlag || name == "out") {
			return nil, usagef(c, "%s: leave out --%s", fixedByFolder, name)
		}
	}
	folder, err := contest.Open(c.String("resume"))
	if err == nil && folder.Spec.Kind == contest.League {
		return nil, badinput.Errorf("%s holds a league: go on with %s", folder.Dir, resumeCommand(folder))
	}
	if err == nil && c.IsSet("game") && folder.GameDir() == "" {
		return nil, usagef(c, "%s: leave out --game", fixedByFolder)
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
	if folder.Spec.Kind == contest.Tune {
		return playTune(c, folder, o)
	}
	w, err := watchContest(c, folder)
	if err != nil {
		return err
	}
	defer w.close()
	if folder.Spec.Kind == contest.Knockout {
		o.Progress = announceRounds(folder)
	}
	final, err := runFolder(c, folder, o, resumeCommand(folder))
	if final == nil {
		return err
	}
	defer w.linger(c)
	if folder.Spec.Kind == contest.Match {
		return errors.Join(printMatch(c, folder), err)
	}
	if folder.Spec.Kind == contest.Grade {
		return errors.Join(printGrades(c, folder, final), err)
	}
	return errors.Join(printStandings(c, folder, final), err)
}

// runFolder plays a folder's games and shows how far they are. If the run is cut
// off, it says to go on with the command resume, and final is nil.
func runFolder(c *cli.Context, folder *contest.Folder, o contest.Options, resume string) (final *contest.Standings, err error) {
	bar, also := newProgressBar(folder, o.Time), o.Progress
	o.Notice, o.Finished = bar.notice, func(s *contest.Standings) { final = s }
	o.Progress = func(p contest.Progress) {
		if bar.update(p); also != nil {
			also(p)
		}
	}
	err = folder.Run(c.Context, o)
	if bar.close(); final == nil && bar.started {
		progressf("Kept %s. Go on with: %s", text.Count(bar.now.Done, "finished game"), resume)
		if errors.As(err, new(*referee.Failure)) {
			progressf("No bot has lost by this. First mend the referee, in the game's folder or in %s.", text.Shell(folder.GameDir()))
		}
		if o.Remote != nil {
			progressf("For workers to go on too, add the same --listen or --nats, and the same token.")
		}
	}
	return final, err
}

func resumeCommand(folder *contest.Folder) string {
	if folder.Spec.Kind == contest.League {
		return "gavel league " + text.Shell(folder.Dir)
	}
	if kind := folder.Spec.Kind; kind == contest.Match || kind == contest.Grade || kind == contest.Tune {
		return "gavel " + string(kind) + " --resume " + text.Shell(folder.Dir)
	}
	return "gavel contest --resume " + text.Shell(folder.Dir)
}
