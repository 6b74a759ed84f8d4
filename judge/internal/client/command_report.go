package client

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/referee"
)

// parameter matches what CodinGame's referees print after the scores: seed=7, or a comment.
var parameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w.-]+=|#)`) })

// parseReport reads the result from the end of a command's stdout.
func parseReport(stdout []byte, seats int) (*referee.Step, error) {
	var lines []string
	for line := range bytes.Lines(bytes.TrimPrefix(stdout, []byte(text.BOM))) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	if len(lines) == 0 {
		return nil, errors.New("it printed no result: its last line on stdout must have a score for each seat")
	}
	last := text.Clip(lines[len(lines)-1], 200)
	for len(lines) > 1 && parameter().MatchString(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	if line := lines[len(lines)-1]; line[0] == '{' {
		step, err := parseObject([]byte(strings.ToValidUTF8(line, "\uFFFD")))
		if err != nil {
			return nil, fmt.Errorf("its result is not valid: %w\nIt wrote: %s", err, text.Clip(line, 200))
		}
		return step, nil
	}
	words := strings.Fields(lines[len(lines)-1])
	if len(words) == 1 {
		words = lines[max(0, len(lines)-seats):]
	}
	step := &referee.Step{Over: true}
	for _, word := range words {
		if score, err := strconv.ParseInt(word, 10, 64); err == nil {
			step.Scores = append(step.Scores, score)
		}
	}
	if len(words) != seats || len(step.Scores) != seats {
		return nil, fmt.Errorf(`its last line is %q: it must have a whole number for each of %s, or a JSON object with "scores" or "ranks"`, last, text.Count(seats, "seat"))
	}
	return step, nil
}

func parseObject(line []byte) (*referee.Step, error) {
	if _, err := strictjson.Parse(line); err != nil {
		return nil, fmt.Errorf("it is not one line of JSON: %w", err)
	}
	step, err := referee.ParseResult(line)
	if err == nil && step.Scores == nil && step.Ranks == nil {
		err = errors.New(`it has neither "scores" nor "ranks"`)
	}
	step.Over, step.Ranks = true, placesOf(step.Ranks)
	return step, err
}

// placesOf turns any order, the least first, into places from 1.
func placesOf(order []int) []int {
	places := slices.Clone(order)
	for seat := range places {
		places[seat] = 1
		for _, other := range order {
			if other < order[seat] {
				places[seat]++
			}
		}
	}
	return places
}
