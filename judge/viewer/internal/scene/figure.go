package scene

import (
	"math"
	"strconv"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/viewer/internal/layout"
	"github.com/gavel-judge/gavel/maps"
)

// A Figure is a game.Figure that has been laid out.
type Figure struct {
	Node     string              `json:"node"`
	Edge     string              `json:"edge"`
	Landmark string              `json:"landmark"`
	Goal     string              `json:"goal"`
	Layers   [game.Layers]string `json:"layers"`
	// IDs are text, since JavaScript rounds large numbers.
	IDs       []string  `json:"ids"`
	Values    []int64   `json:"values,omitempty"`
	Landmarks []int32   `json:"landmarks,omitempty"`
	Lengths   []float64 `json:"lengths,omitempty"`
	// Points holds x and y for each node, and Ends two nodes for each edge.
	Points []int32 `json:"points"`
	Ends   []int32 `json:"ends"`
}

// resolution is the length of a figure's longer side.
const resolution = 1_000_000

// NewFigure lays a board out. A board that cannot be drawn has no nodes.
func NewFigure(board game.Board) *Figure {
	var f game.Figure
	if drawable, ok := board.(game.Drawable); ok {
		f = drawable.Figure()
	}
	out := &Figure{
		Node: f.Words.Node, Edge: f.Words.Edge, Landmark: f.Words.Landmark, Goal: f.Words.Goal, Layers: f.Words.Layers,
		IDs: []string{}, Values: f.Values, Landmarks: f.Landmarks, Lengths: f.Lengths, Points: []int32{}, Ends: []int32{},
	}
	for _, id := range f.IDs {
		out.IDs = append(out.IDs, strconv.FormatInt(id, 10))
	}
	for _, e := range f.Edges {
		out.Ends = append(out.Ends, e[0], e[1])
	}
	points := f.Points
	if _, size := extent(points); size == 0 {
		points = layout.Place(len(f.IDs), f.Edges)
	}
	corner, size := extent(points)
	if size == 0 {
		size = 1
	}
	for _, p := range points {
		x, y := (p.X/2-corner.X)/size, (p.Y/2-corner.Y)/size
		out.Points = append(out.Points, int32(math.Round(x*resolution)), int32(math.Round(y*resolution)))
	}
	return out
}

// extent returns the corner and the longer side of the box around the points,
// both halved so that no difference overflows.
func extent(points []maps.Point) (corner maps.Point, size float64) {
	if len(points) == 0 {
		return corner, 0
	}
	low, high := layout.Bounds(points)
	return maps.Point{X: low.X / 2, Y: low.Y / 2}, max(high.X/2-low.X/2, high.Y/2-low.Y/2)
}
