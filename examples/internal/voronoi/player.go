package voronoi

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gavel-judge/gavel/internal/strictjson"
	rules "github.com/gavel-judge/gavel/judge/game/voronoi"
	"github.com/gavel-judge/gavel/maps"
	"github.com/gavel-judge/gavel/protocol"
)

// pass is the choice of no vertex.
const pass = -1

// A strategy is how one bot plays.
type strategy interface {
	// prepare is called at each setup.
	prepare(*player)
	// choose returns a free vertex or pass, and a note for the replay.
	choose(*player) (vertex int, note string)
}

// A player follows the game, and asks its strategy for each move. Vertices are
// known by their positions in the map's list.
type player struct {
	strategy strategy
	m        *maps.Voronoi // stays the same value while setups bring the same map
	mapJSON  []byte

	seat, seats int
	random      *rand.Rand
	taken       []bool
	tokens      []token
	turn        int
	schedule    []side // who has each turn of the game
	order       []side // the rest of the schedule, from this turn on

	// The request being answered.
	received time.Time
	timeMS   int
}

type token struct {
	side   side
	vertex int32
}

func (p *player) Setup(s *protocol.Setup) (protocol.Ready, error) {
	if p.m == nil || !bytes.Equal(p.mapJSON, s.Map) {
		m, err := maps.DecodeVoronoi(s.Map)
		if err != nil {
			return protocol.Ready{}, err
		}
		p.m, p.mapJSON = m, append(p.mapJSON[:0], s.Map...)
	}
	n := len(p.m.Vertices)
	tokens, _ := strictjson.Value(s.Rules).Get("tokens").Int()
	if s.Seat < 0 || s.Seat >= s.Players || tokens < 1 || tokens > int64(n/s.Players) {
		return protocol.Ready{}, errors.New(`the setup needs a "seat" below "players", at least one token for each seat, and a vertex for every token`)
	}
	p.seat, p.seats, p.received, p.timeMS = s.Seat, s.Players, s.Received, s.TimeMS
	p.random = rand.New(rand.NewPCG(uint64(s.Seed), 0))
	p.taken, p.tokens, p.schedule = make([]bool, n), p.tokens[:0], p.schedule[:0]
	for turn := range int(tokens) * p.seats {
		p.schedule = append(p.schedule, p.sideOf(turn%p.seats))
	}
	p.strategy.prepare(p)
	return protocol.Ready{Reusable: true}, nil
}

func (p *player) sideOf(seat int) side {
	if seat == p.seat {
		return us
	}
	return them
}

func (p *player) Turn(t *protocol.Turn[struct{}, rules.Move]) (answer protocol.Answer[rules.Move], err error) {
	for _, played := range t.Moves {
		if played.Move.Vertex == nil || p.m == nil {
			continue
		}
		v, ok := p.m.Find(*played.Move.Vertex)
		if !ok || p.taken[v] {
			return answer, fmt.Errorf("turn %d reports a token on vertex %d, which is not a free vertex", t.Turn, *played.Move.Vertex)
		}
		p.taken[v] = true
		p.tokens = append(p.tokens, token{p.sideOf(played.Seat), v})
	}
	if t.Turn < len(p.tokens) || t.Turn >= len(p.schedule) || p.schedule[t.Turn] != us {
		return answer, fmt.Errorf("turn %d does not belong to this seat, according to the setup", t.Turn)
	}
	p.turn, p.order, p.received, p.timeMS = t.Turn, p.schedule[t.Turn:], t.Received, t.BudgetMS((len(p.schedule)-t.Turn+p.seats-1)/p.seats)
	v, note := p.strategy.choose(p)
	if v == pass {
		return protocol.Answer[rules.Move]{Move: rules.Move{Pass: true}, Note: note}, nil
	}
	return protocol.Answer[rules.Move]{Move: rules.Move{Vertex: &p.m.Vertices[v].ID}, Note: note}, nil
}
