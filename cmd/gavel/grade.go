package main

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/grade"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/entry"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

func init() { commands = append(commands, gradeCommand) }

func gradeCommand() *cli.Command {
	return &cli.Command{
		Name: "grade", ArgsUsage: "HANDINS",
		Usage: "play a class's hand-ins against bots that you choose, and say who has passed",
		Flags: slices.Concat(gameFlags(
			&cli.StringSliceFlag{Name: "against", KeepSpace: true, Usage: "an opponent, and the share of the points needed against it, as `BOT=SHARE`: greedy=0.6 asks for 60%"},
			&cli.IntFlag{Name: "games", DefaultText: "20, or enough for every map", Usage: "play `N` games against each opponent; with --resume, the new total"},
			&cli.StringFlag{Name: "feedback", Usage: "write a page for each student into `DIR`"},
			boolFlag("csv", "print the grades as CSV"),
			playersFlag(), compressFlag(),
		), runFlags()),
		Action: func(c *cli.Context) error {
			// Building a class takes long enough to check this first.
			_, badSeed := readSeed(c)
			if err := cmp.Or(atMostOne(c, "csv", "json"), checkFeedback(c), badSeed); err != nil {
				return err
			}
			if c.IsSet("resume") {
				return resumeGrade(c)
			}
			return createGrade(c)
		},
	}
}

func checkFeedback(c *cli.Context) error {
	if !c.IsSet("feedback") {
		return nil
	}
	dir := c.String("feedback")
	warnOfTilde(dir, dir)
	inside, err := filepath.Rel(dir, c.String("out"))
	if c.IsSet("out") && err == nil && filepath.IsLocal(inside) {
		return badinput.Flagf("feedback", "is for the students, and cannot hold --out, which has everyone's code: choose another folder")
	}
	return grade.CheckFeedbackDir(dir)
}

func createGrade(c *cli.Context) error {
	spec := contest.Spec{Kind: contest.Grade}
	if err := cmp.Or(needArgs(c, 1, 1), readCount(c, "games", &spec.Games), readCount(c, "players", &spec.Players)); err != nil {
		return err
	}
	if out := c.String("out"); out != "" && paths.Exists(filepath.Join(out, "contest.json")) {
		return badinput.Errorf("%s holds a grade or a contest already: choose a new folder, or add new hand-ins to it with gavel grade %s --resume %[1]s",
			text.Shell(out), text.Shell(c.Args().First()))
	}
	o, err := gameOptions(c, judge.Options{})
	if err != nil {
		return err
	}
	if spec.Entrants, spec.Needs, err = readBaselines(c, o.Referee); err != nil {
		return err
	}
	// A hand-in must not change the clock for the others, so only the baselines have a say.
	if spec.Settings, err = settingsFor(c, o, spec.Entrants); err != nil {
		return err
	}
	if err := spec.Check(); err != nil {
		return badinput.Mark(err)
	}
	if err := errors.Join(bot.BuildAll(c.Context, spec.Entrants, spec.Settings.Limits)...); err != nil {
		return err
	}
	class, err := buildClass(c, spec.Settings)
	if err != nil {
		return err
	}
	var roster grade.Roster
	spec.Entrants = append(spec.Entrants, roster.Enter(class, spec.Entrants, len(spec.Needs)).Entrants...)
	return playInto(c, spec.Entrants, func() (*contest.Folder, error) {
		folder, err := createFolder(c, "grade", spec)
		if err != nil {
			return nil, err
		}
		return folder, roster.Write(folder.Dir)
	})
}

// readBaselines reads each --against, which is a BOT argument, = and a share.
func readBaselines(c *cli.Context, game referee.Referee) (bots []bot.Bot, needs []float64, err error) {
	if !c.IsSet("against") {
		return nil, nil, usagef(c, "say what a hand-in must beat, as in --against random=0.9 for 90%% of the points against random")
	}
	var args []string
	for _, given := range c.StringSlice("against") {
		at := strings.LastIndex(given, "=")
		number, isPercent := strings.CutSuffix(strings.TrimSpace(given[at+1:]), "%")
		share, err := strconv.ParseFloat(number, 64)
		if isPercent {
			share /= 100
		}
		if valid := share >= 0 && share <= 1; at < 1 || err != nil || !valid {
			return nil, nil, badinput.Flagf("against", "takes a bot, = and a share of the points from 0 to 1, as in greedy=0.6 or greedy=60%%, not %q", text.Clip(given, 100))
		}
		if slices.Contains(args, given[:at]) {
			return nil, nil, badinput.Flagf("against", "names %s twice: give it one share", text.Shell(given[:at]))
		}
		args, needs = append(args, given[:at]), append(needs, share)
	}
	bots, err = entry.ParseAll(args, gamedir.Resolver(game, "."))
	return bots, needs, badinput.Mark(err)
}

// buildClass reads the hand-ins that the argument names, and builds them.
func buildClass(c *cli.Context, settings judge.Settings) (*entry.Class, error) {
	path := c.Args().First()
	if paths.Exists(filepath.Join(path, "contest.json")) {
		return nil, badinput.Errorf("%s holds results, not hand-ins: to see its grades, run gavel grade --resume %[1]s", text.Shell(path))
	}
	class, err := entry.ReadClass(path, settings.Game)
	if err != nil {
		return nil, err
	}
	if len(class.Handins) == 0 {
		return nil, badinput.Errorf("%s holds no hand-in: give a course platform's export, or a folder with a folder for each student", text.Shell(path))
	}
	warnOfStrangers(settings.Limits)
	progressf("Building %s from %s", text.Count(len(class.Handins), "hand-in"), cmp.Or(class.Platform, path))
	for i, h := range class.Handins {
		if h.Bot.Notice != "" {
			notice("%s: %s", h.Bot.Name, h.Bot.Notice)
		}
		// Each is copied, so that a later hand-in in its place does not change it.
		class.Handins[i].Bot.Stored = true
	}
	return class, class.Build(c.Context, settings.Limits)
}

// warnOfStrangers comes before the first hand-in is built or run.
func warnOfStrangers(limits replay.Limits) {
	if !limits.Sandbox {
		notice("warning: without --sandbox, strangers' code is about to run as you, and can read and change all that you can")
	}
}

func resumeGrade(c *cli.Context) error {
	var growth contest.Growth
	if err := cmp.Or(needArgs(c, 0, 1), readCount(c, "games", &growth.Games)); err != nil {
		return err
	}
	folder, err := openToResume(c, "feedback", "csv")
	if err != nil {
		return err
	}
	spec := &folder.Spec
	if spec.Kind != contest.Grade {
		return badinput.Errorf("%s is no grade. Go on with: %s", text.Shell(folder.Dir), resumeCommand(folder))
	}
	roster, err := grade.ReadRoster(folder.Dir)
	if errors.Is(err, fs.ErrNotExist) && c.NArg() > 0 {
		roster = &grade.Roster{}
	} else if err != nil {
		return err
	}
	if c.NArg() > 0 {
		class, err := buildClass(c, spec.Settings)
		if err != nil {
			return err
		}
		change := roster.Enter(class, spec.Entrants, len(spec.Needs))
		growth.Entrants = change.Entrants
		noteChange(change)
	} else if last := folder.Planned() - 1; growth.Games > spec.Games || last >= 0 && !paths.Exists(folder.ReplayPath(last)) {
		warnOfStrangers(spec.Settings.Limits)
	}
	return playInto(c, slices.Concat(spec.Entrants, growth.Entrants), func() (*contest.Folder, error) {
		grown, err := folder.Extend(growth)
		if err != nil || c.NArg() == 0 {
			return grown, err
		}
		return grown, roster.Write(grown.Dir)
	})
}

func noteChange(change grade.Change) {
	if len(change.New) > 0 {
		progressf("New in this grade: %s", someOf(change.New))
	}
	if len(change.Replaced) > 0 {
		progressf("Graded again, as the hand-in has changed or now builds otherwise: %s", someOf(change.Replaced))
	}
	if len(change.New)+len(change.Replaced) == 0 {
		progressf("No hand-in is new or has changed")
	}
}

// someOf lists the first few names, and counts the rest.
func someOf(names []string) string {
	const mostNamed = 10
	if len(names) > mostNamed {
		names = append(names[:mostNamed-1:mostNamed-1], text.Count(len(names)-mostNamed+1, "other"))
	}
	return text.Line(text.List(names, "and"))
}
