package judge_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge/replay"
)

func TestStatsAreKeptAsFarAsTheyWillDoAndCostNoTurn(t *testing.T) {
	t.Parallel()
	var many []string
	first32 := map[string]float64{}
	for i := range 40 {
		if many = append(many, fmt.Sprintf(`"s%d":%d`, i, i)); i < 32 {
			first32[fmt.Sprint("s", i)] = float64(i)
		}
	}
	for name, c := range map[string]struct {
		stats, remark string
		want          map[string]float64
	}{
		"numbers":  {`{"depth":7,"nodes":81234,"<eval>":-0.25}`, "", map[string]float64{"depth": 7, "nodes": 81234, "<eval>": -0.25}},
		"null":     {`null`, "", nil},
		"a list":   {`[1]`, "must be an object", nil},
		"mixed":    {`{"pv":"e4","a":1,"b":null,"c":1e999,"a":2}`, `"pv" must be a number`, map[string]float64{"a": 1}},
		"long":     {`{"` + strings.Repeat("n", 65) + `":1,"a":2}`, "limit of 64 bytes", map[string]float64{"a": 2}},
		"too many": {"{" + strings.Join(many, ",") + "}", "limit of 32 numbers", first32},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := play(t, scripted(t, `turn:say={"pass":true,"stats":`+c.stats+"}"))
			wantStory(t, r, 0, clean)
			turns := turnsOf(r)
			if !maps.Equal(turns[0].Stats, c.want) || turns[1].Stats != nil {
				t.Errorf("the stats are %v and %v, not %v and none", turns[0].Stats, turns[1].Stats, c.want)
			}
			if wantIn(t, "the first log", turns[0].Log, c.remark); turns[2].Log != "" || c.remark == "" && turns[0].Log != "" {
				t.Errorf("the logs are %q and %q", turns[0].Log, turns[2].Log)
			}
		})
	}
}

func TestStatsAreAsPrivateAsANote(t *testing.T) {
	turn := &replay.Turn{Seat: 1, Stats: map[string]float64{"eval": 3}}
	for who, c := range map[string]struct {
		record replay.Record
		want   int
	}{"the public": {replay.Redact(turn), 0}, "another seat": {replay.Conceal(turn, []int{0}), 0}, "its own seat": {replay.Conceal(turn, []int{1}), 1}} {
		if got := c.record.(*replay.Turn).Stats; len(got) != c.want {
			t.Errorf("%s sees %v", who, got)
		}
	}
}

func TestAReplayWithStatsThatNoJudgeWroteIsRefused(t *testing.T) {
	for _, stats := range []string{`{"a":null}`, `{"a":"1"}`, `{"a":1,"a":2}`, `{"` + strings.Repeat("n", 65) + `":1}`} {
		if _, err := replay.ParseRecord([]byte(`{"type":"turn","turn":0,"seat":0,"move":{},"stats":` + stats + "}")); err == nil {
			t.Errorf("%s is read", stats)
		}
	}
}
