// Package scene turns a replay into what a page draws. Everything that takes
// knowledge of the rules is worked out here. The types match web/types.js.
package scene

import (
	"math"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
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

// A Game is a replay, or as much of one as there is.
type Game struct {
	Game    string   `json:"game"`
	Variant string   `json:"variant"`
	Map     string   `json:"map"`
	Size    string   `json:"size"`
	Seed    string   `json:"seed"`
	Started string   `json:"started"`
	Players []string `json:"players"`
	TurnMS  int      `json:"turnMs"`
	SetupMS int      `json:"setupMs"`
	// Turns is the length of the whole game.
	Turns      int  `json:"turns"`
	Redacted   bool `json:"redacted"`
	Unofficial bool `json:"unofficial"`
	// Private marks a Redacted game that still has its owner's logs.
	Private bool `json:"-"`
	Progress
}

// Progress is a stretch of a game.
type Progress struct {
	Steps  []Step         `json:"steps"`
	Result *replay.Result `json:"result"`
	// Live says that more is to come.
	Live bool `json:"live"`
}

// A Step is a setup or a turn.
type Step struct {
	// At is the position that it belongs to: 0 for the first setups, and n+1
	// for turn n and the restart before it.
	At    int  `json:"at"`
	Seat  int  `json:"seat"`
	Setup bool `json:"setup,omitempty"`
	// Counts says that the step adds to its seat's number of faults.
	Counts bool `json:"counts,omitempty"`
	replay.Exchange
	Says  string  `json:"says,omitempty"`
	Route []int32 `json:"route,omitempty"`
	// Marks holds triples of layer, place and seat.
	Marks []int32 `json:"marks,omitempty"`
	// Scores holds pairs of seat and score, for each score that changed.
	Scores []int64 `json:"scores,omitempty"`
	Goals  []Goal  `json:"goals,omitempty"`
}

// A Goal is a game.Goal.
type Goal struct {
	Seat int   `json:"seat"`
	From int32 `json:"from"`
	To   int32 `json:"to"`
	Met  bool  `json:"met"`
}

// A Builder plays records through the rules, and adds them to its Game.
type Builder struct {
	Game Game

	walker *replay.Walker
	artist game.Artist // nil if the board cannot be drawn
	scores []int64
	faults []int
	turns  int
}

// NewBuilder starts the game that h describes, on the board of h's map.
func NewBuilder(h *replay.Header, board game.Board) (*Builder, error) {
	walker, err := replay.NewWalker(h, board)
	if err != nil {
		return nil, err
	}
	b := &Builder{walker: walker, scores: make([]int64, len(h.Players)), faults: make([]int, len(h.Players)), Game: Game{
		Game: h.Game, Variant: h.Variant, Map: h.MapName, Size: board.Map().Summary(), Seed: strconv.FormatInt(h.Seed, 10),
		Players: h.Names(), TurnMS: h.Limits.TurnMS, SetupMS: h.Limits.SetupMS,
		Redacted: h.Redacted, Private: len(h.PrivateSeats) > 0, Unofficial: h.Unofficial, Progress: Progress{Steps: []Step{}},
	}}
	if walker.State != nil {
		b.Game.Turns = walker.State.Turns()
	}
	if !h.Started.IsZero() {
		b.Game.Started = h.Started.UTC().Format(time.DateTime) + " UTC"
	}
	if drawable, ok := board.(game.Drawable); ok {
		b.artist = drawable.Artist(walker.State)
	}
	return b, nil
}

// Add plays the next record, or says how it disagrees with the rules.
func (b *Builder) Add(record replay.Record) error {
	if err := b.walker.Step(record); err != nil {
		return err
	}
	var step Step
	switch r := record.(type) {
	case *replay.Header, *replay.Step:
		return nil
	case *replay.Result:
		b.Game.Result = r
		return nil
	case *replay.Setup:
		step = Step{Seat: r.Seat, Setup: true, Exchange: r.Exchange}
		if r.Retry || b.turns > 0 {
			step.At = b.turns + 1
		}
	case *replay.Turn:
		b.turns++
		step = Step{At: b.turns, Seat: r.Seat, Exchange: r.Exchange}
	}
	before := b.faults[step.Seat]
	replay.CountFault(b.faults, record)
	step.Counts = b.faults[step.Seat] > before

	frame := Frame(b.artist, record)
	step.Says, step.Route = frame.Says, frame.Route
	for _, m := range frame.Marks {
		step.Marks = append(step.Marks, int32(m.Layer), m.At, int32(m.Seat))
	}
	for _, goal := range frame.Goals {
		step.Goals = append(step.Goals, Goal(goal))
	}
	for seat, score := range b.walker.Scores() {
		if score != b.scores[seat] {
			b.scores[seat] = score
			step.Scores = append(step.Scores, int64(seat), score)
		}
	}
	b.Game.Steps = append(b.Game.Steps, step)
	return nil
}

// Frame asks an artist about a record that its game has just played. Without
// an artist, a move is given as its JSON.
func Frame(artist game.Artist, record replay.Record) game.Frame {
	switch r := record.(type) {
	case *replay.Setup:
		if artist != nil && r.Declared != nil {
			return artist.Declared(r.Seat)
		}
	case *replay.Turn:
		if artist == nil {
			return game.Frame{Says: "plays " + string(r.Move)}
		}
		return artist.Played(r.Seat, r.Move)
	}
	return game.Frame{}
}
