package main

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/bracket"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
)

func extraPairsFlag() cli.Flag {
	return &cli.IntFlag{Name: "extra-pairs", DefaultText: "3", Usage: "in a knockout, two bots that are level play up to `N` more pairs of games; after that the total score decides, and then the seeding"}
}

func seedingFlag() cli.Flag {
	return &cli.StringFlag{Name: "seeding", DefaultText: "the order given", Usage: "order a knockout's bots by the standings of the contest in `DIR`, so that the best meet last"}
}

// readSeeding returns the standings that --seeding names, or nil.
func readSeeding(c *cli.Context, kind contest.Kind) (*contest.Standings, error) {
	if !c.IsSet("seeding") {
		return nil, nil
	} else if kind != contest.Knockout {
		return nil, badinput.Flagf("seeding", "is for --format knockout")
	}
	earlier, err := contest.Open(c.String("seeding"))
	if err != nil {
		return nil, badinput.Flagf("seeding", "takes an earlier contest's folder: %w", err)
	}
	s, err := earlier.Standings()
	switch {
	case err != nil:
		return nil, err
	case s.Games == 0:
		return nil, badinput.Flagf("seeding", "needs standings, and %s has no finished game. Play it with: %s", earlier.Dir, resumeCommand(earlier))
	case s.Games < s.Planned && !earlier.OutOfTime(s):
		notice("warning: the seeding rests on %s of the %s of %s", text.Number(s.Games), text.Count(s.Planned, "game"), earlier.Dir)
	}
	noteTorn(earlier, s)
	return s, nil
}

// seedBy puts entrants in the order of their names in the standings of dir.
// Those who are not there come last.
func seedBy(s *contest.Standings, dir string, entrants []bot.Bot) error {
	places := map[string]int{}
	for i, r := range s.Rows {
		places[r.Name] = i + 1
	}
	var unseeded []string
	for _, e := range entrants {
		if places[e.Name] == 0 {
			unseeded = append(unseeded, e.Name)
		}
	}
	if len(unseeded) == len(entrants) {
		return badinput.Flagf("seeding", "goes by name, and none of these entrants played in %s, whose first is called %q: name each as it was there, as NAME=BOT", dir, s.Rows[0].Name)
	} else if len(unseeded) > 0 {
		notice("warning: %s did not play in %s, and will be seeded last", text.Clip(text.List(unseeded, "and"), 500), dir)
	}
	place := func(b bot.Bot) int { return cmp.Or(places[b.Name], len(s.Rows)+1) }
	slices.SortStableFunc(entrants, func(a, b bot.Bot) int { return place(a) - place(b) })
	return nil
}

// announceRounds returns a contest.Options.Progress that says, as each round of
// a knockout comes up, who plays in it.
func announceRounds(folder *contest.Folder) func(contest.Progress) {
	announced := -1
	return func(contest.Progress) {
		if b := folder.LiveBracket(); b.Current > announced && b.Winner == "" {
			announced = b.Current
			progressf("%s", bracket.Next(b))
		}
	}
}

func printKnockout(folder *contest.Folder, s *contest.Standings) {
	printf("\n%s", bracket.Draw(s.Bracket, pageWidth()))
	printf("\n%s\n", s.Bracket.Rule)
	if s.Bracket.Winner == "" {
		printf("\n%s\n", bracket.Next(s.Bracket))
	} else if slices.Contains(folder.Excluded(), s.Bracket.Winner) {
		printf("\n%s won the final, and is excluded.\n", text.Line(s.Bracket.Winner))
	} else {
		printf("\n%s wins.\n", text.Line(s.Bracket.Winner))
	}
}

// withReached adds a column to a table of a knockout's standings, at a position.
func withReached(rows [][]string, s *contest.Standings, heading string, at int) [][]string {
	if s.Bracket != nil {
		rows[0] = slices.Insert(rows[0], at, heading)
		for i, r := range s.Rows {
			rows[i+1] = slices.Insert(rows[i+1], at, r.Reached)
		}
	}
	return rows
}
