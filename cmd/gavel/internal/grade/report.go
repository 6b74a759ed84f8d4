package grade

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/rating"
)

// A Status says whether a student has met the assignment.
type Status string

// The statuses.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	Unplayable Status = "unplayable"
)

// mostAlike is how many others with the same code a row names.
const mostAlike = 10

// A Report is a class's grades.
type Report struct {
	Baselines []Baseline `json:"baselines"`
	// Games is how many count for each student against each baseline, of Planned.
	Games    int   `json:"games"`
	Planned  int   `json:"planned"`
	Students []Row `json:"students"`
	// Identical holds the ids of each group that handed in the same code.
	Identical [][]string `json:"identical"`
}

// A Baseline is a bot from which a student needs a share of the points.
type Baseline struct {
	Name   string  `json:"name"`
	Needed float64 `json:"needed"`
}

// A Row is one student's grade.
type Row struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Reason is "" for a pass. Cause is set if the hand-in is unplayable.
	Reason string `json:"reason"`
	Cause  string `json:"cause,omitempty"`
	Late   bool   `json:"late"`
	// Close says that more games could well change the status.
	Close  bool `json:"close"`
	Faults int  `json:"faults"`
	// Against is by baseline, and empty if the hand-in is unplayable.
	Against []Result `json:"against"`
	// SameCode holds the ids of the first few others with the same code.
	SameCode []string `json:"same_code"`

	buildOutput string
	entrant     int
	trials      []contest.Trial
}

// A Result is how a hand-in did against one baseline.
type Result struct {
	Baseline string `json:"baseline"`
	// Share is its share of the points, and Low to High the 95% interval of that.
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Margin is the mean of how much better its score was than the baseline's.
	Margin float64 `json:"margin"`
	Met    bool    `json:"met"`
	// Close says that the share needed lies within the interval.
	Close bool `json:"close"`
}

// Compute grades the students by the first rounds of a folder, which must be whole.
func Compute(f *contest.Folder, roster *Roster, rounds int) (*Report, error) {
	s := &f.Spec
	r := &Report{Games: rounds * s.Players, Planned: s.Games, Students: []Row{}}
	for i, needed := range s.Needs {
		r.Baselines = append(r.Baselines, Baseline{s.Entrants[i].Name, needed})
	}
	trials := make([][]contest.Trial, len(s.Entrants))
	err := f.Trials(func(t contest.Trial) {
		if t.Round < rounds {
			trials[t.Entrant] = append(trials[t.Entrant], t)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, who := range roster.Students {
		row := Row{ID: who.ID, Name: who.Name, Late: who.Late, Against: []Result{}, SameCode: []string{}, buildOutput: who.BuildOutput}
		row.entrant = slices.IndexFunc(s.Entrants, func(e bot.Bot) bool { return e.Name == who.Handin && e.SHA256 == who.SHA256 })
		switch {
		case who.Cause != "":
			row.Status, row.Cause, row.Reason = Unplayable, who.Cause, Reason(who.Reason, who.BuildOutput)
		case row.entrant < len(s.Needs):
			return nil, badinput.Errorf("%s gives %s a hand-in that is not in the grade: give the hand-ins again, with gavel grade HANDINS --resume %s",
				filepath.Join(f.Dir, rosterFile), who.Name, text.Shell(f.Dir))
		case len(trials[row.entrant]) == 0:
			return nil, fmt.Errorf("%s has not played a whole round, so there are no grades yet. Go on with: gavel grade --resume %s", who.Name, text.Shell(f.Dir))
		default:
			row.trials = trials[row.entrant]
			if err := row.grade(f, r.Baselines); err != nil {
				return nil, err
			}
		}
		r.Students = append(r.Students, row)
	}
	r.findIdentical(roster)
	return r, nil
}

// Reason puts why a hand-in cannot play on one line, with the first error in
// what its compiler wrote.
func Reason(reason, output string) string {
	lines := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" || line[0] == '#' })
	if len(lines) > 0 {
		// This only picks a line to show.
		first := max(0, slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "error") }))
		reason += ": " + text.Clip(lines[first], 200)
	}
	return strings.Join(strings.Fields(reason), " ")
}

func (row *Row) grade(f *contest.Folder, baselines []Baseline) error {
	var short []string
	surelyShort := false
	for at, b := range baselines {
		result := resultAgainst(b, slices.DeleteFunc(slices.Clone(row.trials), func(t contest.Trial) bool { return t.Baseline != at }))
		row.Against, row.Close = append(row.Against, result), row.Close || result.Close
		if !result.Met {
			short = append(short, fmt.Sprintf("%s of the points against %s, and needed %s", Percent(result.Share), b.Name, Percent(b.Needed)))
			surelyShort = surelyShort || !result.Close
		}
	}
	faulty := row.faultyGames()
	for _, t := range faulty {
		row.Faults += t.Faults
	}
	if row.Status, row.Close = Passed, row.Close && !surelyShort; len(short) == 0 {
		return nil
	}
	row.Status, row.Reason = Failed, "it took "+strings.Join(short, "; ")
	if len(faulty) == 0 {
		return nil
	}
	first, err := faultsIn(f, row.entrant, faulty[:1])
	if len(first) > 0 {
		row.Reason += fmt.Sprintf("; it had %s, starting with %s: %s", text.Count(row.Faults, "fault"), first[0].Fault, text.Clip(Reason(first[0].Detail, ""), 200))
	}
	return err
}

// faultyGames returns a trial for each game in which the hand-in had a fault.
func (row *Row) faultyGames() []contest.Trial {
	faulty := slices.DeleteFunc(slices.Clone(row.trials), func(t contest.Trial) bool { return t.Faults == 0 })
	return slices.CompactFunc(faulty, func(a, b contest.Trial) bool { return a.Index == b.Index })
}

// resultAgainst takes a round as one result, since its games share a map.
func resultAgainst(b Baseline, trials []contest.Trial) Result {
	var rounds rating.Shares
	var margin float64
	for first := 0; first < len(trials); {
		sum, end := 0.0, first
		for ; end < len(trials) && trials[end].Round == trials[first].Round; end++ {
			sum, margin = sum+trials[end].Share, margin+trials[end].Margin
		}
		rounds.Add(sum / float64(end-first))
		first = end
	}
	share, low, high := rounds.Estimate()
	// Rounding can leave a sum of thirds just below the share that it really equals.
	const tolerance = 1e-9
	round := func(x float64) float64 { return math.Round(x*1e4)/1e4 + 0 } // Adding 0 turns -0 into 0.
	return Result{
		Baseline: b.Name, Share: round(share), Low: round(low), High: round(high), Margin: round(margin / float64(len(trials))),
		Met: share+tolerance >= b.Needed, Close: low < b.Needed && b.Needed <= high,
	}
}

// Percent writes a share with at most one decimal. It rounds down, so that a
// share that falls short never reads as the one needed.
func Percent(share float64) string {
	return strconv.FormatFloat(math.Floor(share*1000+1e-6)/10, 'f', -1, 64) + "%"
}

// findIdentical groups the students who handed in the same code. One team's
// shared hand-in does not make a group.
func (r *Report) findIdentical(roster *Roster) {
	groups := map[string][]int{}
	for at, s := range roster.Students {
		groups[s.Code] = append(groups[s.Code], at)
	}
	r.Identical = [][]string{}
	for at, s := range roster.Students {
		row, group := &r.Students[at], groups[s.Code]
		var ids []string
		for _, other := range group {
			o := &roster.Students[other]
			if ids = append(ids, o.ID); s.Code != "" && o.Handin != s.Handin && len(row.SameCode) < mostAlike {
				row.SameCode = append(row.SameCode, o.ID)
			}
		}
		if group[0] == at && len(row.SameCode) > 0 {
			r.Identical = append(r.Identical, ids)
		}
	}
}
