package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/referee"
)

func init() { commands = append(commands, standingsCommand) }

func standingsCommand() *cli.Command {
	return &cli.Command{
		Name: "standings", ArgsUsage: "DIR",
		Usage: "show the results of a contest or a match again, or verify them",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "entrant", Usage: "show the faults and the lost games of the entrant called `NAME`"},
			boolFlag("verify", "check that every game followed the rules, and is the one that was planned"),
			boolFlag("csv", "print the table as CSV"),
			boolFlag("sandbox", "with --verify and --game: run the game's referee in the sandbox"),
			excludeFlag(), byFlag(), jsonFlag(),
		}, storedGameFlags(), siteFlags()),
		Action: showStandings,
	}
}

func showStandings(c *cli.Context) error {
	if err := cmp.Or(needArgs(c, 1, 1), atMostOne(c, "entrant", "verify", "csv", "by"), atMostOne(c, "by", "html"), atMostOne(c, "csv", "json"), atMostOne(c, "exclude", "verify")); err != nil {
		return err
	}
	folder, err := contest.Open(c.Args().First())
	var game referee.Referee
	if err == nil {
		game, err = gameOfStandings(c, folder)
	}
	if err == nil {
		err = checkReportFlags(c, &folder.Spec)
	}
	if err == nil {
		folder, err = folder.Excluding(c.StringSlice("exclude")...)
	}
	switch {
	case c.Bool("verify") && errors.As(err, new(*strictjson.KeyError)):
		return errors.New(err.Error()) // A failed audit, and not bad input.
	case err != nil:
		return err
	case wantsSite(c):
		return writeSite(c, folder)
	case c.Bool("verify"):
		return printAudit(c, folder, game)
	case c.IsSet("entrant"):
		return printReview(c, folder)
	case folder.Spec.Kind == contest.Tune && !c.Bool("csv"):
		return printTune(c, folder)
	case c.IsSet("by"), folder.Spec.Kind == contest.Match && !c.Bool("csv") && !c.Bool("json"):
		return printMatch(c, folder)
	}
	s, err := folder.Standings()
	if err != nil {
		return err
	}
	return printStandings(c, folder, s)
}

// gameOfStandings returns the game of --game, or nil. Only an audit runs it.
func gameOfStandings(c *cli.Context, folder *contest.Folder) (game referee.Referee, err error) {
	switch {
	case c.Bool("verify"):
		game, err = openGivenGame(c)
	case c.IsSet("sandbox"):
		err = usagef(c, "--sandbox goes with --verify")
	case c.IsSet("game"):
		game, err = findGame(c.String("game"))
	}
	var played [][]byte
	for _, variant := range folder.Spec.Settings.Variants {
		played = append(played, variant.Rules)
	}
	return game, cmp.Or(err, checkStored(c, game, folder.Spec.Settings.Game, played...))
}

func printStandings(c *cli.Context, folder *contest.Folder, s *contest.Standings) error {
	noteTorn(folder, s)
	if folder.Spec.Kind == contest.Match {
		progressf("These are a contest's figures, with each Elo from the field's average. For the match's own: gavel standings %s", text.Shell(folder.Dir))
	}
	if s.Games < s.Planned && (c.Bool("json") || c.Bool("csv")) {
		progressf("%s", unfinished(folder, s))
	}
	switch {
	case c.Bool("json"):
		return printJSON(s)
	case c.Bool("csv"):
		return printCSV(s)
	}
	if len(s.Excluded) > 0 {
		printf("%s\n\n", exclusion(folder, s))
	}
	printf("%s", standingsTable(s))
	if s.Bracket != nil {
		printKnockout(folder, s)
	} else if s.Games > 0 {
		printf("\n%s", crossTable(s, pageWidth()))
	}
	printNotes(folder, s)
	return nil
}

func printNotes(folder *contest.Folder, s *contest.Standings) {
	printLeagueNotes(folder)
	if folder.Spec.Kind == contest.Gauntlet {
		printf("\nA gauntlet is ranked by points a game, as its first entrant plays the most.\n")
	}
	if folder.Spec.Kind == contest.Grade {
		printf("\nThis is a grade, so the table is ranked by points a game. To see who passed: %s\n", resumeCommand(folder))
	}
	if late := folder.Spec.Latecomers(); len(late) > 0 && folder.Spec.Kind == contest.RoundRobin && folder.RankedByMean() {
		printf("\nThe table is ranked by points a game, as a late entrant cannot play exactly as often in this design.\n")
	}
	if s.Games < s.Planned {
		printf("\n%s\n", unfinished(folder, s))
	}
	var faulty []string
	for _, r := range s.Rows {
		if r.Faults > 0 {
			faulty = append(faulty, r.Name)
		}
	}
	printFaultHint(folder, faulty)
}

func unfinished(folder *contest.Folder, s *contest.Standings) string {
	state := fmt.Sprintf("%d of %s", s.Rounds, text.Count(folder.Rounds(), "round"))
	switch {
	case s.Bracket != nil:
		state = "the knockout has no winner yet"
	case s.Games == 0:
		state = "there is nothing to rank yet"
	case s.Games+s.ExcludedGames != folder.GamesIn(s.Rounds):
		state = "a round is part played, so the table is not balanced"
	}
	return fmt.Sprintf("Played %s of %s: %s.\nGo on with: %s", text.Number(s.Games), text.Count(s.Planned, "game"), state, resumeCommand(folder))
}

func printFaultHint(folder *contest.Folder, faulty []string) {
	const mostNamed = 5
	if len(faulty) == 0 {
		return
	}
	names := faulty
	if len(faulty) > mostNamed {
		names = append(faulty[:mostNamed-1:mostNamed-1], text.Count(len(faulty)-mostNamed+1, "other"))
	}
	flag := "--entrant " + text.Shell(faulty[0])
	if faulty[0][0] == '-' {
		flag = "--entrant=" + text.Shell(faulty[0])
	}
	printf("\n%s had faults. To see why: gavel standings %s %s\n", text.Line(text.List(names, "and")), text.Shell(folder.Dir), flag)
}

func printCSV(s *contest.Standings) error {
	rows := [][]string{{"rank", "name", "games", "wins", "draws", "losses", "points", "score", "faults", "elo", "elo_low", "elo_high"}}
	number := func(x *float64) string {
		if x == nil {
			return ""
		}
		return strconv.FormatFloat(*x, 'f', -1, 64)
	}
	for _, r := range s.Rows {
		rows = append(rows, []string{
			strconv.Itoa(r.Rank), text.Cell(r.Name), strconv.Itoa(r.Games), strconv.Itoa(r.Wins), strconv.Itoa(r.Draws), strconv.Itoa(r.Losses),
			number(&r.Points), strconv.FormatInt(r.Score, 10), strconv.Itoa(r.Faults), number(r.Elo), number(r.EloLow), number(r.EloHigh),
		})
	}
	rows = withRelative(rows, s, "relative", number)
	return csv.NewWriter(stdout).WriteAll(withExcluded(withReached(rows, s, "reached", len(rows[0])), s))
}
