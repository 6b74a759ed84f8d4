package maps

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// PunterKind is the kind of Lambda Punter's maps, which are *Punter.
var PunterKind = &Kind{
	Game:       "punter",
	Key:        "sites",
	Default:    "island",
	Generators: punterGenerators,
	Embedded:   punterMaps,
	parse:      parsePunter,
}

//go:embed punter/*.json
var punterFiles embed.FS

var punterMaps, _ = fs.Sub(punterFiles, "punter") // It fails only for a malformed path.

// Punter is an undirected graph of sites and rivers, without loops or repeated
// rivers, in which some sites are mines. Everything but Sites refers to a site
// by its position in Sites. Callers must not change it.
type Punter struct {
	// Sites holds each site's id.
	Sites  []int64
	Rivers []River
	Mines  []int32
	// Points is by site, and nil unless every site has coordinates.
	Points []Point

	ids       index
	first     []int32 // the arcs from s are arcs[first[s]:first[s+1]]
	arcs      []Arc
	mineAt    []int32 // by site: its position in Mines plus 1, or 0
	distances []func() []int32
	encode    sync.Once
	json      []byte
}

// A River joins two sites.
type River struct{ From, To int32 }

// Find returns the position in Sites of the site with that id.
func (m *Punter) Find(id int64) (int32, bool) { return m.ids.find(id) }

// Summary implements Map.
func (m *Punter) Summary() string {
	return text.Count(len(m.Sites), "site") + ", " + text.Count(len(m.Rivers), "river") + ", " + text.Count(len(m.Mines), "mine")
}

// JSON implements Map.
func (m *Punter) JSON() []byte {
	m.encode.Do(func() {
		b := append(make([]byte, 0, 64+32*len(m.Sites)+32*len(m.Rivers)), `{"sites":[`...)
		for i, id := range m.Sites {
			b = appendInt(appendComma(b), `{"id":`, id)
			if m.Points != nil {
				b = appendPoint(b, m.Points[i])
			}
			b = append(b, '}')
		}
		b = append(b, `],"rivers":[`...)
		for _, r := range m.Rivers {
			b = appendInt(appendComma(b), `{"source":`, m.Sites[r.From])
			b = append(appendInt(b, `,"target":`, m.Sites[r.To]), '}')
		}
		b = append(b, `],"mines":[`...)
		for _, site := range m.Mines {
			b = appendInt(appendComma(b), "", m.Sites[site])
		}
		m.json = append(b, "]}"...)
	})
	return m.json
}

// DecodePunter reads the map in a setup message. It skips the check of syntax
// that Kind.Parse makes, since the message has been decoded already.
func DecodePunter(data []byte) (*Punter, error) {
	m := &Punter{}
	for _, read := range []func(strictjson.Value) error{m.parseSites, m.parseRivers, m.parseMines} {
		if err := read(data); err != nil {
			return nil, err
		}
	}
	if err := m.finish(); err != nil {
		return nil, err
	}
	return m, nil
}

func parsePunter(root strictjson.Value) (Map, error) {
	m, err := DecodePunter(root)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Punter) parseSites(root strictjson.Value) error {
	sites, err := list(root, "sites")
	if err != nil {
		return err
	}
	for i, v := range sites.Elements() {
		if err := m.parseSite(v); err != nil {
			return fmt.Errorf(`entry %d of "sites": %w`, i+1, err)
		}
	}
	if len(m.Sites) == 0 {
		return errors.New(`"sites" is empty`)
	}
	if len(m.Points) < len(m.Sites) {
		m.Points = nil
	}
	return nil
}

func (m *Punter) parseSite(v strictjson.Value) error {
	if !v.IsObject() {
		return fmt.Errorf(`it must be an object such as {"id":4}, and is %s`, v.Kind())
	}
	id, err := parseID(v.Get("id"), "id")
	if err != nil {
		return err
	}
	point, placed, err := parsePoint(v.Get("x"), v.Get("y"))
	if err != nil {
		return err
	}
	if !m.ids.add(id) {
		return fmt.Errorf("duplicate id %d: each site needs its own", id)
	}
	m.Sites = append(m.Sites, id)
	if placed {
		m.Points = append(m.Points, point)
	}
	return nil
}

func (m *Punter) parseRivers(root strictjson.Value) error {
	rivers, err := list(root, "rivers")
	if err != nil {
		return err
	}
	for i, v := range rivers.Elements() {
		if i == MaxEdges {
			return errTooManyRivers
		}
		if err := m.parseRiver(i+1, v); err != nil {
			return err
		}
	}
	if len(m.Rivers) == 0 {
		return errors.New(`"rivers" is empty, so the game would have no turns`)
	}
	return nil
}

var errTooManyRivers = errors.New("it has more than the limit of " + text.Number(MaxEdges) + " rivers")

func (m *Punter) parseRiver(number int, v strictjson.Value) error {
	if !v.IsObject() {
		return fmt.Errorf(`river %d must be an object such as {"source":3,"target":4}, and is %s`, number, v.Kind())
	}
	var ends [2]int32
	for i, name := range [...]string{"source", "target"} {
		id, err := parseID(v.Get(name), name)
		if err != nil {
			return fmt.Errorf("river %d: %w", number, err)
		}
		var ok bool
		if ends[i], ok = m.Find(id); !ok {
			return fmt.Errorf(`river %d joins site %d, which is not in "sites"`, number, id)
		}
	}
	if ends[0] == ends[1] {
		return fmt.Errorf("river %d is a loop, from site %d to itself: remove it", number, m.Sites[ends[0]])
	}
	m.Rivers = append(m.Rivers, River{ends[0], ends[1]})
	return nil
}

func (m *Punter) parseMines(root strictjson.Value) error {
	mines, err := list(root, "mines")
	if err != nil {
		return err
	}
	m.mineAt = make([]int32, len(m.Sites))
	for i, v := range mines.Elements() {
		id, ok := v.Int()
		if !ok {
			return fmt.Errorf(`entry %d of "mines" must be a site's id, and is %s`, i+1, v.Kind())
		}
		site, ok := m.Find(id)
		if !ok {
			return fmt.Errorf(`"mines" names site %d, which is not in "sites"`, id)
		}
		if _, repeated := m.Mine(site); repeated {
			return fmt.Errorf(`mine %d is repeated in "mines": list it once`, id)
		}
		m.addMine(site)
	}
	return nil
}

func (m *Punter) addMine(site int32) {
	m.Mines = append(m.Mines, site)
	m.mineAt[site] = int32(len(m.Mines))
}
