package entry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sourcegraph/conc/iter"
	"golang.org/x/text/unicode/norm"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/archive"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/platform"
	"github.com/gavel-judge/gavel/judge/replay"
)

// A Student is someone who handed in. The ID is the course platform's, or else
// the name. No two in a Class have the same.
type Student struct{ ID, Name string }

// A Handin is the work of a student, or of a team.
type Handin struct {
	Students []Student
	Late     bool
	// Bot has a name of its own, with the student's id, even if Err is set.
	Bot bot.Bot
	// Err says why it cannot play.
	Err error

	// where is its path, if that is one that the user knows.
	where string
}

// A Class is the hand-ins in a course platform's export, or in a folder of entries.
type Class struct {
	// Platform is its name, or "" for a file or a folder for each student.
	Platform string
	Handins  []Handin
}

// IsPacked reports whether a path is an archive, which ReadClass may take.
func IsPacked(path string) bool { return archive.IsFile(path) }

// IsClass reports whether a path holds a class rather than one bot: it has a
// platform's layout, or several folders or archives that each hold a bot.
func IsClass(path, game string) bool {
	e, err := platform.Open(path)
	if err != nil {
		return false
	}
	defer e.Close()
	if e.Platform != platform.Plain || !e.OfFolders() {
		return e.Platform != platform.Plain
	}
	class, err := readClass(e, path, game)
	return err == nil && len(slices.DeleteFunc(class.Handins, func(h Handin) bool { return h.Err != nil })) > 1
}

// ReadClass finds the bots in a folder or an archive, in order of file name, and
// builds none. Its error is about the whole class: a bad hand-in gets its own Err.
func ReadClass(path, game string) (class *Class, err error) {
	e, err := platform.Open(path)
	if err == nil {
		defer e.Close()
		class, err = readClass(e, path, game)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the hand-ins in %s: %w", text.Shell(path), err)
	}
	return class, nil
}

func readClass(e *platform.Export, path, game string) (*Class, error) {
	if err := e.Unpack(); err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(slices.Clone(e.Handins), func(h platform.Handin) bool { return h.Plain && !isCandidate(h.Path) })
	packed := IsPacked(path)
	class := &Class{Platform: string(e.Platform), Handins: iter.Map(found, func(from *platform.Handin) Handin {
		h := newHandin(from, game)
		if from.Plain && !packed {
			h.where = text.Shell(filepath.Join(path, e.Folder(), filepath.Base(from.Path)))
		} else {
			h.Bot.Stored = true
		}
		return h
	})}
	class.keepApart()
	return class, nil
}

func newHandin(from *platform.Handin, game string) Handin {
	h := Handin{Late: from.Late, Err: from.Err}
	var names, ids []string
	for _, s := range from.Students {
		// macOS stores an accent as a separate character, so join it to its letter.
		student := Student{norm.NFC.String(s.ID), norm.NFC.String(s.Name)}
		h.Students, names, ids = append(h.Students, student), append(names, student.Name), append(ids, student.ID)
	}
	if h.Err == nil {
		h.Bot, h.Err = entrantAt(from.Path, game)
	}
	switch {
	case !from.Plain || h.Err != nil:
		h.Bot.Name = entrantName(strings.Join(names, " & "), strings.Join(ids, ", "))
	case paths.Exists(filepath.Join(from.Path, recordFile)):
		h.Students[0] = Student{h.Bot.Name, h.Bot.Name}
	}
	return h
}

// entrantName returns "NAME (ID)". If that is too long, it shortens the name.
func entrantName(name, id string) string {
	shorten := func(s string, most int) string {
		if letters := []rune(text.Line(s)); len(letters) > most {
			return string(letters[:most-1]) + "…"
		}
		return text.Line(s)
	}
	if id == name {
		return shorten(name, bot.MaxName)
	}
	id = " (" + shorten(id, bot.MaxName/2) + ")"
	return shorten(name, bot.MaxName-utf8.RuneCountInString(id)) + id
}

// keepApart gives a suffix to the second of two equal names or ids.
func (c *Class) keepApart() {
	bots, ids := make([]bot.Bot, len(c.Handins)), map[string]bool{}
	for i, h := range c.Handins {
		bots[i] = h.Bot
		for at, s := range h.Students {
			for n := 2; ids[h.Students[at].ID]; n++ {
				h.Students[at].ID = fmt.Sprintf("%s-%d", s.ID, n)
			}
			ids[h.Students[at].ID] = true
		}
	}
	bot.MakeNamesUnique(bots)
	for i := range bots {
		c.Handins[i].Bot = bots[i]
	}
}

// Bots returns the bots of the hand-ins that can play, and an error for each other.
func (c *Class) Bots() (bots []bot.Bot, broken []error) {
	for _, h := range c.Handins {
		if h.Err == nil {
			bots = append(bots, h.Bot)
		} else {
			broken = append(broken, fmt.Errorf("entry %s: %w", cmp.Or(h.where, h.Bot.Name), h.Err))
		}
	}
	return bots, broken
}

// Build builds the hand-ins, and sets the Err of each that does not build. Its
// own error is a failure of the judge.
func (c *Class) Build(ctx context.Context, limits replay.Limits) error {
	failures := iter.Map(c.Handins, func(h *Handin) error {
		if h.Err != nil || ctx.Err() != nil {
			return nil
		}
		if h.Err = h.Bot.Build(ctx, limits); h.Err != nil && !badinput.Is(h.Err) {
			return fmt.Errorf("%s: %w", h.Bot.Name, h.Err)
		} else if h.Err == nil {
			_, h.Err = h.Bot.Invocation()
		}
		return nil
	})
	return cmp.Or(ctx.Err(), errors.Join(failures...))
}

// A Refusal is a Handin's Err, taken apart.
type Refusal struct {
	// Cause is no_program, ambiguous, build_failed, build_limit, unusable, or
	// MissingTool.
	Cause  string
	Reason string
	// Output is the start of what the compiler wrote.
	Output string
}

// MissingTool is the one Cause that is the machine's fault, not the hand-in's.
const MissingTool = string(handin.MissingTool)

// Refusal says why the hand-in cannot play. It is zero if it can.
func (h *Handin) Refusal() Refusal {
	if h.Err == nil {
		return Refusal{}
	}
	if typed := new(handin.Error); errors.As(h.Err, &typed) && typed.Output != "" {
		return Refusal{string(typed.Cause), typed.Reason, typed.Output}
	}
	return Refusal{Cause: string(cmp.Or(handin.CauseOf(h.Err), handin.Unusable)), Reason: h.Err.Error()}
}
