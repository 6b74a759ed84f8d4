package punter

import "github.com/gavel-judge/gavel/maps"

// A network is the sites that one seat's rivers touch, grouped by what they
// connect. It holds no other site, so 64 seats need no more room than two.
type network struct {
	groupOf map[int32]*group
	score   int64
	spare   []group // allocated in blocks, since each new site starts one
}

// A group is sites that are connected, and the mines among them.
type group struct {
	sites, mines []int32
	room         [4]int32 // for its first sites
}

// connect scores one more river. A mine meets a site only once, so a whole
// game costs at most mines × sites reached. Loading the map has shown that no
// sum can overflow.
func (s *seat) connect(m *maps.Punter, river maps.River) {
	large, small := s.group(m, river.From), s.group(m, river.To)
	if large == small {
		return
	}
	if len(large.sites) < len(small.sites) {
		large, small = small, large
	}
	s.score += s.gain(m, large.mines, small) + s.gain(m, small.mines, large)
	for _, site := range small.sites {
		s.groupOf[site] = large
	}
	large.sites = append(large.sites, small.sites...)
	large.mines = append(large.mines, small.mines...)
}

func (n *network) group(m *maps.Punter, site int32) *group {
	if g := n.groupOf[site]; g != nil {
		return g
	}
	if len(n.spare) == 0 {
		n.spare = make([]group, 32)
	}
	g := &n.spare[0]
	n.spare, g.sites = n.spare[1:], append(g.room[:0], site)
	if mine, ok := m.Mine(site); ok {
		g.mines = []int32{mine}
	}
	if n.groupOf == nil {
		n.groupOf = map[int32]*group{}
	}
	n.groupOf[site] = g
	return g
}

// gain is what these mines score by reaching a group.
func (s *seat) gain(m *maps.Punter, mines []int32, reached *group) (points int64) {
	for _, mine := range mines {
		distances := m.Distances(mine)
		for _, site := range reached.sites {
			points += int64(distances[site]) * int64(distances[site])
		}
		if target, ok := s.futures[mine]; ok && s.groupOf[target] == reached {
			d := int64(distances[target])
			points += 2 * d * d * d // It was charged as failed.
		}
	}
	return points
}
