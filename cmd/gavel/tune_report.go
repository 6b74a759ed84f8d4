package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

// A tuneProgress says what is tuned, and then the values after each tenth of the games.
type tuneProgress struct {
	folder *contest.Folder
	// tenths and games are how far the tune was when its values were last shown.
	tenths, games int
	warned        bool
}

func (t *tuneProgress) update(p contest.Progress) {
	params, tenths := t.folder.Spec.Tuning.Params, 10*p.Done/p.Planned
	if p.Last == nil {
		if t.tenths = tenths; p.Done < p.Planned {
			for _, param := range params {
				progressf("  %s: %s, starting at %s", param.Name, rangeOf(param), plainly(param.Start))
			}
		}
		return
	}
	t.warnOfFault(p.Last)
	if tenths == t.tenths {
		return
	}
	if tuned, err := t.folder.Tuned(); err == nil && tuned.Games > t.games {
		t.tenths, t.games = tenths, tuned.Games
		var values []string
		for _, param := range params {
			path := tuned.Path[param.Name]
			values = append(values, param.Name+"="+plainly(path[len(path)-1]))
		}
		progressf("After %s: %s", text.Count(tuned.Games, "game"), strings.Join(values, " "))
	}
}

// warnOfFault speaks up at once, since a bot that cannot read its values would waste the whole tune.
func (t *tuneProgress) warnOfFault(o *contest.Outcome) {
	for seat, entrant := range o.Entrants {
		if t.warned || entrant > 1 || o.Result.Faults[seat] == 0 {
			continue
		}
		if g, err := t.folder.Game(o.Fixture); err == nil {
			t.warned = true
			notice("warning: the bot faulted with %s. To see why: gavel replay %s", g.Bots[seat].FlagLine(), text.Shell(t.folder.ReplayPath(o.Index)))
		}
	}
}

func plainly(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func rangeOf(p contest.Param) string {
	if p.Whole {
		return fmt.Sprintf("an integer from %s to %s", plainly(p.Min), plainly(p.Max))
	}
	return fmt.Sprintf("a real number from %s to %s", plainly(p.Min), plainly(p.Max))
}

func printTune(c *cli.Context, folder *contest.Folder) error {
	t, err := folder.Tuned()
	if err != nil {
		return err
	}
	over := t.Match != nil && t.Match.Games == t.Match.Planned
	if c.Bool("json") {
		if !over {
			progressf("The tune is not over. Go on with: %s", resumeCommand(folder))
		}
		return printJSON(t)
	}
	rows := [][]string{{"Parameter", "Range", "Start", "Tuned", "Path over " + text.Count(t.Games, "game")}}
	var edges []string
	for _, p := range folder.Spec.Tuning.Params {
		best := t.Params[p.Name]
		rows = append(rows, []string{p.Name, plainly(p.Min) + ".." + plainly(p.Max), plainly(p.Start), plainly(best), sparkline(t.Path[p.Name], p)})
		if t.Games == t.Planned && best != p.Start && min(best-p.Min, p.Max-best) <= (p.Max-p.Min)/20 {
			edges = append(edges, p.Name)
		}
	}
	printf("%s\n%s\n\n", text.Table("llrrl", rows), text.Line(t.Command))
	if r := t.Match; r != nil && r.Games > 0 {
		printf("Against the starting values, on fresh seeds: won %s, drew %s and lost %s of %s\n%s\n", text.Number(r.Wins), text.Number(r.Draws), text.Number(r.Losses),
			text.Count(r.Games, "game"), text.Table("ll", summaryRows(r)))
	}
	switch {
	case !over:
		printf("The tune is not over, so no gain is shown yet. Go on with: %s\n", resumeCommand(folder))
	case t.Gain:
		printf("The gain is shown: %s\n", text.Line(t.Match.Verdict))
	default:
		printf("No gain is shown. %s\n", text.Line(t.Match.Verdict))
	}
	if edges != nil {
		printf("Note: %s ended near a bound, and the best value may lie beyond it.\n", text.List(edges, "and"))
	}
	if t.Faults > 0 {
		printf("The bot had %s while it was tuned. To see why: gavel standings %s --entrant plus\n", text.Count(t.Faults, "fault"), text.Shell(folder.Dir))
	}
	return nil
}

// sparkline draws a path, from the bottom of the parameter's range to its top.
func sparkline(path []float64, p contest.Param) string {
	const mostWide = 34
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for stretch := range slices.Chunk(path, (len(path)+mostWide-1)/mostWide) {
		height := (stretch[0] - p.Min) / (p.Max - p.Min)
		line = append(line, bars[min(int(height*float64(len(bars))), len(bars)-1)])
	}
	return string(line)
}
