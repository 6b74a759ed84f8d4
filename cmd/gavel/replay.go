package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
)

func init() { commands = append(commands, replayCommand) }

func replayCommand() *cli.Command {
	return &cli.Command{
		Name: "replay", ArgsUsage: "FILE",
		Usage: "step through a game, verify it, or try a bot on one of its turns",
		Flags: slices.Concat([]cli.Flag{
			boolFlag("verify", "check that the moves and scores follow the rules; you may give several files"),
			&cli.IntFlag{Name: "turn", DefaultText: "the first", Usage: "start at turn `N`"},
			&cli.StringFlag{Name: "bot", Usage: "with --turn: show what this `BOT` answers there"},
			boolFlag("input", "with --turn: print what a bot would be sent, to get to that turn"),
			&cli.BoolFlag{Name: "json", Usage: "with --verify: print one JSON object", DisableDefaultText: true},
			boolFlag("redact", "print a copy that is safe to publish, without the bots' logs, notes and rejected answers"),
		}, storedGameFlags(), pageFlags(), limitFlags()),
		Action: runReplay,
	}
}

func runReplay(c *cli.Context) error {
	if err := atMostOne(c, "verify", "bot", "input", "redact"); err != nil {
		return err
	}
	warnOfUnusedReplayFlags(c)
	if c.Bool("verify") && !wantsPage(c) {
		return verifyReplays(c)
	}
	if c.Bool("json") {
		return usagef(c, "--json goes with --verify: a replay is JSON already, a record a line")
	}
	if err := needArgs(c, 1, 1); err != nil {
		return err
	}
	path := c.Args().First()
	r, err := readReplay(path)
	if err != nil {
		return badinput.Mark(err)
	}
	var game referee.Referee
	if c.IsSet("game") {
		game, err = findGame(c.String("game"))
	}
	switch err = cmp.Or(err, checkStored(c, game, r.Header.Game, r.Header.Rules)); {
	case err != nil:
	case wantsPage(c):
		err = writeReplayPage(c, path, r)
	case c.IsSet("bot") || c.Bool("input"):
		err = atPosition(c, path, r)
	case c.Bool("redact"):
		err = printRedacted(r)
	default:
		err = showReplay(c, path, r)
	}
	return err
}

func readReplay(path string) (*replay.Replay, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("replay %s: it is a folder: name a file in it, or for a contest use gavel standings", path)
	}
	return replay.ReadFile(path)
}

func showReplay(c *cli.Context, path string, r *replay.Replay) error {
	_, board, err := r.Header.Board()
	if err == nil && c.IsSet("turn") {
		_, err = judge.PositionAt(r, c.Int("turn"))
	}
	if err != nil {
		return badinput.Errorf("replay %s: %w", path, err)
	}
	steps := newStepper(os.Stdout, board, isTerminal(os.Stdin) && isTerminal(os.Stdout))
	steps.first, steps.length = c.Int("turn"), turnsIn(r)
	err = r.Walk(board, func(record replay.Record, state game.State) error { return steps.show(c.Context, record, state) })
	switch damage := new(replay.LineError); {
	case errors.As(err, &damage):
		return badinput.Errorf("replay %s: %w", path, err)
	case errors.Is(err, errQuit):
		return nil
	case err == nil && r.Result == nil:
		printf("\nThe replay is cut off after %s: the game has no result.\n", text.Count(steps.turns, "turn"))
	}
	return err
}

func printRedacted(r *replay.Replay) error {
	w := replay.NewWriter(stdout)
	for _, record := range r.All() {
		if w.Write(replay.Redact(record)) != nil {
			return stdout.failure()
		}
	}
	return nil
}

// atPosition serves --input and --bot.
func atPosition(c *cli.Context, path string, r *replay.Replay) error {
	if !c.IsSet("turn") {
		return usagef(c, "say which turn, with --turn N")
	}
	position, err := judge.PositionAt(r, c.Int("turn"))
	if err != nil {
		return fmt.Errorf("replay %s: %w", path, err)
	}
	var specs []string
	if c.IsSet("bot") {
		specs = []string{c.String("bot")}
	}
	bots, settings, err := botsAt(c, r.Header, specs)
	if err != nil {
		return err
	}
	if len(bots) == 0 {
		lines, err := position.Input(settings.Limits)
		printf("%s", lines)
		return err
	}
	var j judge.Judge
	defer j.Close()
	now, err := j.Ask(c.Context, position, bots[0], settings.Limits)
	if err != nil {
		return err
	}
	printComparison(r.Header.Players[now.Seat].Name, position.Played, bots[0].Name, now)
	return nil
}

func printComparison(player string, played *replay.Turn, asked string, now *replay.Turn) {
	row := func(when, name string, t *replay.Turn) []string {
		move := narrate.Move(t.Move)
		if t.Fault != "" {
			move = "lost: " + string(t.Fault)
		}
		return []string{when, name, move, text.Millis(t.MS), t.Note}
	}
	printf("Turn %d, seat %d\n", now.Turn, now.Seat)
	printf("%s", text.Table("lllrl", [][]string{{"", "Bot", "Move", "Time", "Note"}, row("Played", player, played), row("Now", asked, now)}))
	switch {
	case now.Fault != "":
		printf("\nFault: %s", narrate.Fault(&now.Turn, now.Exchange))
		return
	case played.Fault == "" && narrate.Move(now.Move) == narrate.Move(played.Move):
		printf("The move is the same.\n")
	default:
		printf("The move differs.\n")
	}
	if now.Log != "" {
		printf("\nIts log now:\n%s", text.Indent(now.Log, "  | "))
	}
}
