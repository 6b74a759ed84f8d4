package viewer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
	"github.com/gavel-judge/gavel/judge/viewer/internal/scene"
)

// mostScores is the largest table for which each turn shows every score.
const mostScores = 4

// indent starts the lines that follow a turn's first.
const indent = "           "

// A Terminal turns the records of one game into text.
type Terminal struct {
	// Colour allows escape sequences for colour.
	Colour bool
	// Board, if set, is the game's, for Picture to draw.
	Board game.Board

	header    *replay.Header
	grid      *gridBoard
	dialogue  *scene.Dialogue
	scores    []int64 // as the referee last gave them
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
		return t.begin(r, state)
	case *replay.Step:
		return t.step(r)
	case *replay.Setup:
		what := "ready"
		if r.Retry {
			what = "started again"
		}
		if r.Declared != nil {
			what += "; " + narrate.Move(r.Declared)
		}
		return t.exchange("setup", r.Seat, what, "", r.Exchange, t.dialogue.Setup(r))
	case *replay.Turn:
		scores := ""
		if state != nil {
			scores = scoresFor(r.Seat, state.Scores())
		}
		if r.BankMS != nil {
			scores = strings.TrimSpace(scores + "  (bank " + text.Number(*r.BankMS) + " ms)")
		}
		context := t.dialogue.Turn(r)
		return t.exchange(fmt.Sprint("turn ", r.Turn), r.Seat, context.Move, scores, r.Exchange, context) + statsLine(r.Stats)
	case *replay.Result:
		return "\n" + t.Result(r)
	}
	return ""
}

func (t *Terminal) begin(h *replay.Header, state game.State) string {
	var b strings.Builder
	t.header, t.dialogue, t.scores = h, scene.NewDialogue(h), make([]int64, len(h.Players))
	turns := "Turns"
	if state != nil {
		turns = text.Count(state.Turns(), "turn")
	}
	if h.Info().StartsBots() {
		fmt.Fprintf(&b, "%s\nThe referee ran the bots, so there are no turns to show.\n", narrate.Game(h))
	} else {
		fmt.Fprintf(&b, "%s\n%s %s\n", narrate.Game(h), turns, allowance(h.Limits))
	}
	if h.Limits.Forfeit {
		b.WriteString("A seat's first fault puts it out of the game.\n")
	}
	if h.Unofficial {
		b.WriteString("Unofficial: a seat played without a clock.\n")
	}
	if h.Concealed {
		b.WriteString("A partial copy: it holds only what its owner's bot was told, and no secrets or pictures.\n")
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

func allowance(l replay.Limits) string {
	if !l.Banked() {
		return "of at most " + text.Number(l.TurnMS) + " ms"
	}
	s := "paid from a bank of " + text.Number(l.BankMS) + " ms"
	if l.TurnMS > 0 {
		s = "of " + text.Number(l.TurnMS) + " ms, and beyond that " + s
	}
	if l.IncrementMS > 0 {
		s += ", which gains " + text.Number(l.IncrementMS) + " ms a turn"
	}
	return s
}

// step tells what a referee made of the turns before it.
func (t *Terminal) step(s *replay.Step) string {
	var b strings.Builder
	ruling := t.dialogue.Step(s)
	for _, told := range ruling.Told {
		fmt.Fprintf(&b, "%-9s  %s: %s%s\n", "referee", t.paint(told.Seat, t.label(told.Seat)), told.Says, told.Audience)
	}
	if s.Scores != nil && !slices.Equal(s.Scores, t.scores) {
		copy(t.scores, s.Scores)
		fmt.Fprintf(&b, "%-9s  %s\n", "scores", joinScores(s.Scores))
	}
	return b.String()
}

// Picture draws the board as the records so far leave it. It is "" unless the
// map is a small grid, or the referee's picture is a grid.
func (t *Terminal) Picture() string {
	var drawn string
	if t.grid != nil {
		drawn = t.grid.draw(t.Colour)
	} else if t.dialogue != nil {
		picture, background := t.dialogue.Pictures()
		drawn = drawGrid(picture, background, len(t.names), painter(t.Colour))
	}
	if drawn == "" {
		return ""
	}
	return "\n" + drawn + "\n"
}

func (t *Terminal) label(seat int) string {
	return fmt.Sprintf("%d %s", seat, text.Line(t.names[seat]))
}

func (t *Terminal) paint(seat int, s string) string {
	return painter(t.Colour).paint(s, seat, false)
}

func (t *Terminal) exchange(when string, seat int, what, scores string, e replay.Exchange, context scene.Context) string {
	if e.Fault != "" {
		what = strings.ToUpper(string(e.Fault))
	}
	label := t.label(seat)
	label = t.paint(seat, label) + strings.Repeat(" ", t.nameWidth-uniseg.StringWidth(label))
	s := strings.TrimRight(fmt.Sprintf("%-9s  %s  %9s  %-16s  %s", when, label, text.Millis(e.MS), what, scores), " ") + "\n"
	for _, part := range []struct{ prefix, words string }{
		{"", text.Line(e.Detail)}, {"", context.Remark}, {"sent: ", excerpt(context.Sent)},
		{"answer: ", cmp.Or(e.Raw, excerpt(context.Answer))}, {"note: ", e.Note}, {"| ", e.Log},
	} {
		if part.words != "" {
			s += text.Indent(part.words, indent+part.prefix)
		}
	}
	return s
}

func statsLine(stats map[string]float64) string {
	if len(stats) == 0 {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(stats)) {
		parts = append(parts, text.Line(name)+" "+strconv.FormatFloat(stats[name], 'g', 10, 64))
	}
	return indent + "stats: " + strings.Join(parts, ", ") + "\n"
}

// excerpt shortens a message to a few lines, so that the turns stay readable.
func excerpt(message string) string {
	const mostLines, mostBytes = 6, 120
	lines := strings.Split(strings.TrimSuffix(message, "\n"), "\n")
	if len(lines) > mostLines {
		lines = slices.Concat(lines[:mostLines-2], []string{"… " + text.Count(len(lines)-mostLines+1, "more line")}, lines[len(lines)-1:])
	}
	for i, line := range lines {
		lines[i] = text.Clip(line, mostBytes)
	}
	return strings.Join(lines, "\n")
}

func scoresFor(seat int, scores []int64) string {
	if len(scores) > mostScores {
		scores = scores[seat : seat+1]
	}
	return joinScores(scores)
}

func joinScores(scores []int64) string {
	parts := make([]string, len(scores))
	for i, score := range scores {
		parts[i] = text.Number(score)
	}
	return strings.Join(parts, " : ")
}

// Result returns the table of a game whose header Record has been given.
func (t *Terminal) Result(r *replay.Result) string {
	rows := [][]string{{"Rank", "Seat", "Bot", "Score", "Faults"}}
	for rank := 1; rank <= len(r.Ranks); rank++ {
		for seat, own := range r.Ranks {
			if own != rank {
				continue
			}
			rows = append(rows, []string{fmt.Sprint(rank), fmt.Sprint(seat), t.names[seat], text.Number(r.Scores[seat]), text.Number(r.Faults[seat])})
		}
	}
	ending := scene.NewEnding(t.header, r)
	return text.Table("rrl", rows) + text.Indent(strings.Join(append([]string{ending.Verdict + "."}, ending.Remarks...), "\n"), "")
}
