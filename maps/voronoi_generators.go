package maps

import "math"

// micro is the resolution of generated distances and coordinates. Six
// decimals keep messages short, and are the same on every processor.
const micro = 1_000_000

var voronoiGenerators = []Generator{
	{
		Name:  "random",
		About: "n vertices, each pair joined with probability p",
		Params: []Param{
			{Name: "n", Default: 100, Min: 1, Max: 20_000, Whole: true},
			{Name: "p", Default: 0.1, Max: 1},
		},
		draw: drawRandom,
	},
	{
		Name:  "grid",
		About: "a grid, neighbours joined",
		Params: []Param{
			{Name: "rows", Default: 10, Min: 1, Max: 100_000, Whole: true},
			{Name: "cols", Default: 10, Min: 1, Max: 100_000, Whole: true},
		},
		draw: drawGrid,
	},
	{
		Name:  "geometric",
		About: "n points in a square, near ones joined, about degree edges at each",
		Params: []Param{
			{Name: "n", Default: 100, Min: 1, Max: 200_000, Whole: true},
			{Name: "degree", Default: 8, Min: 1, Max: 1000},
		},
		draw: drawGeometric,
	},
}

func drawVertices(n int, d *dice) *Voronoi {
	m := &Voronoi{Vertices: make([]Vertex, n), ids: index{count: int32(n)}}
	for i := range m.Vertices {
		m.Vertices[i] = Vertex{ID: int64(i), Value: int64(d.below(101))}
	}
	return m
}

func (m *Voronoi) join(from, to int, d *dice) {
	m.Edges = append(m.Edges, Edge{int32(from), int32(to), float64(micro+d.below(micro+1)) / micro})
}

func drawRandom(p params, d *dice) (Map, error) {
	n, chance := int(p["n"]), p["p"]
	m := drawVertices(n, d)
	m.Edges = make([]Edge, 0, min(MaxEdges, int(0.6*chance*float64(n*n))))
	for from := range n {
		for to := from + 1; to < n; to++ {
			if d.unit() < chance {
				m.join(from, to, d)
			}
		}
		if len(m.Edges) > MaxEdges {
			return nil, errTooManyEdges
		}
	}
	return m, nil
}

func drawGrid(p params, d *dice) (Map, error) {
	rows, cols := int(p["rows"]), int(p["cols"])
	if 2*rows*cols-rows-cols > MaxEdges {
		return nil, errTooManyEdges
	}
	m := drawVertices(rows*cols, d)
	for i := range m.Vertices {
		row, col := i/cols, i%cols
		m.Points = append(m.Points, Point{float64(col), float64(row)})
		if col+1 < cols {
			m.join(i, i+1, d)
		}
		if row+1 < rows {
			m.join(i, i+cols, d)
		}
	}
	return m, nil
}

// drawGeometric joins points less than 2 apart, in a square sized to give the
// wanted degree. It works in whole millionths, and looks for neighbours only
// in adjacent cells of a grid, so that its cost follows the size of the map.
func drawGeometric(p params, d *dice) (Map, error) {
	const reach = 2 * micro
	type spot struct{ x, y int }
	n := int(p["n"])
	m := drawVertices(n, d)
	side := int(reach * math.Sqrt(math.Pi*float64(n)/p["degree"]))
	spots := make([]spot, n)
	cells := make(map[spot][]int)
	for i := range spots {
		s := spot{d.below(side + 1), d.below(side + 1)}
		spots[i] = s
		m.Points = append(m.Points, Point{float64(s.x) / micro, float64(s.y) / micro})
		home := spot{s.x / reach, s.y / reach}
		for around := range 9 {
			for _, j := range cells[spot{home.x + around%3 - 1, home.y + around/3 - 1}] {
				dx, dy := int64(s.x-spots[j].x), int64(s.y-spots[j].y)
				if squared := dx*dx + dy*dy; squared <= reach*reach {
					length := max(1, math.Round(math.Sqrt(float64(squared))))
					m.Edges = append(m.Edges, Edge{int32(j), int32(i), length / micro})
				}
			}
		}
		if len(m.Edges) > MaxEdges {
			return nil, errTooManyEdges
		}
		cells[home] = append(cells[home], i)
	}
	return m, nil
}
