// Gavel is a judge for programming contests between game-playing programs.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/internal/version"
)

// exitInterrupted is the status of a shell command that Ctrl-C ended.
const exitInterrupted = 130

// errReported is a failure that the command has explained already.
var errReported = errors.New("failed")

// commands is filled by the init function in each command's file.
var commands []func() *cli.Command

// helpOrder lists the commands as help shows them.
var helpOrder = []string{
	"play", "contest", "match", "league", "tune", "grade", "standings", "export", "replay", "check", "submit", "init", "maps", "bot", "referee",
	"serve", "entrant", "worker", "doctor", "completion",
}

func main() { os.Exit(run(os.Args)) }

func run(args []string) int {
	if len(args) == 2 && args[1] == manWord {
		printMan(newApp())
		return exitStatus(stdout.failure())
	}
	if len(args) > 1 && args[1] == completeWord {
		complete(newApp(), args[2:])
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer prepareConsole()()
	defer closeGames()
	// A second Ctrl-C ends the process at once. The keepers then kill the bots.
	context.AfterFunc(ctx, stop)
	app := newApp()
	args, err := flagsFirst(app, expandWildcards(args))
	if err == nil {
		// Only --version and the main help show it, and finding it may take a run of git.
		if len(args) < 2 || strings.HasPrefix(args[1], "-") {
			app.Version = version.Find()
		}
		err = app.RunContext(ctx, args)
	}
	if err != nil && ctx.Err() != nil {
		notice("interrupted")
		return exitInterrupted
	}
	return exitStatus(cmp.Or(err, stdout.failure()))
}

func exitStatus(err error) int {
	if err != nil && !errors.Is(err, errReported) {
		notice("%v", err)
	}
	return badinput.ExitStatus(err)
}

func newApp() *cli.App {
	recorded, _ := version.Recorded()
	app := &cli.App{
		Name:  "gavel",
		Usage: "a judge for contests between game-playing programs",
		Description: "To see it work:\n\n  gavel contest random greedy gain\n\n" +
			"A BOT is the name of a bundled bot (gavel bot lists them), a file, a folder, or a\n" +
			`command in quotes, such as "python3 bot.py --depth 3". Put NAME= in front to name it.` + "\n" +
			"Write course:Player.java for a Java class from the Voronoi course, and icfp:PATH for\n" +
			"a Lambda Punter entry from 2017.",
		Version: recorded,
		Writer:  stdout,
		// A generator's spec holds commas.
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              usageError,
	}
	for _, build := range commands {
		app.Commands = append(app.Commands, prepare(build()))
	}
	slices.SortFunc(app.Commands, func(a, b *cli.Command) int {
		return slices.Index(helpOrder, a.Name) - slices.Index(helpOrder, b.Name)
	})
	return app
}

func prepare(command *cli.Command) *cli.Command {
	// A bot or a file may be called "help".
	command.HideHelpCommand = true
	command.OnUsageError = usageError
	for _, sub := range command.Subcommands {
		prepare(sub)
	}
	return command
}

func usageError(c *cli.Context, err error, _ bool) error {
	return usagef(c, "%v", err)
}

// usagef reports a command line that will not do.
func usagef(c *cli.Context, format string, args ...any) error {
	return badinput.Errorf("%s (see %s --help)", text.Line(fmt.Sprintf(format, args...)), c.Command.HelpName)
}

// needArgs checks the number of arguments. A most of -1 is no limit.
func needArgs(c *cli.Context, least, most int) error {
	if n := c.NArg(); n < least || most >= 0 && n > most {
		return usagef(c, "%s takes %s, and got %s", c.Command.Name, strings.TrimSpace(c.Command.ArgsUsage+" [flags]"), text.Count(n, "argument"))
	}
	return nil
}

// atMostOne refuses flags that do not go together.
func atMostOne(c *cli.Context, names ...string) error {
	given := slices.DeleteFunc(names, func(name string) bool { return !c.IsSet(name) })
	if len(given) > 1 {
		return usagef(c, "--%s and --%s do not go together", given[0], given[1])
	}
	return nil
}
