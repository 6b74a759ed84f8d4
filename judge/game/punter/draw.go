package punter

import (
	"fmt"
	"slices"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
)

// Figure implements game.Drawable.
func (b *board) Figure() game.Figure {
	f := game.Figure{IDs: b.m.Sites, Points: b.m.Points, Landmarks: b.m.Mines, Words: game.Words{
		Node: "site", Edge: "river", Landmark: "mine", Goal: "future",
		Layers: [game.Layers]string{game.Claim: "claim", game.Share: "option"},
	}}
	for _, r := range b.m.Rivers {
		f.Edges = append(f.Edges, [2]int32{r.From, r.To})
	}
	return f
}

// Artist implements game.Drawable.
func (b *board) Artist(s game.State) game.Artist {
	a := &artist{state: s.(*state)}
	a.open = make([][]game.Goal, len(a.seats))
	return a
}

type artist struct {
	*state
	drawn int           // how many entries of taken have been drawn
	open  [][]game.Goal // by seat, the futures that are not kept yet
}

func (a *artist) Declared(seat int) game.Frame {
	for mine, site := range a.m.Mines {
		if target, ok := a.seats[seat].futures[int32(mine)]; ok {
			a.open[seat] = append(a.open[seat], game.Goal{Seat: seat, From: site, To: target})
		}
	}
	return game.Frame{Says: "names " + text.Count(len(a.open[seat]), "future"), Goals: slices.Clone(a.open[seat])}
}

func (a *artist) Played(seat int, move []byte) game.Frame {
	taken := a.taken[a.drawn:]
	if len(taken) == 0 {
		return game.Frame{Says: "passes"}
	}
	a.drawn = len(a.taken)
	var f game.Frame
	for _, id := range a.route {
		site, _ := a.m.Find(id)
		f.Route = append(f.Route, site)
	}
	options := 0
	for _, t := range taken {
		mark := game.Mark{Layer: game.Claim, At: t.river, Seat: seat}
		if a.owner[t.river] != t.seat {
			mark.Layer = game.Share
			options++
		}
		f.Marks = append(f.Marks, mark)
	}
	from, to := a.route[0], a.route[len(a.route)-1]
	switch {
	case strictjson.Value(move).Get(splurge) != nil:
		f.Says = fmt.Sprintf("splurges on %s, from site %d to %d", text.Count(len(taken), "river"), from, to)
		if options > 0 {
			f.Says += ", with " + text.Count(options, "option")
		}
	case options > 0:
		f.Says = fmt.Sprintf("takes an option on river %d–%d", from, to)
	default:
		f.Says = fmt.Sprintf("claims river %d–%d", from, to)
	}
	if f.Goals = a.newlyKept(seat); len(f.Goals) > 0 {
		f.Says += ", and keeps " + text.Count(len(f.Goals), "future")
	}
	return f
}

func (a *artist) newlyKept(seat int) (kept []game.Goal) {
	a.Scores() // It brings the groups up to date.
	groupOf := a.seats[seat].groupOf
	a.open[seat] = slices.DeleteFunc(a.open[seat], func(goal game.Goal) bool {
		if goal.Met = groupOf[goal.From] != nil && groupOf[goal.From] == groupOf[goal.To]; goal.Met {
			kept = append(kept, goal)
		}
		return goal.Met
	})
	return kept
}
