package viewer

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
)

// mostScores is the largest table for which each turn shows every score.
const mostScores = 4

// A Terminal turns the records of one game into text.
type Terminal struct {
	// Colour allows escape sequences for colour.
	Colour bool
	// Board, if set, is the game's, for Picture to draw.
	Board game.Board

	grid      *gridBoard
	names     []string
	nameWidth int
}

// Record returns the lines for a record. The header must come first. state is
// the game after the record.
func (t *Terminal) Record(record replay.Record, state game.State) string {
	if t.grid != nil {
		t.grid.apply(record)
	}
	switch r := record.(type) {
	case *replay.Header:
		return t.header(r, state)
	case *replay.Setup:
		what := "ready"
		if r.Retry {
			what = "started again"
		}
		if r.Declared != nil {
			what += "; " + narrate.Move(r.Declared)
		}
		return t.exchange("setup", r.Seat, what, "", r.Exchange)
	case *replay.Turn:
		scores := ""
		if state != nil {
			scores = scoresFor(r.Seat, state.Scores())
		}
		return t.exchange(fmt.Sprint("turn ", r.Turn), r.Seat, narrate.Move(r.Move), scores, r.Exchange)
	case *replay.Result:
		return "\n" + t.Result(r)
	}
	return ""
}

func (t *Terminal) header(h *replay.Header, state game.State) string {
	var b strings.Builder
	turns := "Turns"
	if state != nil {
		turns = text.Count(state.Turns(), "turn")
	}
	fmt.Fprintf(&b, "%s\n%s of at most %s ms\n", narrate.Game(h), turns, text.Number(h.Limits.TurnMS))
	if h.Unofficial {
		b.WriteString("Unofficial: a seat played without a clock.\n")
	}
	if len(h.PrivateSeats) > 0 {
		b.WriteString("A private copy: it holds its owner's logs, notes and rejected answers, and no other seat's. --redact makes a public one.\n")
	} else if h.Redacted {
		b.WriteString("A public copy: logs, notes and rejected answers are left out.\n")
	}
	t.names = h.Names()
	for seat, name := range t.names {
		t.nameWidth = max(t.nameWidth, uniseg.StringWidth(t.label(seat)))
		fmt.Fprintf(&b, "%s\n", t.paint(seat, fmt.Sprintf("Seat %d: %s", seat, text.Line(name))))
	}
	if t.grid = newGridBoard(t.Board, state); t.grid != nil {
		fmt.Fprintf(&b, "On the board:   %s\n", t.grid.legend())
	}
	return b.String() + "\n"
}

// Picture draws the board as the records so far leave it. It is "" unless the
// map is a small grid.
func (t *Terminal) Picture() string {
	if t.grid == nil {
		return ""
	}
	return "\n" + t.grid.draw(t.Colour) + "\n"
}

func (t *Terminal) label(seat int) string {
	return fmt.Sprintf("%d %s", seat, text.Line(t.names[seat]))
}

func (t *Terminal) paint(seat int, s string) string {
	if !t.Colour {
		return s
	}
	return "\x1b[" + seatColor(seat) + "m" + s + "\x1b[0m"
}

func (t *Terminal) exchange(when string, seat int, what, scores string, e replay.Exchange) string {
	const indent = "           "
	if e.Fault != "" {
		what = strings.ToUpper(string(e.Fault))
	}
	label := t.label(seat)
	label = t.paint(seat, label) + strings.Repeat(" ", t.nameWidth-uniseg.StringWidth(label))
	s := strings.TrimRight(fmt.Sprintf("%-9s  %s  %9s  %-16s  %s", when, label, text.Millis(e.MS), what, scores), " ") + "\n"
	if e.StalledMS > 0 {
		s += indent + "the judge stood still for " + text.Millis(e.StalledMS) + ", which is not counted\n"
	}
	for _, part := range []struct{ prefix, words string }{{"", text.Line(e.Detail)}, {"answer: ", e.Raw}, {"note: ", e.Note}, {"| ", e.Log}} {
		if part.words != "" {
			s += text.Indent(part.words, indent+part.prefix)
		}
	}
	return s
}

func scoresFor(seat int, scores []int64) string {
	if len(scores) > mostScores {
		scores = scores[seat : seat+1]
	}
	parts := make([]string, len(scores))
	for i, score := range scores {
		parts[i] = text.Number(score)
	}
	return strings.Join(parts, " : ")
}

// Result returns the table of a game whose header Record has been given.
func (t *Terminal) Result(r *replay.Result) string {
	rows := [][]string{{"Rank", "Seat", "Bot", "Score", "Faults"}}
	var winners []string
	for rank := 1; rank <= len(r.Ranks); rank++ {
		for seat, own := range r.Ranks {
			if own != rank {
				continue
			}
			rows = append(rows, []string{fmt.Sprint(rank), fmt.Sprint(seat), t.names[seat], text.Number(r.Scores[seat]), text.Number(r.Faults[seat])})
			if rank == 1 {
				winners = append(winners, text.Line(t.names[seat]))
			}
		}
	}
	verdict := " wins.\n"
	if len(winners) > 1 {
		verdict = " draw.\n"
	}
	return text.Table("rrl", rows) + text.List(winners, "and") + verdict
}
