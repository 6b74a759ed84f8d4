package main

import (
	"cmp"
	"fmt"

	"github.com/sourcegraph/conc/iter"
	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/grade"
	"github.com/gavel-judge/gavel/examples"
	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/check"
	"github.com/gavel-judge/gavel/judge/entry"
)

// A classCheck is what gavel check found in each hand-in of a class.
type classCheck struct {
	OK       bool           `json:"ok"`
	Students []studentCheck `json:"students"`
}

type studentCheck struct {
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Status grade.Status `json:"status"`
	Reason string       `json:"reason"`
	Late   bool         `json:"late"`
	// Report is nil for a hand-in that cannot play.
	Report *check.Report `json:"report"`
}

func isClass(c *cli.Context) bool {
	// A bundled bot's name wins over a folder's.
	if path := c.Args().First(); examples.Has(path) && !examples.IsExtra(path) || !paths.Exists(path) {
		return false
	}
	game, err := findGame(c.String("game"))
	return err == nil && entry.IsClass(c.Args().First(), game.Name())
}

func checkClass(c *cli.Context) error {
	_, settings, err := botsAndSettings(c, nil)
	if err != nil {
		return err
	}
	class, err := buildClass(c, settings)
	if err != nil {
		return err
	}
	results, err := iter.MapErr(class.Handins, func(h *entry.Handin) (studentCheck, error) { return checkHandin(c, h, settings) })
	if err != nil {
		return cmp.Or(c.Err(), err)
	}
	report := &classCheck{OK: true}
	for i, result := range results {
		for _, s := range class.Handins[i].Students {
			result.ID, result.Name = s.ID, s.Name
			report.Students, report.OK = append(report.Students, result), report.OK && result.Status == grade.Passed
		}
	}
	if err := showReport(c, report); err != nil || report.OK {
		return err
	}
	return errReported
}

func checkHandin(c *cli.Context, h *entry.Handin, settings judge.Settings) (s studentCheck, err error) {
	if s.Late = h.Late; h.Err != nil {
		refusal := h.Refusal()
		s.Status, s.Reason = grade.Unplayable, grade.Reason(refusal.Reason, refusal.Output)
		return s, nil
	}
	if s.Report, err = checkBot(c, h.Bot, settings); err != nil {
		return s, err
	}
	if s.Status = grade.Passed; !s.Report.OK {
		first := s.Report.Problems[0]
		s.Status, s.Reason = grade.Failed, grade.Reason(fmt.Sprintf("%s: %s. %s", first.Fault, text.Clip(first.Detail, 200), first.Advice), "")
	}
	return s, nil
}

func (r *classCheck) String() string {
	rows, passed := [][]string{{"Id", "Name", "Check", "Late"}}, 0
	var reasons string
	for _, s := range r.Students {
		row := []string{tableName(s.ID), tableName(s.Name), string(s.Status), ""}
		if rows = append(rows, row); s.Late {
			row[3] = "late"
		}
		if s.Status == grade.Passed {
			passed++
		} else {
			reasons += "\n" + text.Line(studentName(s.ID, s.Name)+": "+s.Reason) + "\n"
		}
	}
	return fmt.Sprintf("%s%s\n%d of %s passed the check.\n", text.Table("llll", rows), reasons, passed, text.Count(len(r.Students), "student"))
}
