package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

// statsTable has a row for each of the bots' stats, and a column for each bot
// that gave any. It is "" if none did.
func statsTable(r *contest.Report) string {
	header, names := []string{"Mean in a turn"}, map[string]float64{}
	var columns []contest.Means
	for _, b := range r.Bots {
		if b.Stats != nil {
			header, columns = append(header, b.Name), append(columns, *b.Stats)
			maps.Copy(names, *b.Stats)
		}
	}
	if columns == nil {
		return ""
	}
	rows := [][]string{header}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		row := []string{name}
		for _, means := range columns {
			if mean, ok := means[name]; ok {
				row = append(row, roughly(mean))
			} else {
				row = append(row, "-")
			}
		}
		rows = append(rows, row)
	}
	return text.Table("l", rows) + "\n"
}

// roughly writes a number to four digits, or whole if it has more.
func roughly(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		return text.Number(int64(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

// lossesTable is "" if A lost no game.
func lossesTable(r *contest.Report) string {
	if len(r.WorstLosses) == 0 {
		return ""
	}
	rows := [][]string{{"Worst losses", "Map", "Seat", "Margin", "Faults", "Replay"}}
	for _, d := range r.WorstLosses {
		rows = append(rows, []string{fmt.Sprint("game ", d.Game), cmp.Or(d.Map, "-"), strconv.Itoa(d.Seat), fmt.Sprintf("%+d", d.Margin), text.Number(d.Faults), cmp.Or(d.Replay, "not kept")})
	}
	return text.Table("llrrrl", rows) + "\n"
}
