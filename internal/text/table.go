package text

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Table lays rows out in columns, with every cell made safe for a terminal.
// align has a letter for each column, l or r; columns past its end go right.
// (text/tabwriter aligns all columns one way, and miscounts wide characters.)
func Table(align string, rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(Line(cell)))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cell = Line(cell)
			pad := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if i < len(align) && align[i] == 'l' {
				cells[i] = cell + pad
			} else {
				cells[i] = pad + cell
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}
