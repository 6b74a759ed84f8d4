package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
)

// leastWholeWidth is the narrowest range that whole bounds make one of integers.
// 0..1, 0..2 and -1..1 are nearly always weights.
const leastWholeWidth = 3

// parseParam reads NAME=MIN..MAX[,OPTION…]. Whether the numbers fit together is
// for the tune to check.
func parseParam(word string) (contest.Param, error) {
	name, rest, _ := strings.Cut(word, "=")
	p := contest.Param{Name: strings.TrimSpace(name)}
	parts := strings.Split(strings.ReplaceAll(rest, ":", ","), ",")
	low, high, _ := strings.Cut(parts[0], "..")
	var lowErr, highErr error
	p.Min, lowErr = parseFinite(low)
	p.Max, highErr = parseFinite(high)
	// 0...1 could be 0 to 0.1, or 0 to 1.
	if lowErr != nil || highErr != nil || strings.Contains(parts[0], "...") {
		return p, badinput.Flagf("param", "takes NAME=MIN..MAX, as in d=0.5..1 or w=2..24,start=8, not %q", text.Clip(word, 60))
	}
	if !slices.Equal(contest.Placeholders("{"+p.Name+"}"), []string{p.Name}) {
		return p, badinput.Flagf("param", "%q needs a name of letters, digits and _, with a letter first", text.Clip(word, 60))
	}
	p.Whole, p.Start = !strings.ContainsAny(low+high, ".eE") && p.Max-p.Min >= leastWholeWidth, math.NaN()
	for _, option := range parts[1:] {
		if err := setParamOption(&p, strings.TrimSpace(option)); err != nil {
			return p, badinput.Flagf("param", "%s: %w", text.Clip(p.Name, 40), err)
		}
	}
	if !math.IsNaN(p.Start) {
		return p, nil
	}
	// Twelve digits drop the noise of binary fractions.
	p.Start, _ = strconv.ParseFloat(strconv.FormatFloat(p.Min/2+p.Max/2, 'g', 12, 64), 64)
	if p.Whole {
		p.Start = math.Floor(p.Start)
	}
	p.Start = min(max(p.Start, p.Min), p.Max)
	return p, nil
}

func setParamOption(p *contest.Param, option string) (err error) {
	key, value, _ := strings.Cut(option, "=")
	switch into := map[string]*float64{"start": &p.Start, "step": &p.Step, "rate": &p.Rate}[key]; {
	case option == "int" || option == "real":
		p.Whole = option == "int"
	case into == nil:
		return fmt.Errorf("there is no option %q: choose int, real, start=X, step=X or rate=X", text.Clip(option, 40))
	default:
		if *into, err = parseFinite(value); err != nil {
			return fmt.Errorf("%s= takes a number, not %q", key, text.Clip(value, 40))
		} else if key != "start" && *into <= 0 {
			return fmt.Errorf("%s must be above 0", option)
		}
	}
	return nil
}

func parseFinite(s string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	if err == nil && (math.IsNaN(x) || math.IsInf(x, 0)) {
		err = errors.New("it is not finite")
	}
	return x, err
}
