package main

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/cmd/gavel/internal/grade"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/entry"
)

// printGrades grades by the rounds that everyone has played.
func printGrades(c *cli.Context, folder *contest.Folder, s *contest.Standings) error {
	roster, err := grade.ReadRoster(folder.Dir)
	if err != nil {
		return err
	}
	r, err := grade.Compute(folder, roster, s.Rounds)
	if err != nil {
		return err
	}
	if s.Games < s.Planned {
		notice("warning: these grades rest on %d of %s against each baseline. Go on with: %s", r.Games, text.Count(r.Planned, "game"), resumeCommand(folder))
	}
	switch {
	case c.Bool("json"):
		err = printJSON(r)
	case c.Bool("csv"):
		err = csv.NewWriter(stdout).WriteAll(gradeRecords(r))
	default:
		printf("%s", gradeTable(r))
		printGradeNotes(folder, r)
	}
	if lacking := studentsWhere(r, func(row *grade.Row) bool { return row.Cause == entry.MissingTool }); len(lacking) > 0 {
		notice("warning: it is this machine's lack, not the student's fault, that %s cannot play. Install what the reason names, and run: gavel grade HANDINS --resume %s",
			someOf(lacking), text.Shell(folder.Dir))
	}
	if err != nil || !c.IsSet("feedback") {
		return err
	}
	if err := r.WriteFeedback(c.Context, folder, c.String("feedback")); err != nil {
		return err
	}
	progressf("Wrote feedback for %s into %s: give each student only their own folder", text.Count(len(r.Students), "student"), c.String("feedback"))
	return nil
}

func studentsWhere(r *grade.Report, match func(*grade.Row) bool) (names []string) {
	for _, row := range r.Students {
		if match(&row) {
			names = append(names, studentName(row.ID, row.Name))
		}
	}
	return names
}

func studentName(id, name string) string {
	if id == name {
		return name
	}
	return name + " (" + id + ")"
}

// tableName keeps one long name from widening a table.
func tableName(name string) string {
	const most = 32
	if letters := []rune(name); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return name
}

func gradeTable(r *grade.Report) string {
	rows, align := [][]string{{"Id", "Name", "Status", "Late", "Faults"}}, "llllr"
	for _, b := range r.Baselines {
		rows[0], align = append(rows[0], b.Name+" ≥ "+grade.Percent(b.Needed), "Interval", "Margin"), align+"rrr"
	}
	for _, s := range r.Students {
		row := []string{tableName(s.ID), tableName(s.Name), string(s.Status), "", ""}
		if s.Close {
			row[2] += " (close)"
		}
		if s.Late {
			row[3] = "late"
		}
		for _, a := range s.Against {
			row[4] = text.Number(s.Faults)
			row = append(row, grade.Percent(a.Share), fmt.Sprintf("%.0f-%.0f%%", 100*a.Low, 100*a.High), grade.Margin(a.Margin))
		}
		rows = append(rows, row)
	}
	return text.Table(align, rows)
}

func printGradeNotes(folder *contest.Folder, r *grade.Report) {
	count, names := map[grade.Status]int{}, map[string]string{}
	var reasons []string
	for _, s := range r.Students {
		count[s.Status]++
		// The table shows why the others failed.
		if names[s.ID] = studentName(s.ID, s.Name); s.Status == grade.Unplayable || s.Status == grade.Failed && s.Faults > 0 {
			reasons = append(reasons, text.Line(names[s.ID]+": "+s.Reason)+"\n")
		}
	}
	printf("\n%d passed, %d failed and %d could not play, with %s against each baseline.\n",
		count[grade.Passed], count[grade.Failed], count[grade.Unplayable], text.Count(r.Games, "game"))
	if len(reasons) > 0 {
		printf("\n%s", strings.Join(reasons, ""))
	}
	for i, ids := range r.Identical {
		group := make([]string, len(ids))
		for at, id := range ids {
			group[at] = names[id]
		}
		printf("%sIdentical code: %s.\n", strings.Repeat("\n", 1-min(i, 1)), someOf(group))
	}
	if unsure := studentsWhere(r, func(row *grade.Row) bool { return row.Close }); len(unsure) > 0 {
		printf("\nToo close to call, as the share needed lies within the interval: %s. To play more: %s --games %d\n",
			text.Count(len(unsure), "result"), resumeCommand(folder), 4*r.Planned)
	}
}

func gradeRecords(r *grade.Report) [][]string {
	header := []string{"id", "name", "status", "reason", "late", "close", "faults", "same_code"}
	for _, b := range r.Baselines {
		for _, figure := range []string{"share", "low", "high", "margin"} {
			header = append(header, text.Cell(b.Name+"_"+figure))
		}
	}
	records := [][]string{header}
	for _, s := range r.Students {
		record := []string{
			text.Cell(s.ID), text.Cell(s.Name), string(s.Status), text.Cell(s.Reason), strconv.FormatBool(s.Late), strconv.FormatBool(s.Close),
			strconv.Itoa(s.Faults), text.Cell(strings.Join(s.SameCode, " ")),
		}
		for _, a := range s.Against {
			for _, figure := range []float64{a.Share, a.Low, a.High, a.Margin} {
				record = append(record, strconv.FormatFloat(figure, 'f', -1, 64))
			}
		}
		records = append(records, append(record, make([]string, len(header)-len(record))...))
	}
	return records
}
