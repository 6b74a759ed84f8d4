package voronoi

import (
	"math"
	"slices"
	"strconv"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/judge/game"
)

const nobody = -1

type state struct {
	*board
	tokens, seats int
	turn          int

	// By vertex.
	holder  []int8 // the seat whose token stands here
	owner   []int8 // the seat whose token is nearest
	nearest []float64
	offered []float64 // the shortest distance that has been in the frontier

	// By seat.
	placed [][]byte // its tokens' ids, as the inside of a JSON list
	scores []int64

	frontier frontier
}

func newState(b *board, tokens, seats int) *state {
	n := len(b.m.Vertices)
	return &state{
		board: b, tokens: tokens, seats: seats,
		holder:  slices.Repeat([]int8{nobody}, n),
		owner:   slices.Repeat([]int8{nobody}, n),
		nearest: slices.Repeat([]float64{math.Inf(1)}, n),
		offered: slices.Repeat([]float64{math.Inf(1)}, n),
		placed:  make([][]byte, seats),
		scores:  make([]int64, seats),
	}
}

func (s *state) Turns() int { return s.tokens * s.seats }

func (s *state) Next() (int, bool) { return s.turn % s.seats, s.turn < s.Turns() }

func (s *state) Declare(int, []byte) game.Declaration { return game.Declaration{} }

func (s *state) Scores() []int64 { return slices.Clone(s.scores) }

func (s *state) AppendView(dst []byte) []byte {
	dst = strconv.AppendInt(append(dst, `{"left":`...), int64(s.tokens-s.turn/s.seats), 10)
	dst = append(dst, `,"tokens":[`...)
	for _, ids := range s.placed {
		dst = append(append(append(dst, '['), ids...), "],"...)
	}
	dst = append(dst[:len(dst)-1], `],"scores":[`...)
	for _, score := range s.scores {
		dst = append(strconv.AppendInt(dst, score, 10), ',')
	}
	return append(dst[:len(dst)-1], "]}"...)
}

func (s *state) Play(answer []byte) game.Ruling {
	seat, _ := s.Next()
	s.turn++
	key, value, ruling := game.Pick(answer, "vertex")
	if key == "" {
		return ruling
	}
	id, ok := strictjson.Value(value).Int()
	if !ok {
		return game.Reject(game.Malformed, `"vertex" must be a whole number, and is %s`, strictjson.Value(value).Kind())
	}
	v, ok := s.m.Find(id)
	if !ok {
		return game.Reject(game.Illegal, "vertex %d is not on the map", id)
	}
	if s.holder[v] != nobody {
		return game.Reject(game.Illegal, "vertex %d already holds seat %d's token", id, s.holder[v])
	}
	s.holder[v] = int8(seat)
	if len(s.placed[seat]) > 0 {
		s.placed[seat] = append(s.placed[seat], ',')
	}
	s.placed[seat] = strconv.AppendInt(s.placed[seat], id, 10)
	s.spread(v, seat)
	move := append(make([]byte, 0, 24), `{"vertex":`...)
	return game.Ruling{Move: append(strconv.AppendInt(move, id, 10), '}')}
}

// spread gives seat every vertex that is nearer to token than to any earlier
// token. It is Dijkstra's search, stopped wherever an earlier token is as
// near, so a move costs only the ground that it takes.
func (s *state) spread(token int32, seat int) {
	s.frontier = append(s.frontier[:0], arc{token, 0})
	for len(s.frontier) > 0 {
		at := s.frontier.pop()
		if at.distance >= s.nearest[at.to]-Tie {
			continue
		}
		value := s.m.Vertices[at.to].Value
		if old := s.owner[at.to]; old != nobody {
			s.scores[old] -= value
		}
		s.scores[seat] += value
		s.owner[at.to], s.nearest[at.to] = int8(seat), at.distance
		for _, next := range s.arcs[s.first[at.to]:s.first[at.to+1]] {
			if distance := at.distance + next.distance; distance < s.offered[next.to] && distance < s.nearest[next.to]-Tie {
				s.offered[next.to] = distance
				s.frontier.push(arc{next.to, distance})
			}
		}
	}
}

// A frontier is a binary heap, nearest first. (container/heap would allocate
// for every push.)
type frontier []arc

func (f *frontier) push(a arc) {
	h := append(*f, a)
	for i := len(h) - 1; i > 0 && h[(i-1)/2].distance > h[i].distance; i = (i - 1) / 2 {
		h[(i-1)/2], h[i] = h[i], h[(i-1)/2]
	}
	*f = h
}

func (f *frontier) pop() arc {
	h := *f
	top := h[0]
	h[0], h = h[len(h)-1], h[:len(h)-1]
	for i, child := 0, 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].distance < h[child].distance {
			child++
		}
		if h[i].distance <= h[child].distance {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*f = h
	return top
}
