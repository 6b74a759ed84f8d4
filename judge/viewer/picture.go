package viewer

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/referee"
)

// The largest of a referee's grids that is drawn as text.
const (
	maxPictureRows    = 100
	maxPictureColumns = 200
)

// drawGrid draws a referee's picture over its background, as far as they are
// grids. Either may be nil.
func drawGrid(picture, background *referee.Picture, seats int, p painter) string {
	if picture != nil && picture.Grid == nil {
		return "" // The background alone would be mistaken for the position.
	}
	var cells [][]rune
	columns := 0
	for _, layer := range []*referee.Picture{background, picture} {
		if layer != nil {
			cells = overlay(cells, layer.Grid)
		}
	}
	width := 1
	for _, row := range cells {
		columns = max(columns, len(row))
	}
	if len(cells) > maxPictureRows || columns > maxPictureColumns {
		return fmt.Sprintf("(A picture of %d by %d is too large for a terminal: --open shows it.)\n", columns, len(cells))
	}
	for _, row := range cells {
		for _, c := range row {
			width = max(width, uniseg.StringWidth(string(c)))
		}
	}
	if 2*columns <= maxGridWidth {
		width++ // Characters are about twice as tall as they are wide.
	}
	var out strings.Builder
	for _, row := range cells {
		var line strings.Builder
		for _, c := range row {
			seat, cell := int(c-'0'), text.Line(string(c))
			if seat < 0 || seat >= min(seats, 10) {
				seat = game.Nobody
			}
			line.WriteString(p.paint(cell, seat, true) + strings.Repeat(" ", max(0, width-uniseg.StringWidth(cell))))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}

// overlay lays a grid on cells, which show through where it is empty.
func overlay(cells [][]rune, grid []string) [][]rune {
	for y, row := range grid {
		if y == len(cells) {
			cells = append(cells, nil)
		}
		for x, c := range []rune(row) {
			if x == len(cells[y]) {
				cells[y] = append(cells[y], c)
			} else if c != '.' {
				cells[y][x] = c
			}
		}
	}
	return cells
}
