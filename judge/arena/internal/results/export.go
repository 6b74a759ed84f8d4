package results

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/arena/internal/store"
)

// Submission returns a submission as the API has it, without its log.
func Submission(s store.Submission) api.Submission {
	return api.Submission{
		ID: s.ID, Entrant: s.Entrant, Section: s.Section, Received: s.Received, Filename: s.Filename, Dialect: s.Dialect,
		Size: s.Size, SHA256: s.SHA256, Kept: s.Kept, Status: string(s.Status), Reason: s.Reason, Playing: s.Playing,
		PlayingID: &s.PlayingID, Overruled: s.Overruled,
	}
}

// Entrants returns how every entrant has done. Times are at the offset of the section's deadline.
func (r *Results) Entrants() ([]api.Entrant, error) {
	entrants, errEntrants := r.store.Entrants()
	sections, errSections := r.store.Sections()
	submissions, errSubmissions := r.store.Submissions("")
	if err := errors.Join(errEntrants, errSections, errSubmissions); err != nil {
		return nil, err
	}
	list, byName := make([]api.Entrant, len(entrants)), map[string]*api.Entrant{}
	for i, e := range entrants {
		list[i] = api.Entrant{Name: e.Name, Section: e.Section, Email: e.Email, Number: e.Number, Revoked: e.Revoked, Excluded: e.Excluded}
		byName[e.Name] = &list[i]
	}
	for _, c := range sections {
		for _, s := range submissions {
			if e := byName[s.Entrant]; e != nil && s.Section == c.Name {
				s.Received = c.Deadline.Local(s.Received)
				addSubmission(e, s)
			}
		}
		if err := r.rank(&c, byName); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// addSubmission adds one submission to an entrant's row. The latest must come first.
func addSubmission(e *api.Entrant, s store.Submission) {
	if e.Submissions++; e.Latest == nil {
		e.Latest = new(Submission(s))
	}
	// A revoked or excluded entrant's submission no longer plays, but may have earned its rank.
	if s.Playing || (e.Revoked || e.Excluded != "") && e.Playing == nil && s.Status == store.Passed {
		e.Playing = new(Submission(s))
	}
}

func (r *Results) rank(c *store.Section, byName map[string]*api.Entrant) error {
	standings, err := r.Standings(c, Current(c))
	if err != nil {
		return err
	}
	table := string(Current(c))
	if c.Stage(time.Now()) == store.Playing {
		table = "finale-in-progress"
	}
	for _, row := range standings.Rows {
		if e := byName[row.Name]; e != nil && row.Games > 0 {
			e.Table, e.Rank, e.Points, e.Score = table, &row.Rank, &row.Points, &row.Score
		}
	}
	return nil
}

// WriteCSV writes rows for a spreadsheet: none of its cells can be a formula,
// and a byte-order mark tells Excel that they are UTF-8.
func WriteCSV(out io.Writer, rows [][]string) error {
	if _, err := io.WriteString(out, text.BOM); err != nil {
		return err
	}
	for _, row := range rows {
		for i := range row {
			// A negative score is no formula, and must stay a number.
			if n, err := strconv.ParseInt(row[i], 10, 64); err != nil || n >= 0 {
				row[i] = text.Cell(row[i])
			}
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// Export writes the organiser's CSV.
func Export(out io.Writer, entrants []api.Entrant) error {
	rows := [][]string{{
		"name", "section", "email", "id", "revoked", "submitted", "submissions", "submitted_at", "check", "reason",
		"playing_submitted_at", "playing_sha256", "table", "rank", "points", "score", "excluded",
	}}
	yes := map[bool]string{true: "yes", false: "no"}
	for _, e := range entrants {
		latest, playing, rank := make([]string, 3), make([]string, 2), make([]string, 4)
		if s := e.Latest; s != nil {
			latest = []string{s.Received.Format(time.RFC3339), s.Status, s.Reason}
		}
		if s := e.Playing; s != nil {
			playing = []string{s.Received.Format(time.RFC3339), s.SHA256}
		}
		if e.Rank != nil {
			rank = []string{e.Table, strconv.Itoa(*e.Rank), strconv.FormatFloat(*e.Points, 'f', -1, 64), strconv.FormatInt(*e.Score, 10)}
		}
		who := []string{e.Name, e.Section, e.Email, e.Number, yes[e.Revoked], yes[e.Latest != nil], strconv.Itoa(e.Submissions)}
		rows = append(rows, slices.Concat(who, latest, playing, rank, []string{e.Excluded}))
	}
	return WriteCSV(out, rows)
}
