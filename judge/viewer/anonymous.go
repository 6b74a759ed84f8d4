package viewer

import (
	"context"
	"errors"
	"slices"

	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
	"github.com/gavel-judge/gavel/judge/viewer/internal/standings"
)

// WriteAnonymous is Write with an alias for each of the contest's entrants, in
// their order. The pages are redacted, and their numbers follow the aliases.
func (s *Site) WriteAnonymous(ctx context.Context, dir string, aliases []string) error {
	if distinct := slices.Compact(slices.Sorted(slices.Values(aliases))); len(distinct) != len(aliases) || len(aliases) != len(s.folder.Spec.Entrants) {
		return errors.New("an anonymous site needs an alias of its own for each entrant")
	}
	return (&Site{folder: s.folder, options: s.options, cast: standings.NewCast(&s.folder.Spec, aliases)}).Write(ctx, dir)
}

// renamed returns a replay whose players have their aliases.
func renamed(r *replay.Replay, cast *standings.Cast) *replay.Replay {
	alias, header := *r, *r.Header
	alias.Header, header.Players = &header, slices.Clone(header.Players)
	for seat, p := range header.Players {
		header.Players[seat].Name = cast.Alias(p.Name)
	}
	if r.Result != nil {
		result := *r.Result
		alias.Result, result.Players = &result, nil
	}
	return &alias
}

// anonymize takes out of a redacted game what else might tell who played it.
func anonymize(p *scene.Playback, h *replay.Header, disguise func(string) string) {
	// These give its place in the plan, and so in the order of entry.
	p.Seed, p.Started = "", ""
	for i := range p.Events {
		e := &p.Events[i]
		// A fault's detail may quote a path, a command or the bot, and so may a whole answer.
		e.Detail, e.Answer = "", ""
		if h.Referee == nil {
			continue // Its moves are in the game's own words.
		}
		e.Says, e.Sent = disguise(e.Says), disguise(e.Sent)
		for i := range e.Told {
			e.Told[i].Says = disguise(e.Told[i].Says)
		}
		for _, picture := range []*referee.Picture{e.Picture, e.Background} {
			for i := 0; picture != nil && i < len(picture.Shapes); i++ {
				shape := &picture.Shapes[i]
				shape.Text, shape.Label = disguise(shape.Text), disguise(shape.Label)
			}
		}
	}
	for i := 0; p.Result != nil && i < len(p.Result.Remarks); i++ {
		p.Result.Remarks[i] = disguise(p.Result.Remarks[i])
	}
}
