package game

import "github.com/gavel-judge/gavel/maps"

// A Drawable is a Board that can be shown: as a graph, on which seats leave
// marks. A game whose Board is not one is shown by its scores and moves alone.
type Drawable interface {
	// Figure describes the empty board.
	Figure() Figure
	// Artist follows a game that has just been started on this board.
	Artist(State) Artist
}

// An Artist describes a game as it goes. It only reads the game's State.
type Artist interface {
	// Declared is called after each State.Declare.
	Declared(seat int) Frame
	// Played is called after each State.Play, with the move as it was ruled.
	Played(seat int, move []byte) Frame
}

// A Figure is a board as a graph. Nodes and edges are known by their positions
// in its lists.
type Figure struct {
	Words Words
	// IDs are the numbers by which moves name the nodes.
	IDs []int64
	// Values is by node, or nil if nodes have none.
	Values []int64
	// Points is by node, or nil to leave the layout to the viewer.
	Points []maps.Point
	// Landmarks are the nodes that stand out.
	Landmarks []int32
	Edges     [][2]int32
	// Lengths is by edge, or nil if edges have none.
	Lengths []float64
}

// Words are a game's nouns for the parts of its picture, in the singular. One
// is empty if the game has no such part.
type Words struct {
	Node, Edge, Landmark, Goal string
	// Layers names what a Mark on each Layer means.
	Layers [Layers]string
}

// A Layer is one way in which a seat can hold a node or an edge.
type Layer int

// The layers.
const (
	Territory Layer = iota // a node, and the ground around it, in the seat's colour
	Token                  // the seat's piece on a node
	Claim                  // an edge, bold in the seat's colour
	Share                  // a second seat's stripe along a claimed edge
	Trail                  // an edge, thin in the seat's colour
	Layers                 // how many there are
)

// Nobody is the Seat of a Mark that clears its place.
const Nobody = -1

// A Mark gives a node or an edge to a seat, on one layer.
type Mark struct {
	Layer Layer
	At    int32
	Seat  int
}

// A Goal is a seat's aim to join two nodes. It replaces an earlier one of the
// same seat and nodes. One that is not met when the game ends is lost.
type Goal struct {
	Seat     int
	From, To int32
	Met      bool
}

// A Frame is what one declaration or turn changed.
type Frame struct {
	// Says tells what the seat did, to follow its name: "claims river 3–4".
	Says  string
	Marks []Mark
	Goals []Goal
	// Route is where the move was made: one node, or a walk along edges.
	Route []int32
}
