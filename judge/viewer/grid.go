package viewer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
	"github.com/gavel-judge/gavel/maps"
)

// The largest grid that is drawn as text.
const (
	maxGridRows  = 16
	maxGridWidth = 120 // characters
)

// seatColor returns the parameters of the escape sequence (ESC [ … m) for a
// seat's colour. The colours follow the page's, and suit light and dark terminals.
func seatColor(seat int) string {
	colors := [...]int{33, 208, 36, 161, 63, 141, 101, 97, 130, 134, 175, 30, 143, 125, 60, 173, 106}
	return "38;5;" + strconv.Itoa(colors[seat%len(colors)])
}

// A painter is true if it may use colour.
type painter bool

func (p painter) paint(s string, seat int, bold bool) string {
	switch {
	case !bool(p) || seat == game.Nobody:
		return s
	case bold:
		return "\x1b[1;7;" + seatColor(seat) + "m" + s + "\x1b[0m"
	}
	return "\x1b[" + seatColor(seat) + "m" + s + "\x1b[0m"
}

// A gridBoard draws a game on a small grid as text. It names seats by their
// numbers, so that it reads without colour.
type gridBoard struct {
	figure game.Figure
	artist game.Artist
	nodes  [][]int32          // by row and column, or game.Nobody
	edges  map[[2]int32]int32 // by their ends, either way round
	held   map[game.Mark]int  // the seat, by a mark's layer and place
	latest []int32
}

// newGridBoard follows a game that has had no record yet. It returns nil
// unless the board is a small grid.
func newGridBoard(board game.Board, state game.State) *gridBoard {
	drawable, ok := board.(game.Drawable)
	if !ok {
		return nil
	}
	b := &gridBoard{figure: drawable.Figure(), edges: map[[2]int32]int32{}, held: map[game.Mark]int{}}
	if !b.place() {
		return nil
	}
	b.artist = drawable.Artist(state)
	return b
}

// place finds each node's row and column, and reports whether that worked: the
// grid is small, at least half full, and only neighbours are joined.
func (b *gridBoard) place() bool {
	points := b.figure.Points
	if len(points) == 0 || len(points) > maxGridRows*maxGridWidth {
		return false
	}
	cols, colOf := ranksOf(points, func(p maps.Point) float64 { return p.X })
	rows, rowOf := ranksOf(points, func(p maps.Point) float64 { return p.Y })
	if rows > maxGridRows || cols*(b.labelWidth()+6) > maxGridWidth || rows*cols > 2*len(points) {
		return false
	}
	for range rows {
		b.nodes = append(b.nodes, slices.Repeat([]int32{game.Nobody}, cols))
	}
	for node := range points {
		cell := &b.nodes[rowOf[node]][colOf[node]]
		if *cell != game.Nobody {
			return false
		}
		*cell = int32(node)
	}
	for i, e := range b.figure.Edges {
		down, across := rowOf[e[0]]-rowOf[e[1]], colOf[e[0]]-colOf[e[1]]
		if down*down+across*across != 1 {
			return false
		}
		b.edges[e], b.edges[[2]int32{e[1], e[0]}] = int32(i), int32(i)
	}
	return true
}

// ranksOf counts the distinct values of a coordinate, and ranks each point by it.
func ranksOf(points []maps.Point, coordinate func(maps.Point) float64) (count int, ranks []int) {
	var values []float64
	for _, p := range points {
		values = append(values, coordinate(p))
	}
	slices.Sort(values)
	values = slices.Compact(values)
	for _, p := range points {
		rank, _ := slices.BinarySearch(values, coordinate(p))
		ranks = append(ranks, rank)
	}
	return len(values), ranks
}

// labels are the nodes' values if they have any, or else their ids.
func (b *gridBoard) labels() []int64 {
	if b.figure.Values != nil {
		return b.figure.Values
	}
	return b.figure.IDs
}

func (b *gridBoard) labelWidth() int {
	return max(len(fmt.Sprint(slices.Min(b.labels()))), len(fmt.Sprint(slices.Max(b.labels()))))
}

// apply takes in a record that the game's state has just played. It must be
// given every one.
func (b *gridBoard) apply(record replay.Record) {
	frame := scene.Frame(b.artist, record)
	for _, m := range frame.Marks {
		b.held[game.Mark{Layer: m.Layer, At: m.At}] = m.Seat
	}
	b.latest = frame.Route
}

func (b *gridBoard) holder(layer game.Layer, at int32) int {
	if seat, ok := b.held[game.Mark{Layer: layer, At: at}]; ok {
		return seat
	}
	return game.Nobody
}

// draw returns the board as whole lines.
func (b *gridBoard) draw(color bool) string {
	paint := painter(color).paint
	var out strings.Builder
	seats := 1
	for _, seat := range b.held {
		seats = max(seats, seat+1)
	}
	// Where edges cannot be held they are left out, which halves the height.
	withEdges := b.figure.Words.Layers[game.Claim] != ""
	for row, nodes := range b.nodes {
		var line, below strings.Builder
		for col, node := range nodes {
			cell := b.cell(node, len(strconv.Itoa(seats-1)))
			line.WriteString(paint(cell, b.holder(game.Territory, node), b.holder(game.Token, node) != game.Nobody))
			if !withEdges {
				line.WriteByte(' ')
				continue
			}
			if col+1 < len(nodes) {
				s, seat := b.edge(node, nodes[col+1], "-", "=", 4)
				line.WriteString(paint(s, seat, false))
			}
			if row+1 < len(b.nodes) {
				s, seat := b.edge(node, b.nodes[row+1][col], "|", " ", len(cell))
				below.WriteString(paint(s, seat, false) + "    ")
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
		if below.Len() > 0 {
			out.WriteString(strings.TrimRight(below.String(), " ") + "\n")
		}
	}
	return out.String()
}

// legend explains draw's signs in one line.
func (b *gridBoard) legend() string {
	words := b.figure.Words
	var parts []string
	add := func(sign, word string) {
		if word != "" {
			parts = append(parts, sign+" "+word)
		}
	}
	if territory := words.Layers[game.Territory]; territory != "" {
		add("57:1", "value 57, seat 1's "+territory)
	}
	add("[ ]", words.Layers[game.Token])
	add("( )", words.Landmark)
	if claim := words.Layers[game.Claim]; claim != "" {
		add("=1==", "seat 1's "+claim)
	}
	if share := words.Layers[game.Share]; share != "" {
		add("1+2=", "with seat 2's "+share)
	}
	add("> <", "the latest move")
	return strings.Join(parts, "   ")
}

func (b *gridBoard) cell(node int32, seatWidth int) string {
	label, owner, around := "", "", "  "
	if node != game.Nobody {
		label = fmt.Sprint(b.labels()[node])
	}
	if b.figure.Words.Layers[game.Territory] != "" {
		if seat := b.holder(game.Territory, node); seat != game.Nobody {
			owner = ":" + strconv.Itoa(seat)
		}
		owner = fmt.Sprintf("%-*s", seatWidth+1, owner)
	}
	switch {
	case slices.Contains(b.latest, node):
		around = "><"
	case b.holder(game.Token, node) != game.Nobody:
		around = "[]"
	case slices.Contains(b.figure.Landmarks, node):
		around = "()"
	}
	return fmt.Sprintf("%c%*s%s%c", around[0], b.labelWidth(), label, owner, around[1])
}

// edge draws what joins two nodes in width characters, and says who holds it.
func (b *gridBoard) edge(from, to int32, free, fill string, width int) (string, int) {
	at, joined := b.edges[[2]int32{from, to}]
	seat := b.holder(game.Claim, at)
	sign := strconv.Itoa(seat)
	switch second := b.holder(game.Share, at); {
	case !joined:
		return strings.Repeat(" ", width), game.Nobody
	case seat == game.Nobody && free == "-":
		return strings.Repeat(free, width), seat
	case seat == game.Nobody:
		sign = free
	case second != game.Nobody:
		sign += "+" + strconv.Itoa(second)
	}
	spare := max(0, width-len(sign))
	return strings.Repeat(fill, spare/2) + sign + strings.Repeat(fill, spare-spare/2), seat
}
