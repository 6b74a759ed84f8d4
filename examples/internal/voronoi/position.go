package voronoi

import "math/bits"

// A side is who a token plays for. With more than two seats, all the others
// are one side.
type side uint8

const (
	us side = iota
	them
)

// sign turns our lead into the side's, and back.
func (s side) sign() int64 { return 1 - 2*int64(s) }

// An offer is a site and what a token there would gain, packed so that the
// greater offer has the greater gain or, failing that, the earlier site.
type offer int64

const (
	siteBits = 12
	siteMask = 1<<siteBits - 1

	// Every real offer is within ±ceiling. That of a site which holds a
	// token has been lowered by sunk.
	ceiling offer = 1 << 60
	sunk    offer = 1 << 62
)

func (o offer) site() int   { return siteMask - int(o&siteMask) }
func (o offer) gain() int64 { return int64(o >> siteBits) }
func (o offer) open() bool  { return -ceiling < o && o < ceiling }

// certain is a chance of 1, in the fixed point that weigh takes.
const certain = 1 << 31

// A position is the tokens on a map, with what every free site would gain each
// side. Placing a token updates those gains only for the vertices that it takes.
type position struct {
	*atlas
	held   row        // by vertex, the rank of the token that holds it
	owner  []int8     // by vertex, the sign of that token's side, or 0
	offers [][2]offer // by site and side
	lead   int64      // our score less theirs
	hash   uint64     // of what has changed since weigh
}

func newPosition(a *atlas) *position {
	// Sunk offers pad the list to the four that next reads at a time.
	return &position{
		atlas: a,
		held:  make(row, a.blocks), owner: make([]int8, a.n), offers: make([][2]offer, (a.n+4)&^3),
	}
}

// load sets p to the given tokens. Call weigh before using p.
func (p *position) load(tokens []token) {
	copy(p.held, p.row(p.n))
	clear(p.owner)
	for site := range p.offers {
		if p.offers[site] = [2]offer{}; site >= p.n {
			p.sink(site)
		}
	}
	for _, t := range tokens {
		p.sink(int(t.vertex))
		ranks := p.row(int(t.vertex))
		for i := range ranks {
			for taken := ranks[i].below(&p.held[i]); taken != 0; taken &= taken - 1 {
				v := i<<6 | bits.TrailingZeros64(taken)
				p.held.set(v, ranks.get(v))
				p.owner[v] = int8(t.side.sign())
			}
		}
	}
}

// allowPass makes the pass a move like any other.
func (p *position) allowPass() { p.offers[p.n] = [2]offer{} }

// weigh works out the lead and the offers from nothing, and reports whether it
// finished in time. spared gives each site's chance of never getting a token,
// and a vertex counts for its value times the chance that no nearer site gets
// one. With nil, it counts in full, as in the rules.
func (p *position) weigh(spared []int64, c *clock) bool {
	offers := p.offers
	for site := range offers {
		o := offer(siteMask - site)
		if !offers[site][us].open() {
			o -= sunk
		}
		offers[site] = [2]offer{o, o}
	}
	p.lead, p.hash = 0, 0
	for v, value := range p.value {
		held, left := p.held.get(v), value*p.unit
		near := p.near[v][:held+1]
		for i := range near {
			near[i].worth = int32(left)
			if spared != nil {
				near[i].worth = near[near[i].rank].worth // Tied sites cannot take it from each other.
				left = left * spared[near[i].site] >> 31
			}
		}
		worth := int64(p.owner[v]) * int64(near[held].worth)
		for _, s := range near[:held] {
			offers[s.site][us] += offer(int64(s.worth)-worth) << siteBits
			offers[s.site][them] += offer(int64(s.worth)+worth) << siteBits
		}
		p.lead += worth
		if c.spend(2 * held) {
			return false
		}
	}
	return true
}

func (p *position) copy(from *position) {
	copy(p.held, from.held)
	copy(p.owner, from.owner)
	copy(p.offers, from.offers)
	p.lead, p.hash = from.lead, from.hash
}

func (p *position) sink(site int) {
	p.offers[site][us] -= sunk
	p.offers[site][them] -= sunk
}

// place puts a token on a free site, and returns the work that it took.
func (p *position) place(site int, by side) (work int) {
	p.hash += p.salt[p.n]
	if site == p.n {
		return p.n
	}
	p.sink(site)
	ranks, sign := p.row(site), by.sign()
	for i := range ranks {
		for taken := ranks[i].below(&p.held[i]); taken != 0; taken &= taken - 1 {
			v := i<<6 | bits.TrailingZeros64(taken)
			near, was, now, owner := p.near[v], p.held.get(v), ranks.get(v), int64(p.owner[v])
			before, after := owner*int64(near[was].worth), int64(near[now].worth)
			reoffer(p.offers, near[:was], now, by, sign*before, after)
			p.held.set(v, now)
			p.owner[v] = int8(sign)
			p.lead += sign*after - before
			p.hash += p.salt[v] * uint64(int64(4*(now-was))+sign-owner)
			work += was
		}
	}
	return work + p.n
}

// reoffer updates the sites that could take a vertex, now that a side has
// taken it and only the first few of them still can. What the vertex adds to
// that side's lead has gone from before to after.
//
//go:noinline
func reoffer(offers [][2]offer, sites []neighbour, few int, by side, before, after int64) {
	// One loop with no branch inside is faster than one for each kind of site,
	// as the lists are short and each loop's end is mispredicted. Inlined, it
	// would run out of registers.
	by &= 1
	for i, s := range sites {
		own, other := int64(s.worth), int64(s.worth)
		if i < few {
			own, other = after, -after
		}
		o := &offers[s.site]
		o[by] -= offer(own-before) << siteBits
		o[by^1] -= offer(other+before) << siteBits
	}
}

// next returns a side's greatest offer below after. It is not open if there is
// no such offer.
func (p *position) next(by side, after offer) offer {
	// Unsigned, the offers just below after are the greatest differences, so
	// the loop needs no branch.
	var a, b, c, d uint64
	by &= 1
	for o := p.offers; len(o) >= 4; o = o[4:] {
		a, b = max(a, uint64(o[0][by]-after)), max(b, uint64(o[1][by]-after))
		c, d = max(c, uint64(o[2][by]-after)), max(d, uint64(o[3][by]-after))
	}
	if below := offer(max(a, b, c, d)); below < 0 {
		return after + below
	}
	return -sunk
}

func (p *position) best(by side) offer { return p.next(by, ceiling) }

// playOut has the sides take their best offers in the order given, which must
// not be empty, and returns our lead at the end. It leaves p unusable, and the
// lead means nothing if the clock has run out.
func (p *position) playOut(order []side, c *clock) int64 {
	last := order[len(order)-1]
	for _, by := range order[:len(order)-1] {
		if c.spend(p.place(p.best(by).site(), by)) {
			return 0
		}
	}
	return p.lead + last.sign()*p.best(last).gain()
}
