package archive

import (
	"errors"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/gavel-judge/gavel/internal/badinput"
)

// A Collection is an archive of many bots, such as a class's. Each is held to
// the limits on one bot, and a fault in one does not stop the others being unpacked.
type Collection struct {
	whole *Archive
	// index holds every entry, in order, without the means to open it.
	index []entry
}

// OpenCollection reads the index of a collection. The limits are on the whole.
func (l Limits) OpenCollection(file io.ReaderAt, size int64) (*Collection, error) {
	a, err := l.begin(file, size)
	c := &Collection{whole: a}
	if err == nil {
		err = a.entries(func(e entry) error {
			e.name, e.open = strings.TrimLeft(strings.TrimPrefix(slashed(e.name), "./"), "/"), nil
			if c.index = append(c.index, e); len(c.index) > l.Files {
				return l.errTooMany()
			}
			return nil
		})
	}
	return c, a.blame(err)
}

// slashed returns a member's name as UTF-8, with / between its folders.
func slashed(name string) string {
	name = strings.ReplaceAll(name, `\`, "/") // As some Windows tools write it.
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte decodes.
	}
	return name
}

// Names lists the members. A folder's name may end in a slash.
func (c *Collection) Names() []string {
	names := make([]string, len(c.index))
	for i, e := range c.index {
		names[i] = e.name
	}
	return names
}

// visit goes through the entries with their positions in the index.
func (c *Collection) visit(visit func(at int, e entry) error) error {
	at := -1
	return c.whole.entries(func(e entry) error {
		if at++; at >= len(c.index) {
			return errors.New("it changed while it was read")
		}
		return visit(at, e)
	})
}

// ReadFile returns a member of at most limit bytes.
func (c *Collection) ReadFile(name string, limit int64) (data []byte, err error) {
	err = c.visit(func(at int, e entry) error {
		switch {
		case c.index[at].name != name:
			return nil
		case e.unreadable != nil:
			return badinput.Errorf("it %w", e.unreadable)
		case e.size > uint64(limit):
			return Limits{Bytes: limit}.errTooLarge()
		}
		in, err := e.open()
		if err != nil {
			return err
		}
		defer in.Close()
		data, err = io.ReadAll(in)
		return err
	})
	return data, c.whole.blame(err)
}

// A Place says which bot a member belongs to, and where it goes.
type Place struct {
	Bot  int
	Path string
}

// Unpack writes under dir, which must be empty, the members that have a place.
// refused says, by bot, why one was left out, or was written only in part.
func (c *Collection) Unpack(dir string, places map[string]Place) (refused map[int]error, err error) {
	paths, refused, err := c.plan(places)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	err = c.visit(func(at int, e entry) error {
		bot := places[c.index[at].name].Bot
		if paths[at] == "" || refused[bot] != nil {
			return nil
		}
		err := c.whole.blame(member{path: paths[at]}.unpack(root, e))
		if badinput.Is(err) {
			refused[bot], err = err, nil
		}
		return err
	})
	return refused, c.whole.blame(err)
}

// plan checks each bot as an archive of its own. It returns the paths to write,
// by position in the index.
func (c *Collection) plan(places map[string]Place) (paths map[int]string, refused map[int]error, err error) {
	positions := map[int][]int{}
	for at, e := range c.index {
		if place, ok := places[e.name]; ok {
			positions[place.Bot] = append(positions[place.Bot], at)
		}
	}
	paths, refused = map[int]string{}, map[int]error{}
	var total uint64
	for bot, own := range positions {
		a := &Archive{format: c.whole.format, limits: botLimits, entries: func(visit func(entry) error) error {
			for _, at := range own {
				e := c.index[at]
				e.name = places[e.name].Path
				if err := visit(e); err != nil {
					return err
				}
			}
			return nil
		}}
		if err = a.list(); err == nil {
			err = a.checkTree()
		}
		if err != nil {
			refused[bot] = err
			continue
		}
		for _, m := range a.members {
			paths[own[m.index]] = m.path
			total += c.index[own[m.index]].size
		}
	}
	if total > uint64(c.whole.limits.Bytes) {
		return nil, nil, c.whole.limits.errTooLarge()
	}
	return paths, refused, nil
}
