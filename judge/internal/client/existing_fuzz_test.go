package client

import (
	"slices"
	"testing"
)

func FuzzParseCommand(f *testing.F) {
	for _, line := range []string{"Input 0", "Output 1 2", "Error 2 Lost x", "End 2 01", "End", ""} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		c, err := parseCommand("###"+line, 3)
		if err == nil && (c.seat < 0 || c.seat > 2 || c.lines < 0 || c.name == endCommand && (len(c.ranks) != 3 || slices.Min(c.ranks) != 1)) {
			t.Errorf("%q gives %+v", line, c)
		}
	})
}

func FuzzParseReport(f *testing.F) {
	for _, output := range []string{"1 2", "1\n2\nseed=3\n", `{"ranks":[0,1],"faults":[true,2]}`, "a=b", ""} {
		f.Add([]byte(output))
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		step, err := parseReport(output, 2)
		if err == nil && (!step.Over || step.Scores == nil && step.Ranks == nil || slices.Contains(step.Ranks, 0)) {
			t.Errorf("%q gives %+v", output, step)
		}
	})
}
