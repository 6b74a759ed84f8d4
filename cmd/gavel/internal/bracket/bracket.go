// Package bracket draws a knockout for a terminal.
package bracket

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

const (
	// mostDrawn is the most rounds in a tree, whose height doubles with each.
	mostDrawn = 5
	// mostNext is the most ties that Next names.
	mostNext = 16
)

// Draw returns the bracket as a tree, and says how each level tie was decided. Names
// are never cut short. Early rounds that do not fit the width are listed above the tree.
func Draw(b *contest.Bracket, width int) string {
	first := max(0, len(b.Rounds)-mostDrawn)
	for first < len(b.Rounds)-1 && widest(tree(b.Rounds[first:])) >= width {
		first++
	}
	var out strings.Builder
	for _, round := range b.Rounds[:min(first, b.Current+1)] {
		out.WriteString(list(round) + "\n")
	}
	for _, line := range tree(b.Rounds[first:]) {
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if notes := levelTies(b); notes != "" {
		out.WriteString("\n" + notes)
	}
	return out.String()
}

// Next says who plays in the current round, which must not be past the final.
func Next(b *contest.Bracket) string {
	ties := b.Next()
	var names []string
	for _, t := range ties[:min(len(ties), mostNext)] {
		names = append(names, text.Line(t.Sides[0].Name+" v "+t.Sides[1].Name))
	}
	if more := len(ties) - mostNext; more > 0 {
		names = append(names, text.Count(more, "more tie"))
	}
	return fmt.Sprintf("Next, in the %s: %s", b.Rounds[b.Current].Name, strings.Join(names, ", "))
}

func heading(r contest.BracketRound) string { return strings.ToUpper(r.Name[:1]) + r.Name[1:] }

func points(t contest.Tie, side int) string {
	if t.Games == 0 {
		return ""
	}
	return strconv.FormatFloat(t.Sides[side].Points, 'f', -1, 64)
}

func list(round contest.BracketRound) string {
	var rows [][]string
	for _, t := range round.Ties {
		a, b := t.Sides[0], t.Sides[1]
		if t.By == contest.ByBye {
			rows = append(rows, []string{strconv.Itoa(a.Seed), a.Name, "", "", "", "(bye)", ""})
		} else {
			rows = append(rows, []string{strconv.Itoa(a.Seed), a.Name, points(t, 0), "v", strconv.Itoa(b.Seed), b.Name, points(t, 1)})
		}
	}
	return heading(round) + "\n" + text.Table("rlrlrlr", rows)
}

// tree returns a line of headings, and then the tree's. Each side stands midway
// between the two of the tie that it won.
func tree(rounds []contest.BracketRound) []string {
	lines := make([]string, 4*len(rounds[0].Ties))
	for depth, round := range rounds {
		cells, step := sides(round, depth == 0), 1<<depth
		width := max(widest(cells), len(round.Name))
		column := slices.Repeat([]string{strings.Repeat(" ", width+4)}, len(lines))
		column[0] = pad(heading(round), width+4)
		for at := range round.Ties {
			top := (4*at + 1) * step
			for line := top + 1; line < top+2*step; line++ {
				column[line] = pad("", width) + " │  "
			}
			column[top] = pad(cells[2*at], width) + " ┐  "
			column[top+step] = pad("", width) + " ├─ "
			column[top+2*step] = pad(cells[2*at+1], width) + " ┘  "
		}
		for i := range lines {
			lines[i] += column[i]
		}
	}
	lines[len(lines)/2] += name(rounds[len(rounds)-1].Ties[0].Winner)
	return lines
}

// sides returns each side of a round with its points, all of one width.
func sides(round contest.BracketRound, seeds bool) []string {
	var numbers, names, figures []string
	for _, t := range round.Ties {
		for i, side := range t.Sides {
			number, called := "", name(side.Name)
			if side.Name == "" && t.By == contest.ByBye {
				called = "(bye)"
			} else if side.Name != "" && seeds {
				number = strconv.Itoa(side.Seed) + " "
			}
			numbers, names, figures = append(numbers, number), append(names, called), append(figures, points(t, i))
		}
	}
	nameWidth := max(widest(names), len(round.Name)-widest(numbers)-widest(figures)-1)
	cells := make([]string, len(names))
	for i := range cells {
		cells[i] = fmt.Sprintf("%*s%s %*s", widest(numbers), numbers[i], pad(names[i], nameWidth), widest(figures), figures[i])
	}
	return cells
}

func name(entrant string) string {
	if entrant == "" {
		return "?"
	}
	return text.Line(entrant)
}

func levelTies(b *contest.Bracket) string {
	var out strings.Builder
	for _, round := range b.Rounds {
		for _, t := range round.Ties {
			if remark := t.Remark(); remark != "" {
				fmt.Fprintf(&out, "%s, %s v %s: %s.\n", heading(round), name(t.Sides[0].Name), name(t.Sides[1].Name), remark)
			}
		}
	}
	return out.String()
}

func widest(lines []string) (width int) {
	for _, line := range lines {
		width = max(width, uniseg.StringWidth(line))
	}
	return width
}

func pad(s string, width int) string { return s + strings.Repeat(" ", width-uniseg.StringWidth(s)) }
