package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

// crossName is the most bytes of a name that a cross-table shows.
const crossName = 20

// pageWidth is the terminal's, or a width that suits a file.
func pageWidth() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return 100
}

func standingsTable(s *contest.Standings) string {
	rows := [][]string{{"Rank", "Entrant", "Games", "Won", "Drawn", "Lost", "Points", "Score", "Faults", "Elo", "±"}}
	for _, r := range s.Rows {
		margin := "-"
		if r.Elo != nil {
			margin = fmt.Sprintf("%.0f", *r.EloHigh-*r.Elo)
		}
		rows = append(rows, []string{
			text.Number(r.Rank), r.Name, text.Number(r.Games), text.Number(r.Wins), text.Number(r.Draws), text.Number(r.Losses),
			halves(r.Points), text.Number(r.Score), text.Number(r.Faults), signed(r.Elo), margin,
		})
	}
	align := "rl"
	if s.Bracket != nil {
		align = "rll"
	}
	return text.Table(align, withReached(withRelative(rows, s, "Relative", percent), s, "Reached", 2))
}

// withRelative adds a column to a table of the standings, in a game with one seat.
func withRelative(rows [][]string, s *contest.Standings, heading string, format func(*float64) string) [][]string {
	if slices.ContainsFunc(s.Rows, func(r contest.Row) bool { return r.Relative != nil }) {
		rows[0] = append(rows[0], heading)
		for i, r := range s.Rows {
			rows[i+1] = append(rows[i+1], format(r.Relative))
		}
	}
	return rows
}

func percent(share *float64) string {
	if share == nil {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", 100**share)
}

func halves(points float64) string {
	if whole := int(points); float64(whole) != points {
		return text.Number(whole) + ".5"
	}
	return text.Number(int(points))
}

// crossTable shows who took what from whom: in points where they fit the
// width, and otherwise in one character for each opponent.
func crossTable(s *contest.Standings, width int) string {
	if len(s.Rows) <= width/3 {
		table := crossPoints(s)
		if header, _, _ := strings.Cut(table, "\n"); uniseg.StringWidth(header) < width {
			return "Points that each row took from each column:\n" + table
		}
	}
	return crossDigits(s, width)
}

func crossPoints(s *contest.Standings) string {
	rows := [][]string{{"", ""}}
	for i, r := range s.Rows {
		rows[0] = append(rows[0], strconv.Itoa(i+1))
		row := []string{strconv.Itoa(i + 1), text.Clip(r.Name, crossName)}
		for j := range s.Rows {
			if s.Met[i][j] == 0 {
				row = append(row, ".")
			} else {
				row = append(row, halves(s.Cross[i][j]))
			}
		}
		rows = append(rows, row)
	}
	return text.Table("rl", rows)
}

func crossDigits(s *contest.Standings, width int) string {
	const group, shortestName = 10, 8
	n := len(s.Rows)
	room := width - len(strconv.Itoa(n)) - len("    ")
	columns := min(n, max(1, (room-shortestName+1)/(group+1))*group)
	name := min(max(room-columns-(columns-1)/group, shortestName), crossName)
	var ruler []string
	for first := 0; first < columns; first += group {
		ruler = append(ruler, strconv.Itoa(first+1))
	}
	rows := [][]string{{"", "", ruledAt(ruler, group+1)}}
	for i, r := range s.Rows {
		var groups []string
		for chunk := range slices.Chunk(crossRow(s, i, columns), group) {
			groups = append(groups, string(chunk))
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), text.Clip(r.Name, name), strings.Join(groups, " ")})
	}
	heading := "Tenths of the points that each row took from each column (* all, . never met):\n"
	if columns < n {
		heading += fmt.Sprintf("Only the first %d of %d columns fit; gavel standings --html has them all.\n", columns, n)
	}
	return heading + text.Table("rll", rows)
}

func ruledAt(marks []string, step int) string {
	var ruler strings.Builder
	for _, mark := range marks {
		fmt.Fprintf(&ruler, "%-*s", step, mark)
	}
	return strings.TrimRight(ruler.String(), " ")
}

func crossRow(s *contest.Standings, i, columns int) []byte {
	row := make([]byte, columns)
	for j := range row {
		if row[j] = '.'; i == j {
			row[j] = '\\'
		} else if s.Met[i][j] > 0 {
			row[j] = "0123456789*"[int(10*s.Cross[i][j])/s.Met[i][j]]
		}
	}
	return row
}
