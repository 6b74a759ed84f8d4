package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/cause"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/replay/narrate"
)

const (
	maxWarnings = 6
	// closeCall is the share of a limit past which a bot is warned.
	closeCall = 0.9
)

// A Report is what a check found. It holds the bot's own words.
type Report struct {
	OK       bool      `json:"ok"`
	Bot      string    `json:"bot"`
	Game     string    `json:"game"`
	Games    []Game    `json:"games"`
	Problems []Problem `json:"problems"`
	// Warnings do not fail a bot.
	Warnings []string `json:"warnings"`
	// Replay is the game that failed, as far as it was played.
	Replay []byte `json:"-"`

	dialect string
	limits  replay.Limits
	// refereeStarts is set if the referee starts the bots, so that no turn is seen.
	refereeStarts bool
	// tightest is the turn that came nearest to its limit.
	tightest struct{ ms, limit float64 }
	faults   int
	moves    int  // that were not passes
	surplus  bool // it has printed more than one answer to a request
}

// A Game is one game of a check, from the bot's side.
type Game struct {
	Seat      int     `json:"seat"`
	Map       string  `json:"map"`
	Variant   string  `json:"variant"`
	Turns     int     `json:"turns"`
	SetupMS   float64 `json:"setup_ms"`
	SlowestMS float64 `json:"slowest_ms"`
	// Finished is false for a game that the check stopped early.
	Finished bool `json:"finished"`
}

// A Problem is the first fault of its kind.
type Problem struct {
	// Turn is nil for a setup.
	Turn *int `json:"turn"`
	replay.Exchange
	Advice string `json:"advice"`
}

func newReport(b bot.Bot, s judge.Settings) *Report {
	r := &Report{Bot: b.Name, Game: s.Game, Problems: []Problem{}, Warnings: []string{}, dialect: b.Dialect, limits: s.Limits}
	if s.Info != nil {
		if r.refereeStarts = s.Info.StartsBots(); s.Info.Dialect == referee.Text {
			r.dialect = referee.Text
		}
	}
	return r
}

func (r *Report) begin(g *judge.Game, seat int) {
	r.Games = append(r.Games, Game{Seat: seat, Map: g.MapName, Variant: g.Variant.Name})
}

func (r *Report) current() *Game { return &r.Games[len(r.Games)-1] }

func (r *Report) observe(record replay.Record) {
	g := r.current()
	switch record := record.(type) {
	case *replay.Setup:
		if record.Seat == g.Seat {
			g.SetupMS = max(g.SetupMS, record.MS)
			r.observeExchange(nil, record.Exchange)
		}
	case *replay.Turn:
		if record.Seat == g.Seat {
			r.observeTime(g, record)
			if string(record.Move) != game.Pass {
				r.moves++
			}
			r.observeExchange(&record.Turn, record.Exchange)
		}
	case *replay.Result:
		if g.Finished = true; r.refereeStarts && record.Faults[g.Seat] > 0 {
			detail := "the referee reports " + text.Count(record.Faults[g.Seat], "fault") + ", of a kind that it does not name"
			r.observeExchange(nil, replay.Exchange{Fault: replay.Crash, Detail: detail})
		}
	}
}

func (r *Report) observeTime(g *Game, turn *replay.Turn) {
	if g.Turns++; g.Turns == 1 && r.dialect == referee.Text {
		g.SetupMS = turn.MS
		return
	}
	limit := float64(r.limits.TurnMS)
	if turn.BankMS != nil {
		limit += float64(*turn.BankMS)
	}
	if g.SlowestMS = max(g.SlowestMS, turn.MS); turn.MS*r.tightest.limit >= r.tightest.ms*limit {
		r.tightest.ms, r.tightest.limit = turn.MS, limit
	}
}

func (r *Report) observeExchange(turn *int, e replay.Exchange) {
	r.surplus = r.surplus || e.Cause == cause.SecondAnswer
	for line := range strings.Lines(e.Log) {
		if remark, ok := strings.CutPrefix(strings.TrimSpace(line), replay.RemarkPrefix); ok {
			r.warn("The judge noted in the bot's log: " + text.Clip(strings.TrimSuffix(remark, "]"), 200))
		}
	}
	if !e.Fault.Counts() {
		return
	}
	r.faults++
	if !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Fault == e.Fault && (p.Turn == nil) == (turn == nil) }) {
		e.Log = narrate.LogEnd(e.Log)
		r.Problems = append(r.Problems, Problem{Turn: turn, Exchange: e})
	}
}

// hopeless reports whether more of the game would only repeat its faults.
func (r *Report) hopeless() bool {
	return r.faults >= maxFaults || slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Turn == nil })
}

// brokeRules reports whether the first problem is one that stale state can cause.
func (r *Report) brokeRules() bool {
	return len(r.Problems) > 0 && r.Problems[0].Turn != nil && r.Problems[0].Fault != replay.Timeout && !r.surplus && r.dialect != referee.Text
}

func (r *Report) warn(warning string) {
	if len(r.Warnings) < maxWarnings && !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

func (r *Report) conclude() {
	for i, p := range r.Problems {
		r.Problems[i].Advice = r.advice(p)
	}
	if r.OK = len(r.Problems) == 0; !r.OK {
		return
	}
	var setup float64
	for _, g := range r.Games {
		setup = max(setup, g.SetupMS)
	}
	if turn := r.tightest; turn.ms > closeCall*turn.limit {
		r.warn(fmt.Sprintf("Its slowest turn took %.0f of its %.0f ms. A late answer loses the turn, so leave a margin for a slower machine.", turn.ms, turn.limit))
	}
	if setup > closeCall*float64(r.limits.SetupMS) {
		r.warn(fmt.Sprintf("Its slowest setup took %.0f of its %d ms. Leave a margin for a slower machine.", setup, r.limits.SetupMS))
	}
	if r.refereeStarts {
		r.warn("The referee starts the bots itself, so the check saw only the results, and none of the turns.")
	} else if r.moves == 0 {
		r.warn("It passed on every turn, so it will never score.")
	}
}

// String explains the report to the bot's author. It is safe for a terminal.
func (r *Report) String() string {
	var b strings.Builder
	rows := [][]string{{"Seat", "Map", "Rules", "Turns", "Setup", "Slowest turn", ""}}
	for _, g := range r.Games {
		ending := ""
		if !g.Finished {
			ending = "stopped early"
		}
		rows = append(rows, []string{fmt.Sprint(g.Seat), cmp.Or(g.Map, "-"), cmp.Or(g.Variant, "-"), text.Number(g.Turns), text.Millis(g.SetupMS), text.Millis(g.SlowestMS), ending})
	}
	b.WriteString(text.Table("rllrrrl", rows))
	for _, p := range r.Problems {
		fmt.Fprintf(&b, "\nFault: %s  To mend it: %s\n", narrate.Fault(p.Turn, p.Exchange), p.Advice)
	}
	for _, w := range r.Warnings {
		fmt.Fprintf(&b, "\nWarning: %s\n", text.Line(w))
	}
	if r.OK {
		fmt.Fprintf(&b, "\n%s passed the check: %s of %s without a fault.\n", text.Line(r.Bot), text.Count(len(r.Games), "game"), r.Game)
	} else {
		fmt.Fprintf(&b, "\n%s failed the check.\n", text.Line(r.Bot))
	}
	return b.String()
}
