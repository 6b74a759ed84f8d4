//go:build ignore

// A Lambda Punter bot for gavel. Edit choose. The log package writes to the replay's log.
//
// Build it with: go build -o bot .
package main

// A Message is a setup, a turn or the end.
type Message struct {
	Type   string
	TimeMS int `json:"time_ms"`

	// In a setup.
	Seat  int
	Rules struct{ Futures, Splurges, Options bool }
	Map   struct {
		Rivers []River
		Mines  []int
	}

	// In a turn.
	Turn  int
	State struct{ Left, Credit, Options int }
	Moves []struct {
		Seat int
		Move Move
	}
}

// A River joins two sites.
type River struct {
	Source int `json:"source"`
	Target int `json:"target"`
}

// A Move has one of its fields set.
type Move struct {
	Claim   *River   `json:"claim,omitempty"`
	Option  *River   `json:"option,omitempty"`
	Splurge *Splurge `json:"splurge,omitempty"`
	Pass    bool     `json:"pass,omitempty"`
}

// A Splurge takes the rivers along a route of sites.
type Splurge struct {
	Route []int `json:"route"`
}

// A Bot plays one game.
type Bot struct {
	seat    int
	rivers  []River
	holders map[River][]int // by key: the owner, then whoever has an option
	reached map[int]bool    // the mines, and the ends of our rivers
}

// NewBot is the place for slow preparation, because setup has more time than a turn.
func NewBot(setup *Message) *Bot {
	b := &Bot{seat: setup.Seat, rivers: setup.Map.Rivers, holders: map[River][]int{}, reached: map[int]bool{}}
	for _, mine := range setup.Map.Mines {
		b.reached[mine] = true
	}
	return b
}

// choose claims a river that leads on from a mine or from our own rivers. EDIT HERE.
func (b *Bot) choose() Move {
	move := Move{Pass: true}
	for i, r := range b.rivers {
		if len(b.holders[key(r.Source, r.Target)]) == 0 {
			move = Move{Claim: &b.rivers[i]}
			if b.reached[r.Source] != b.reached[r.Target] {
				break
			}
		}
	}
	return move
}

// Play takes the new moves, including ours, and answers. After a restart it gets every move so far.
func (b *Bot) Play(turn *Message) Move {
	for _, played := range turn.Moves {
		route := routeOf(played.Move)
		for i, site := range route {
			if i > 0 {
				river := key(route[i-1], site)
				b.holders[river] = append(b.holders[river], played.Seat)
			}
			if played.Seat == b.seat {
				b.reached[site] = true
			}
		}
	}
	return b.choose()
}

func routeOf(move Move) []int {
	switch {
	case move.Claim != nil:
		return []int{move.Claim.Source, move.Claim.Target}
	case move.Option != nil:
		return []int{move.Option.Source, move.Option.Target}
	case move.Splurge != nil:
		return move.Splurge.Route
	}
	return nil
}

// key is the same for both of the directions that a river may be named in.
func key(a, b int) River { return River{min(a, b), max(a, b)} }
