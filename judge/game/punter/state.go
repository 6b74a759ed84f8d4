package punter

import (
	"slices"
	"strconv"

	"github.com/gavel-judge/gavel/judge/game"
)

const nobody = -1

type state struct {
	*board
	rules Rules
	turn  int
	seats []seat

	// By river: the seat that claimed it, and the one with an option on it.
	owner, option []int8
	// taken is every river taken so far, in order. Scores catches up with it,
	// so that a turn never pays for scoring.
	taken  []taking
	scored int

	route []int64 // of the move being ruled on
	moves []byte  // a block that the rulings' moves are cut from
}

type seat struct {
	credit, options int
	// futures is the target site by position in Mines. It may be nil.
	futures map[int32]int32
	network
}

type taking struct {
	river int32
	seat  int8
}

func newState(b *board, rules Rules, seats int) *state {
	rivers := len(b.m.Rivers)
	s := &state{
		board: b, rules: rules, seats: make([]seat, seats),
		owner:  slices.Repeat([]int8{nobody}, rivers),
		option: slices.Repeat([]int8{nobody}, rivers),
		taken:  make([]taking, 0, rivers), // Each turn pays for one river.
	}
	if rules.Options {
		for i := range s.seats {
			s.seats[i].options = len(b.m.Mines)
		}
	}
	return s
}

func (s *state) Turns() int { return len(s.m.Rivers) }

func (s *state) Next() (int, bool) { return s.turn % len(s.seats), s.turn < s.Turns() }

// allowance is how many rivers a seat may take in its coming turn.
func (s *state) allowance(seat int) int {
	if !s.rules.Splurges {
		return 1
	}
	return s.seats[seat].credit + 1
}

func (s *state) AppendView(dst []byte) []byte {
	seat, _ := s.Next()
	dst = appendInt(dst, `{"left":`, (s.Turns()-s.turn+len(s.seats)-1)/len(s.seats))
	dst = appendInt(dst, `,"credit":`, s.allowance(seat))
	return append(appendInt(dst, `,"options":`, s.seats[seat].options), '}')
}

func (s *state) Play(answer []byte) game.Ruling {
	seat, _ := s.Next()
	s.turn++
	s.seats[seat].credit = s.allowance(seat)
	key, value, ruling := game.Pick(answer, claim, option, splurge)
	if key == "" {
		return ruling
	}
	if err := s.readRoute(key, value); err != nil {
		return game.Reject(game.Malformed, "%v", err)
	}
	if err := s.takeRoute(key, int8(seat)); err != nil {
		return game.Reject(game.Illegal, "%v", err)
	}
	return game.Ruling{Move: s.encodeRoute(key)}
}

func (s *state) Scores() []int64 {
	for _, t := range s.taken[s.scored:] {
		s.seats[t.seat].connect(s.m, s.m.Rivers[t.river])
	}
	s.scored = len(s.taken)
	scores := make([]int64, len(s.seats))
	for i := range s.seats {
		scores[i] = s.seats[i].score
	}
	return scores
}

func appendInt[N int | int64](dst []byte, prefix string, n N) []byte {
	return strconv.AppendInt(append(dst, prefix...), int64(n), 10)
}
