package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

func printMatch(c *cli.Context, folder *contest.Folder) error {
	r, err := folder.ReportBy(c.String("by"))
	switch {
	case r == nil:
		return err
	case err != nil && c.Command.Name == "match":
		// Only the games could tell that the key is wrong, and their report is still due.
		err = fmt.Errorf("%w\nTry again with: gavel standings %s --by KEY", err, text.Shell(folder.Dir))
	case err != nil:
		return err
	}
	if !c.Bool("json") {
		printMatchReport(folder, r)
		return errors.Join(err, gate(c, r))
	}
	if r.Games < r.Planned {
		progressf("The match is not over. Go on with: %s", resumeCommand(folder))
	}
	return errors.Join(printJSON(r), err, gate(c, r))
}

func printMatchReport(folder *contest.Folder, r *contest.Report) {
	printf("%s against %s: won %s, drew %s and lost %s of %s\n\n", text.Line(r.A), text.Line(r.B),
		text.Number(r.Wins), text.Number(r.Draws), text.Number(r.Losses), text.Count(r.Games, "game"))
	if r.Games > 0 {
		parts := text.Table(partColumns, partRows(partGroup{"map ", r.ByMap}, partGroup{"rules ", r.ByVariant}, partGroup{"", r.BySeat}))
		if r.Cases != nil {
			parts = casesTable(r)
		}
		if r.ByKey != nil {
			parts += "\n" + text.Table(partColumns, partRows(partGroup{r.By + " ", r.ByKey}))
		}
		printf("%s\n%s\n%s\n", text.Table("ll", summaryRows(r)), parts, text.Table("l", conductRows(r)))
		printf("%s%s", statsTable(r), lossesTable(r))
	}
	printf("%s\n", text.Line(r.Verdict))
	if r.Games < r.Planned {
		printf("The match is not over. Go on with: %s\n", resumeCommand(folder))
	} else if warning := folder.Coverage(); warning != "" {
		printf("Note: %s.\n", warning)
	} else if cycle := folder.Spec.Settings.Cycle(); r.Games < cycle*folder.RoundSize() {
		printf("Note: the test stopped before all %d combinations of map and rules had been played.\n", cycle)
	}
	var faulty []string
	for _, b := range r.Bots {
		if b.Faults > 0 {
			faulty = append(faulty, b.Name)
		}
	}
	printFaultHint(folder, faulty)
}

func summaryRows(r *contest.Report) [][]string {
	elo := fmt.Sprintf("%s (95%% interval: %s)", signed(r.Elo), interval(r.Low, r.High))
	if r.Elo == nil {
		elo = "beyond measure, as one side won every game"
	} else if r.Low == nil && r.High == nil {
		elo = signed(r.Elo) + " (no interval: the pairs are too few or too alike)"
	}
	los := "unknown, as every pair ended alike"
	if r.LOS != nil {
		los = fmt.Sprintf("%.1f%%", 100**r.LOS)
		if *r.LOS > 0.999 {
			los = "over 99.9%"
		} else if *r.LOS < 0.001 {
			los = "under 0.1%"
		}
	}
	rows := [][]string{
		{"Elo", elo},
		{"Likelihood of superiority", los},
		{"Mean score margin", fmt.Sprintf("%+.1f", r.Margin)},
		{"Pairs worth 0, ½, 1, 1½, 2", fmt.Sprintf("%d, %d, %d, %d, %d", r.Pairs[0], r.Pairs[1], r.Pairs[2], r.Pairs[3], r.Pairs[4])},
	}
	if r.Relative != nil {
		rows = append(rows, []string{"Relative score", fmt.Sprintf("%s for %s, %s for %s", percent(&r.Relative[0]), r.A, percent(&r.Relative[1]), r.B)})
	}
	if r.Distinct < r.Pairs.Count() {
		rows = append(rows, []string{"Pairs that repeat no other", text.Number(r.Distinct)})
	}
	if t := r.SPRT; t != nil {
		rows = append(rows, []string{
			fmt.Sprintf("Test of %g against %g", t.Elo0, t.Elo1),
			fmt.Sprintf("%s (LLR %.2f, bounds %.2f and %.2f)", t.Verdict, t.LLR, t.Lower, t.Upper),
		})
	}
	return rows
}

// A partGroup is parts whose names get the same prefix.
type partGroup struct {
	prefix string
	parts  []contest.Part
}

// partColumns aligns partRows.
const partColumns = "lrrrrrlr"

func partRows(groups ...partGroup) [][]string {
	rows := [][]string{{"", "Games", "Won", "Drawn", "Lost", "Elo", "95% interval", "Margin"}}
	for _, group := range groups {
		for _, p := range group.parts {
			if p.Name == "" {
				continue // The game has no map, or no option that is not the default.
			}
			margin := "-"
			if p.Games > 0 {
				margin = fmt.Sprintf("%+.1f", p.Margin)
			}
			rows = append(rows, []string{
				group.prefix + p.Name, text.Number(p.Games), text.Number(p.Wins), text.Number(p.Draws), text.Number(p.Losses),
				signed(p.Elo), interval(p.Low, p.High), margin,
			})
		}
	}
	return rows
}

func casesTable(r *contest.Report) string {
	const mostShown = 20
	rows := [][]string{{"Case", r.A, r.B, "Lead", "Replay of " + r.B}}
	for _, c := range r.Cases[:min(len(r.Cases), mostShown)] {
		name := cmp.Or(c.Map, fmt.Sprint("round ", c.Round))
		rows = append(rows, []string{name, text.Number(c.A), text.Number(c.B), fmt.Sprintf("%+.2f%%", 100*c.Lead), c.Replays[1]})
	}
	table := fmt.Sprintf("Each case counts as two games. The cases where %s is furthest behind come first:\n%s", text.Line(r.B), text.Table("lrrrl", rows))
	if more := r.Games/2 - mostShown; more > 0 {
		table += fmt.Sprintf("There are %s more; --json lists up to 1,000.\n", text.Number(more))
	}
	return table
}

func conductRows(r *contest.Report) [][]string {
	rows := [][]string{{"Bot", "Faults", "Turns", "Median ms", "99th percentile", "Worst"}}
	for _, b := range r.Bots {
		row := []string{b.Name, text.Number(b.Faults), text.Number(b.Turns)}
		for _, ms := range []float64{b.MedianMS, b.P99MS, b.WorstMS} {
			row = append(row, fmt.Sprintf("%.2f", ms))
		}
		rows = append(rows, row)
	}
	return rows
}

// signed writes a rating, or a dash for one that is not known.
func signed(elo *float64) string {
	switch {
	case elo == nil:
		return "-"
	case math.Round(*elo) == 0:
		return "0"
	}
	return fmt.Sprintf("%+.0f", math.Round(*elo))
}

func interval(low, high *float64) string {
	switch {
	case low == nil && high == nil:
		return "-"
	case low == nil:
		return signed(high) + " or less"
	case high == nil:
		return signed(low) + " or more"
	}
	return signed(low) + " to " + signed(high)
}
