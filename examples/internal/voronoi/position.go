package voronoi

import (
	"math"
	"math/bits"
)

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

// A scale says what share of its value a vertex counts for, by the rank of the
// token that holds it. A lead or a gain is in parts of scale[0].
type scale []int64

// flatScale counts every vertex in full, as the rules do.
func flatScale(a *atlas) scale {
	s := make(scale, a.n+1)
	s.discount(a, 0)
	return s
}

// discount sets each share to the chance that none of so many tokens, dropped
// at random, lands on a nearer site.
func (s scale) discount(a *atlas, tokens float64) {
	// The finest unit that keeps offers within the ceiling.
	unit := float64(min(1024, int64(ceiling)>>(siteBits+2)/max(1, a.total)))
	for rank := range s {
		s[rank] = int64(unit * math.Pow(1-float64(rank)/float64(len(s)), tokens))
	}
}

// A position is the tokens on a map, with what every free site would gain each
// side. Placing a token updates those gains only for the vertices that it takes.
type position struct {
	*atlas
	scale  scale
	held   row        // by vertex, the rank of the token that holds it
	owner  []int8     // by vertex, the sign of that token's side, or 0
	offers [][2]offer // by site and side
	lead   int64      // our score less theirs
	hash   uint64
}

func newPosition(a *atlas, s scale) *position {
	// Sunk offers pad the list to the four that next reads at a time.
	return &position{
		atlas: a, scale: s,
		held: make(row, a.blocks), owner: make([]int8, a.n), offers: make([][2]offer, (a.n+4)&^3),
	}
}

// load sets p to the given tokens, weighed by its scale as that now stands.
func (p *position) load(tokens []token, mayPass bool) {
	copy(p.held, p.row(p.n))
	clear(p.owner)
	for site := range p.offers {
		o := offer(siteMask - site)
		if site > p.n || site == p.n && !mayPass {
			o -= sunk
		}
		p.offers[site] = [2]offer{o, o}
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
	p.lead, p.hash = 0, uint64(len(tokens))*p.salt[p.n]
	for v, value := range p.value {
		held := p.held.get(v)
		worth := int64(p.owner[v]) * value * p.scale[held]
		p.lead += worth
		p.hash += p.salt[v] * uint64(4*held+int(p.owner[v]))
		p.withdraw(p.near[v][:held], -value, -worth)
	}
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

// withdraw takes a vertex out of the offers of some sites. worth is what it
// adds to our lead as it is held now.
func (p *position) withdraw(sites []neighbour, value, worth int64) {
	offers, scale := p.offers, p.scale
	value, worth = value<<siteBits, worth<<siteBits
	for _, s := range sites {
		o, taken := &offers[s.site], value*scale[s.rank]
		o[us] -= offer(taken - worth)
		o[them] -= offer(taken + worth)
	}
}

// place puts a token on a free site, and returns the work that it took.
func (p *position) place(site int, by side) (work int) {
	p.hash += p.salt[p.n]
	if site == p.n {
		return p.n
	}
	p.sink(site)
	ranks, offers, sign := p.row(site), p.offers, by.sign()
	for i := range ranks {
		for taken := ranks[i].below(&p.held[i]); taken != 0; taken &= taken - 1 {
			v := i<<6 | bits.TrailingZeros64(taken)
			was, now, value, owner := p.held.get(v), ranks.get(v), p.value[v], int64(p.owner[v])
			worth := owner * value * p.scale[was]
			change := sign*value*p.scale[now] - worth
			near := p.near[v][:was]
			for _, s := range near[:now] {
				o := &offers[s.site]
				o[us] -= offer(change << siteBits)
				o[them] += offer(change << siteBits)
			}
			p.withdraw(near[now:], value, worth)
			p.held.set(v, now)
			p.owner[v] = int8(sign)
			p.lead += change
			p.hash += p.salt[v] * uint64(int64(4*(now-was))+sign-owner)
			work += was
		}
	}
	return work + p.n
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
// not be empty, and returns our lead at the end. It leaves p spoilt, and the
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
