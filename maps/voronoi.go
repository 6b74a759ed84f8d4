package maps

import (
	"errors"
	"fmt"
	"sync"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// maxValue keeps every score exact in languages whose only numbers are doubles.
const maxValue = 1_000_000_000

// maxDistance keeps the length of every path finite.
const maxDistance = 1e15

// VoronoiKind is the kind of the Voronoi game's maps, which are *Voronoi.
var VoronoiKind = &Kind{
	Game:       "voronoi",
	Key:        "vertices",
	Default:    "random",
	Generators: voronoiGenerators,
	parse:      parseVoronoi,
}

// Voronoi is an undirected graph with valued vertices and weighted edges.
// Callers must not change it.
type Voronoi struct {
	Vertices []Vertex
	Edges    []Edge
	// Points is by vertex, and nil unless every vertex has coordinates.
	Points []Point

	ids    index
	encode sync.Once
	json   []byte
}

// A Vertex is a place for a token.
type Vertex struct{ ID, Value int64 }

// An Edge joins two vertices, given by their positions in Vertices.
type Edge struct {
	From, To int32
	Distance float64
}

// Find returns the position in Vertices of the vertex with that id.
func (m *Voronoi) Find(id int64) (int32, bool) { return m.ids.find(id) }

// Summary implements Map.
func (m *Voronoi) Summary() string {
	return fmt.Sprintf("%s vertices, %s", text.Number(len(m.Vertices)), text.Count(len(m.Edges), "edge"))
}

// JSON implements Map.
func (m *Voronoi) JSON() []byte {
	m.encode.Do(func() {
		b := append(make([]byte, 0, 32+24*len(m.Vertices)+48*len(m.Edges)), `{"vertices":[`...)
		for i, v := range m.Vertices {
			b = appendInt(appendInt(appendComma(b), `{"id":`, v.ID), `,"value":`, v.Value)
			if m.Points != nil {
				b = appendPoint(b, m.Points[i])
			}
			b = append(b, '}')
		}
		b = append(b, `],"edges":[`...)
		for _, e := range m.Edges {
			b = appendInt(appendComma(b), `{"source":`, m.Vertices[e.From].ID)
			b = appendInt(b, `,"target":`, m.Vertices[e.To].ID)
			b = append(appendFloat(b, `,"distance":`, e.Distance), '}')
		}
		m.json = append(b, "]}"...)
	})
	return m.json
}

// DecodeVoronoi reads the map in a setup message. It skips the check of
// syntax that Kind.Parse makes, since the message has been decoded already.
func DecodeVoronoi(data []byte) (*Voronoi, error) {
	m := &Voronoi{}
	vertices, err := list(data, "vertices")
	if err != nil {
		return nil, err
	}
	for i, v := range vertices.Elements() {
		if err := m.parseVertex(v); err != nil {
			return nil, fmt.Errorf(`entry %d of "vertices": %w`, i+1, err)
		}
	}
	if len(m.Vertices) == 0 {
		return nil, errors.New(`"vertices" is empty`)
	}
	if len(m.Points) < len(m.Vertices) {
		m.Points = nil
	}
	edges, err := list(data, "edges")
	if err != nil {
		return nil, err
	}
	for i, e := range edges.Elements() {
		if i == MaxEdges {
			return nil, errTooManyEdges
		}
		if err := m.parseEdge(e); err != nil {
			return nil, fmt.Errorf("edge %d: %w", i+1, err)
		}
	}
	return m, nil
}

func parseVoronoi(root strictjson.Value) (Map, error) {
	m, err := DecodeVoronoi(root)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Voronoi) parseVertex(v strictjson.Value) error {
	if !v.IsObject() {
		return fmt.Errorf(`it must be an object such as {"id":0,"value":57}, and is %s`, v.Kind())
	}
	var rawID, rawValue, x, y strictjson.Value
	for key, member := range v.Members() {
		switch string(key) {
		case "id":
			rawID = member
		case "value":
			rawValue = member
		case "x":
			x = member
		case "y":
			y = member
		}
	}
	id, err := parseID(rawID, "id")
	if err != nil {
		return err
	}
	value, ok := rawValue.Int()
	if !ok {
		return fmt.Errorf(`the "value" of vertex %d must be a whole number, and is %s`, id, rawValue.Kind())
	}
	if value < -maxValue || value > maxValue {
		return fmt.Errorf(`the "value" of vertex %d is past the limit of ±%s`, id, text.Number(maxValue))
	}
	point, placed, err := parsePoint(x, y)
	if err != nil {
		return err
	}
	if !m.ids.add(id) {
		return fmt.Errorf("duplicate id %d: each vertex needs its own", id)
	}
	m.Vertices = append(m.Vertices, Vertex{id, value})
	if placed {
		m.Points = append(m.Points, point)
	}
	return nil
}

func (m *Voronoi) parseEdge(v strictjson.Value) (err error) {
	if !v.IsObject() {
		return fmt.Errorf(`it must be an object such as {"source":0,"target":3}, and is %s`, v.Kind())
	}
	var source, target, distance strictjson.Value
	for key, member := range v.Members() {
		switch string(key) {
		case "source":
			source = member
		case "target":
			target = member
		case "distance":
			distance = member
		}
	}
	edge := Edge{Distance: 1}
	if edge.From, err = m.parseEnd(source, "source"); err != nil {
		return err
	}
	if edge.To, err = m.parseEnd(target, "target"); err != nil {
		return err
	}
	if distance != nil {
		var ok bool
		if edge.Distance, ok = distance.Float(); !ok {
			return fmt.Errorf(`"distance" must be a positive number, and is %s`, distance.Kind())
		}
		if edge.Distance <= 0 || edge.Distance > maxDistance {
			return fmt.Errorf(`"distance" must be positive and at most %g, and is %g`, maxDistance, edge.Distance)
		}
	}
	m.Edges = append(m.Edges, edge)
	return nil
}

func (m *Voronoi) parseEnd(v strictjson.Value, name string) (int32, error) {
	id, err := parseID(v, name)
	if err != nil {
		return 0, err
	}
	at, ok := m.Find(id)
	if !ok {
		return 0, fmt.Errorf(`it joins vertex %d, which is not in "vertices"`, id)
	}
	return at, nil
}
