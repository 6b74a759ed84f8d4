package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
)

// A GameReport is what the check of a game found. It holds the referee's own words.
type GameReport struct {
	OK       bool          `json:"ok"`
	Game     string        `json:"game"`
	Trials   []Trial       `json:"trials"`
	Problems []GameProblem `json:"problems"`
	// Warnings do not fail a game.
	Warnings []string `json:"warnings"`

	began time.Time // of the last trial
}

// A Trial is one kind of test, at one size of table. It ends at its first problem.
type Trial struct {
	Name  string `json:"name"`
	Seats int    `json:"seats"`
	Games int    `json:"games"`
	OK    bool   `json:"ok"`
	// Finished is false if the trial ran out of time, or stopped one of its games for that.
	Finished bool `json:"finished"`
}

// A GameProblem is something that a game's author must mend.
type GameProblem struct {
	Trial string `json:"trial"`
	Seats int    `json:"seats"`
	// When says what was being tried, as in "when seat 0 answered {}".
	When string `json:"when"`
	// Step is the referee's step, from 0, or nil if the problem is a bot's.
	Step   *int   `json:"step"`
	Detail string `json:"detail"`
	Log    string `json:"log,omitempty"`
	Advice string `json:"advice"`
}

func (r *GameReport) begin(name string, seats int) {
	r.Trials, r.began = append(r.Trials, Trial{Name: name, Seats: seats, OK: true, Finished: true}), time.Now()
}

func (r *GameReport) current() *Trial { return &r.Trials[len(r.Trials)-1] }

// nextGame counts a game, or returns errEnough once the trial has had its time.
func (r *GameReport) nextGame() error {
	if time.Since(r.began) > budget {
		r.current().Finished = false
		return errEnough
	}
	r.current().Games++
	return nil
}

// fail adds a problem, and returns errEnough to end the trial.
func (r *GameReport) fail(p GameProblem) error {
	trial := r.current()
	trial.OK, p.Trial, p.Seats = false, trial.Name, trial.Seats
	r.Problems = append(r.Problems, p)
	return errEnough
}

func (r *GameReport) warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// String explains the report to the game's author. It is safe for a terminal.
func (r *GameReport) String() string {
	var b strings.Builder
	rows, games := [][]string{{"Trial", "Seats", "Games", "Outcome"}}, 0
	for _, t := range r.Trials {
		outcome := "passed"
		if !t.OK {
			outcome = "FAILED"
		} else if !t.Finished {
			outcome = "passed, as far as there was time"
		}
		rows, games = append(rows, []string{t.Name, fmt.Sprint(t.Seats), text.Number(t.Games), outcome}), games+t.Games
	}
	b.WriteString(text.Table("lrrl", rows))
	for _, p := range r.Problems {
		fmt.Fprintf(&b, "\nProblem: with %s, %s:\n", text.Count(p.Seats, "seat"), text.Line(p.When))
		if p.Step != nil {
			p.Detail = fmt.Sprintf("the referee's step %d: %s", *p.Step, p.Detail)
		}
		b.WriteString(text.Indent(p.Detail, "  "))
		if p.Log != "" {
			b.WriteString("  The end of its log:\n" + text.Indent(p.Log, "  | "))
		}
		fmt.Fprintf(&b, "  To mend it: %s\n", text.Line(p.Advice))
	}
	for _, w := range r.Warnings {
		fmt.Fprintf(&b, "\nWarning: %s\n", text.Line(w))
	}
	if r.OK {
		fmt.Fprintf(&b, "\nThe game %s passed the check, in %s.\n", text.Line(r.Game), text.Count(games, "game"))
	} else {
		fmt.Fprintf(&b, "\nThe game %s failed the check.\n", text.Line(r.Game))
	}
	return b.String()
}
