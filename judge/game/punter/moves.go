package punter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// The keys of the moves. A claim or an option is ruled on as a route of two sites.
const (
	claim   = "claim"
	option  = "option"
	splurge = "splurge"
)

// readRoute puts a move's sites in s.route, or says why it is not a move.
func (s *state) readRoute(key string, value strictjson.Value) error {
	s.route = s.route[:0]
	if key != splurge {
		ends, err := readEnds(value)
		if err != nil {
			return fmt.Errorf("%q %w", key, err)
		}
		s.route = append(s.route, ends.Source, ends.Target)
		return nil
	}
	if !value.IsObject() {
		return fmt.Errorf(`"splurge" must be an object such as {"route":[3,4,7]}, and is %s`, value.Kind())
	}
	route := value.Get("route")
	if !route.IsList() {
		return fmt.Errorf(`"splurge" needs a list of sites as its "route", which is %s`, route.Kind())
	}
	for i, site := range route.Elements() {
		id, ok := site.Int()
		if !ok {
			return fmt.Errorf(`entry %d of "route" must be a whole number, and is %s`, i+1, site.Kind())
		}
		s.route = append(s.route, id)
	}
	return nil
}

// readEnds reads a "source" and a "target". The caller puts a subject before its error.
func readEnds(value strictjson.Value) (Ends, error) {
	if !value.IsObject() {
		return Ends{}, fmt.Errorf(`must be an object such as {"source":3,"target":4}, and is %s`, value.Kind())
	}
	var ids [2]int64
	for i, name := range [...]string{"source", "target"} {
		member := value.Get(name)
		var ok bool
		if ids[i], ok = member.Int(); !ok {
			return Ends{}, fmt.Errorf("needs a whole number as its %q, which is %s", name, member.Kind())
		}
	}
	return Ends{ids[0], ids[1]}, nil
}

// takeRoute gives seat every river of s.route, or none and says why.
func (s *state) takeRoute(key string, seat int8) error {
	rivers, own := len(s.route)-1, &s.seats[seat]
	switch {
	case key == option && !s.rules.Options:
		return errors.New("options are off in this game")
	case key == splurge && !s.rules.Splurges:
		return errors.New("splurges are off in this game")
	case rivers < 1:
		return fmt.Errorf("a route needs at least 2 sites, and this one has %d", len(s.route))
	case rivers > own.credit:
		return fmt.Errorf("the route has %s, but your credit is %d: each pass adds 1", text.Count(rivers, "river"), own.credit)
	}
	start := len(s.taken)
	for i := range rivers {
		if err := s.take(key, seat, Ends{s.route[i], s.route[i+1]}, start); err != nil {
			s.giveBack(start)
			return err
		}
	}
	own.credit -= rivers
	return nil
}

// take gives seat one river of a move that began at s.taken[start].
func (s *state) take(key string, seat int8, ends Ends, start int) error {
	river, err := s.findRiver(ends)
	if err != nil {
		return err
	}
	owner, holder := s.owner[river], s.option[river]
	var why string
	switch {
	case owner == nobody && key == option:
		why = "is free, and an option is for another seat's river: claim it instead"
	case owner == nobody:
		s.owner[river] = seat
	case owner == seat || holder == seat:
		why = "is already yours"
		if slices.Contains(s.taken[start:], taking{river, seat}) {
			why = "is in the route twice"
		}
	case key == claim || !s.rules.Options:
		why = fmt.Sprintf("is already claimed by seat %d", owner)
	case holder != nobody:
		why = fmt.Sprintf("is claimed by seat %d, and seat %d already has the option on it", owner, holder)
	case s.seats[seat].options == 0:
		why = fmt.Sprintf("is claimed by seat %d, and you have no option left for it", owner)
	default:
		s.option[river] = seat
		s.seats[seat].options--
	}
	if why != "" {
		return fmt.Errorf("river %d-%d %s", ends.Source, ends.Target, why)
	}
	s.taken = append(s.taken, taking{river, seat})
	return nil
}

// giveBack undoes s.taken[start:].
func (s *state) giveBack(start int) {
	for _, t := range s.taken[start:] {
		if s.owner[t.river] == t.seat {
			s.owner[t.river] = nobody
		} else {
			s.option[t.river] = nobody
			s.seats[t.seat].options++
		}
	}
	s.taken = s.taken[:start]
}

func (s *state) findSites(ends Ends) (source, target int32, err error) {
	var sites [2]int32
	for i, id := range [...]int64{ends.Source, ends.Target} {
		var ok bool
		if sites[i], ok = s.m.Find(id); !ok {
			return 0, 0, fmt.Errorf("site %d is not on the map", id)
		}
	}
	return sites[0], sites[1], nil
}

func (s *state) findRiver(ends Ends) (int32, error) {
	source, target, err := s.findSites(ends)
	if err != nil {
		return 0, err
	}
	river, ok := s.m.Between(source, target)
	if !ok {
		return 0, fmt.Errorf("no river joins sites %d and %d", ends.Source, ends.Target)
	}
	return river, nil
}

// encodeRoute returns the move that s.route was read from, without whatever
// else the answer held. Moves share blocks, so most turns allocate nothing.
func (s *state) encodeRoute(key string) []byte {
	const block, frame, perSite = 4 << 10, len(`{"option":{"source":,"target":}}`), len("9007199254740991,")
	if need := frame + perSite*len(s.route); cap(s.moves) < need {
		s.moves = make([]byte, 0, max(need, block))
	}
	move := append(append(append(s.moves, `{"`...), key...), `":`...)
	if key == splurge {
		move = append(move, `{"route":[`...)
		for _, id := range s.route {
			move = append(appendInt(move, "", id), ',')
		}
		move = append(move[:len(move)-1], "]}"...)
	} else {
		move = appendEnds(move, Ends{s.route[0], s.route[1]})
	}
	move = append(move, '}')
	s.moves = move[len(move):]
	return slices.Clip(move)
}

func appendEnds(dst []byte, ends Ends) []byte {
	return append(appendInt(appendInt(dst, `{"source":`, ends.Source), `,"target":`, ends.Target), '}')
}
