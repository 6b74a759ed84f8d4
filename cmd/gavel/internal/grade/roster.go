// Package grade says who in a class has met an assignment. A grade is a contest
// folder with one more file, which lists the students and their hand-ins.
package grade

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/atomicfile"
	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/entry"
)

const (
	rosterFile   = "grade.json"
	rosterFormat = 1
	// maxRoster has room for the build output of the largest class.
	maxRoster = 256 << 20
	maxOutput = 16 << 10
)

// A Roster is grade.json. No result is in it: those come from the replays.
type Roster struct {
	Format   int       `json:"format"`
	Students []student `json:"students"`
}

// A student has a latest hand-in, which is the one that counts.
type student struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Late bool   `json:"late,omitempty"`
	// Handin names the hand-in, which a team shares. If that can play, it is the
	// entrant of that name and hash.
	Handin string `json:"handin"`
	SHA256 string `json:"sha256,omitempty"`
	// Code is equal for hand-ins with the same code.
	Code string `json:"code,omitempty"`
	// Cause and Reason say why it cannot play.
	Cause       string `json:"cause,omitempty"`
	Reason      string `json:"reason,omitempty"`
	BuildOutput string `json:"build_output,omitempty"`
}

// ReadRoster reads a grade's list of students. If there is none, the error is fs.ErrNotExist.
func ReadRoster(dir string) (*Roster, error) {
	path := filepath.Join(dir, rosterFile)
	var r Roster
	data, err := text.ReadFile(path, maxRoster)
	var root strictjson.Value
	if err == nil {
		root, err = strictjson.Parse(data)
	}
	if format, _ := root.Get("format").Int(); err == nil && format > rosterFormat {
		return nil, badinput.Errorf("%s has format %d, and this gavel reads up to format %d: install a newer gavel", path, format, rosterFormat)
	} else if err == nil && format < 1 {
		err = errors.New(`it has no valid "format"`)
	}
	if err == nil {
		err = cmp.Or(strictjson.CheckKeys[Roster](root), json.Unmarshal(root, &r))
	}
	if err != nil {
		return nil, badinput.Errorf("%s: %w; to make it anew, remove it and give the hand-ins again: gavel grade HANDINS --resume %s", path, err, text.Shell(dir))
	}
	return &r, nil
}

// Write stores the roster in a grade's folder.
func (r *Roster) Write(dir string) error {
	r.Format = rosterFormat
	data, err := json.MarshalIndentWithOption(r, "", "  ", json.DisableHTMLEscape())
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, rosterFile), append(data, '\n'), 0o644)
}

// A Change is what Enter has done to a roster.
type Change struct {
	// Entrants are the hand-ins that have not played yet.
	Entrants []bot.Bot
	// New and Replaced name the students who were not there, or had another hand-in.
	New, Replaced []string
}

// Enter adds a class's built hand-ins to the roster. They replace those students'
// earlier hand-ins, and other students stay. entrants are the grade's entrants so
// far, which start with the baselines.
func (r *Roster) Enter(class *entry.Class, entrants []bot.Bot, baselines int) (c Change) {
	known, hashes := map[string]int{}, map[string]string{}
	for at, s := range r.Students {
		known[s.ID] = at
	}
	for i, e := range entrants {
		if hashes[e.Name] = e.SHA256; i < baselines {
			hashes[e.Name] = "" // No hand-in is taken for a baseline.
		}
	}
	for _, h := range class.Handins {
		s := describe(&h)
		if h.Err == nil {
			s.Handin = freeName(s.Handin, s.SHA256, hashes)
			if _, entered := hashes[s.Handin]; !entered {
				h.Bot.Name, hashes[s.Handin] = s.Handin, s.SHA256
				c.Entrants = append(c.Entrants, h.Bot)
			}
		}
		for _, who := range h.Students {
			s.ID, s.Name = who.ID, who.Name
			at, ok := known[s.ID]
			if !ok {
				r.Students, c.New = append(r.Students, s), append(c.New, s.Name)
				continue
			}
			if old := r.Students[at]; old.SHA256 != s.SHA256 || old.Cause != s.Cause {
				c.Replaced = append(c.Replaced, s.Name)
			}
			r.Students[at] = s
		}
	}
	return c
}

func describe(h *entry.Handin) student {
	refusal := h.Refusal()
	s := student{
		Late: h.Late, Handin: h.Bot.Name, SHA256: h.Bot.SHA256, Cause: refusal.Cause, Reason: refusal.Reason,
		BuildOutput: text.Clip(cmp.Or(refusal.Output, h.Bot.BuildOutput()), maxOutput),
	}
	if s.SHA256 != "" {
		s.Code, _ = h.Bot.CodeHash() // Code that cannot be read matches no other.
	}
	return s
}

// freeName returns the name, or the first with a number after it, that is unused
// or has that hash already.
func freeName(wanted, sum string, hashes map[string]string) string {
	name, stem := wanted, []rune(wanted)
	for n := 2; ; n++ {
		if has, used := hashes[name]; !used || has == sum {
			return name
		}
		suffix := " #" + strconv.Itoa(n)
		name = string(stem[:min(len(stem), bot.MaxName-len(suffix))]) + suffix
	}
}
