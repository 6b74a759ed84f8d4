package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

func excludeFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "exclude", KeepSpace: true, Usage: "rank as if the games of the entrant called `NAME` had not been played"}
}

// exclusion says who has been left out of standings.
func exclusion(folder *contest.Folder, s *contest.Standings) string {
	words := fmt.Sprintf("Excluded: %s. The table leaves out their %s", text.Line(text.List(s.Excluded, "and")), text.Count(s.ExcludedGames, "game"))
	switch {
	case s.Bracket != nil:
		words += ", and the bracket stands as it was played"
	case folder.RankedByMean():
		words += ", and is ranked by points a game"
	}
	return words + "."
}

// withExcluded names the excluded in each row of a CSV file, which has no place for a note.
func withExcluded(rows [][]string, s *contest.Standings) [][]string {
	if len(s.Excluded) > 0 {
		rows[0] = append(rows[0], "excluded")
		for i := range s.Rows {
			rows[i+1] = append(rows[i+1], text.Cell(strings.Join(s.Excluded, "; ")))
		}
	}
	return rows
}
