package punter

import (
	"fmt"
	"math/rand/v2"
	"time"

	json "github.com/goccy/go-json"

	rules "github.com/gavel-judge/gavel/judge/game/punter"
	"github.com/gavel-judge/gavel/maps"
	"github.com/gavel-judge/gavel/protocol"
)

// A strategy plays one game.
type strategy interface {
	// move is the seat's move in the player's position.
	move() rules.Move
}

// A bettor is a strategy that names futures. It is asked only when they are
// on, and never after a restart.
type bettor interface {
	bet() []future
}

// A future is a mine's site and a target site.
type future struct{ source, target int32 }

// A player speaks the protocol, and follows the game for a strategy.
type player struct {
	start    func(*player) strategy
	strategy strategy

	position
	futures []future
	random  *rand.Rand
	// deadline is when a strategy must stop thinking. Half the time is held
	// back, for the fallback and for a busy machine.
	deadline time.Time
	// note, if a strategy sets it, goes into the replay with the move.
	note string
	// stats, if a strategy sets them, go there too.
	stats protocol.Stats
	// bank is the time in the seat's bank, under a clock that has one.
	bank time.Duration
}

func (p *player) Setup(s *protocol.Setup) (protocol.Ready, error) {
	ready := protocol.Ready{Reusable: true}
	m, err := maps.DecodePunter(s.Map)
	if err != nil {
		return ready, err
	}
	if s.Seat < 0 || s.Seat >= s.Players {
		return ready, fmt.Errorf("there is no seat %d among %d players", s.Seat, s.Players)
	}
	*p = player{
		start: p.start, position: newPosition(m, s.Seat, s.Players),
		random:   rand.New(rand.NewPCG(uint64(s.Seed), 0)),
		deadline: s.Received.Add(time.Duration(s.TimeMS) * time.Millisecond / 2),
	}
	if err := json.Unmarshal(s.Rules, &p.rules); err != nil {
		return ready, fmt.Errorf("cannot read the rules: %w", err)
	}
	if err := p.recall(s.Futures); err != nil {
		return ready, fmt.Errorf("cannot read the futures: %w", err)
	}
	p.strategy = p.start(p)
	if b, ok := p.strategy.(bettor); ok && p.rules.Futures && !s.Resumed {
		p.futures = b.bet()
		named := []rules.Ends{}
		for _, f := range p.futures {
			named = append(named, p.ends(f.source, f.target))
		}
		ready.Futures, err = json.Marshal(named)
	}
	return ready, err
}

// recall reads the futures that bind a restarted bot.
func (p *player) recall(bound []byte) error {
	if len(bound) == 0 {
		return nil
	}
	var named []rules.Ends
	err := json.Unmarshal(bound, &named)
	for _, ends := range named {
		source, okSource := p.m.Find(ends.Source)
		target, okTarget := p.m.Find(ends.Target)
		if okSource && okTarget {
			p.futures = append(p.futures, future{source, target})
		}
	}
	return err
}

func (p *player) Turn(t *protocol.Turn[rules.View, rules.Move]) (answer protocol.Answer[rules.Move], err error) {
	for _, played := range t.Moves {
		if err := p.apply(played.Seat, played.Move); err != nil {
			return answer, err
		}
	}
	p.view, p.note, p.stats = t.State, "", nil
	p.bank = time.Duration(t.BankMS) * time.Millisecond
	p.deadline = t.Received.Add(time.Duration(t.BudgetMS(t.State.Left)) * time.Millisecond / 2)
	answer.Move = p.strategy.move()
	answer.Note, answer.Stats = p.note, &p.stats
	return answer, nil
}

func (p *player) late() bool { return !time.Now().Before(p.deadline) }
