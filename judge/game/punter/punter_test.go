package punter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

func start(t rapid.TB, m maps.Map, extensions string, seats int) *state {
	t.Helper()
	variants, err := Game{}.Variants(map[string]string{"extensions": extensions})
	if err != nil {
		t.Fatal(err)
	}
	s, err := Game{}.Board(m).Start(variants[0].Rules, seats)
	if err != nil {
		t.Fatal(err)
	}
	return s.(*state)
}

// row has sites 10 to 40 in a row, with mines at 10 and 40, and site 99 apart.
func row(t rapid.TB) maps.Map {
	sites, rivers := `{"id":99},{"id":10}`, ""
	for id := 11; id <= 40; id++ {
		sites += fmt.Sprintf(`,{"id":%d}`, id)
		rivers += fmt.Sprintf(`,{"source":%d,"target":%d}`, id-1, id)
	}
	m, err := maps.PunterKind.Parse(fmt.Appendf(nil, `{"sites":[%s],"rivers":[%s],"mines":[10,40]}`, sites, rivers[1:]))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// wire spells out a move written as "claim 3 4", "splurge 3 4 7" or "pass".
func wire(move string) []byte {
	switch words := strings.Fields(move); words[0] {
	case "pass":
		return []byte(game.Pass)
	case splurge:
		return fmt.Appendf(nil, `{"splurge":{"route":[%s]}}`, strings.Join(words[1:], ","))
	case claim, option:
		return fmt.Appendf(nil, `{%q:{"source":%s,"target":%s}}`, words[0], words[1], words[2])
	}
	return []byte(move)
}

// play plays legal moves, with commas between them.
func play(t *testing.T, s *state, moves string) *state {
	t.Helper()
	for move := range strings.FieldsFuncSeq(moves, func(r rune) bool { return r == ',' }) {
		if r := s.Play(wire(move)); r.Verdict != game.Legal || string(r.Move) != string(wire(move)) {
			t.Fatalf("%s is ruled %s: %s", move, r.Move, r.Detail)
		}
	}
	return s
}

// snapshot is all that a move can change.
func snapshot(s *state) string {
	all := fmt.Sprint(s.turn, s.owner, s.option, s.taken, s.Scores())
	for _, seat := range s.seats {
		all += fmt.Sprint(" ", seat.credit, seat.options)
	}
	return all
}

func TestRejectedMovesArePasses(t *testing.T) {
	// After these, seat 0 has a credit of 4, and seat 1 holds 11-12 to 13-14.
	const saved = "pass,claim 11 12,pass, pass,claim 12 13,pass, pass,claim 13 14,pass"
	const spent = saved + ", splurge 11 12 13,pass,pass"
	for _, c := range []struct{ extensions, before, move, detail string }{
		{"none", "", "claim 10 5", "site 5 is not on the map"},
		{"none", "", "claim -1 10", "site -1 is not on the map"},
		{"none", "", "claim 10 12", "no river joins sites 10 and 12"},
		{"none", "", "claim 10 10", "no river joins sites 10 and 10"},
		{"all", "claim 10 11", "claim 11 10", "river 11-10 is already claimed by seat 0"},
		{"none", "claim 10 11,pass,pass", "claim 10 11", "river 10-11 is already yours"},
		{"all", "claim 10 11,option 10 11,pass,pass", "claim 10 11", "river 10-11 is already yours"},

		{"futures,splurges", "claim 10 11", "option 10 11", "options are off in this game"},
		{"options", "", "option 10 11", "river 10-11 is free"},
		{"options", "", "option 10 12", "no river joins sites 10 and 12"},
		{"options", "", "option 10 5", "site 5 is not on the map"},
		{"options", "claim 10 11,pass,pass", "option 10 11", "river 10-11 is already yours"},
		{"options", "claim 10 11,option 10 11,pass,pass", "option 10 11", "river 10-11 is already yours"},
		{"options", "claim 10 11,option 11 10", "option 10 11", "seat 1 already has the option on it"},
		{"all", spent, "option 13 14", "you have no option left"},

		{"futures,options", "", "splurge 10 11", "splurges are off in this game"},
		{"splurges", "", "splurge", "a route needs at least 2 sites, and this one has 0"},
		{"splurges", "", "splurge 10", "a route needs at least 2 sites, and this one has 1"},
		{"splurges", "", "splurge 10 11 12", "the route has 2 rivers, but your credit is 1"},
		{"splurges", saved, "splurge 20 21 22 23 24 25", "the route has 5 rivers, but your credit is 4"},
		{"all", spent, "splurge 20 21 22 23 24", "the route has 4 rivers, but your credit is 3"},
		{"splurges", saved, "splurge 20 21 23", "no river joins sites 21 and 23"},
		{"splurges", saved, "splurge 39 40 41", "site 41 is not on the map"},
		{"all", saved, "splurge 20 21 20", "river 21-20 is in the route twice"},
		{"all", saved, "splurge 10 11 12 11", "river 12-11 is in the route twice"},
		{"splurges", saved, "splurge 10 11 12", "river 11-12 is already claimed by seat 1"},
		{"all", saved, "splurge 10 11 12 13 14", "river 13-14 is claimed by seat 1, and you have no option left"},
		{"all", spent, "splurge 10 11 12", "river 11-12 is already yours"},
		{"all", saved + ",option 12 13,pass", "splurge 10 11 12 13", "seat 0 already has the option on it"},
	} {
		checkRejected(t, c.extensions, c.before, c.move, game.Illegal, c.detail)
	}
	for move, detail := range map[string]string{
		`{"claim":[10,11]}`:                   `"claim" must be an object`,
		`{"claim":{"source":10}}`:             `"claim" needs a whole number as its "target", which is missing`,
		`{"claim":{"Source":10,"target":11}}`: `its "source", which is missing`,
		`option "10" 11`:                      `"option" needs a whole number as its "source", which is a string`,
		`claim 10 11.5`:                       "which is a fraction",
		`claim null 11`:                       "which is null",
		`{"splurge":[10,11]}`:                 `"splurge" must be an object`,
		`{"splurge":{}}`:                      `"route", which is missing`,
		`splurge 10 11 null`:                  `entry 3 of "route" must be a whole number`,
		`{"claim":{},"option":{}}`:            "two moves",
		`{"vertex":3}`:                        `it needs "claim", "option", "splurge" or "pass"`,
	} {
		checkRejected(t, "all", saved, move, game.Malformed, detail)
	}
}

func checkRejected(t *testing.T, extensions, before, move string, verdict game.Verdict, detail string) {
	t.Helper()
	s := play(t, start(t, row(t), extensions, 3), before)
	if r := s.Play(wire(move)); r.Verdict != verdict || string(r.Move) != game.Pass || !strings.Contains(r.Detail, detail) {
		t.Errorf("%s: verdict %d, move %s, detail %q; want %q", move, r.Verdict, r.Move, r.Detail, detail)
	}
	if got, want := snapshot(s), snapshot(play(t, start(t, row(t), extensions, 3), before+",pass")); got != want {
		t.Errorf("%s leaves\n%s\nand a pass leaves\n%s", move, got, want)
	}
}

func TestRulingIsCanonical(t *testing.T) {
	r := start(t, row(t), "none", 2).Play([]byte(`{"note":"x", "claim": {"punter":1, "target":10.0, "source":1.1e1}}`))
	if string(r.Move) != `{"claim":{"source":11,"target":10}}` {
		t.Errorf("ruled %s: %s", r.Move, r.Detail)
	}
}

func TestFutures(t *testing.T) {
	const good = `{"source":10,"target":12}`
	for future, why := range map[string]string{
		`{"source":11,"target":13}`: "its source, site 11, is not a mine",
		`{"source":10,"target":40}`: "its target, site 40, is a mine",
		`{"source":10,"target":10}`: "its target, site 10, is a mine",
		`{"source":10,"target":5}`:  "site 5 is not on the map",
		`{"source":5,"target":11}`:  "site 5 is not on the map",
		`{"source":10}`:             `it needs a whole number as its "target", which is missing`,
		`[10,13]`:                   `it must be an object such as {"source":3,"target":4}, and is a list`,
	} {
		s := start(t, row(t), "futures", 2)
		d := s.Declare(0, []byte(`{"futures":[`+good+","+future+"]}"))
		if !slices.Equal(d.Dropped, []string{"future 2 is dropped: " + why}) || string(d.Bound) != `{"futures":[`+good+"]}" || s.Scores()[0] != -8 {
			t.Errorf("%s: dropped %q, bound %s, scores %v", future, d.Dropped, d.Bound, s.Scores())
		}
	}
	for _, c := range []struct {
		extensions, futures, moves string
		dropped                    int
		score                      int64
	}{
		{"futures", "[" + good + "]", "claim 11 12,pass,claim 10 11", 0, 1 + 4 + 8},
		{"futures", "[" + good + "]", "claim 10 11,claim 11 12", 0, 1 - 8},
		{"all", "[" + good + "]", "claim 10 11,claim 11 12,option 11 12", 0, 1 + 4 + 8},
		{"futures", "[" + good + `,{"source":10,"target":13}]`, "", 0, -27},
		{"futures", `[{"source":10,"target":99}]`, "", 0, 0},
		{"futures", "null", "", 0, 0},
		{"futures", good, "", 1, 0},
		{"futures", "[" + strings.Repeat("0,", 999) + "0]", "", maxDropped + 1, 0},
		{"options,splurges", "[" + good + "]", "", 1, 0},
		{"none", "[]", "", 0, 0},
	} {
		s := start(t, row(t), c.extensions, 2)
		d := s.Declare(0, []byte(`{"ready":true,"futures":`+c.futures+"}"))
		if score := play(t, s, c.moves).Scores()[0]; len(d.Dropped) != c.dropped || score != c.score {
			t.Errorf("%.200v: dropped %q, score %d", c, d.Dropped, score)
		}
	}
}

func TestView(t *testing.T) {
	for _, c := range []struct{ extensions, moves, want string }{
		{"none", "", `{"left":8,"credit":1,"options":0}`},
		{"none", "pass,pass", `{"left":7,"credit":1,"options":0}`},
		{"options", "pass,claim 10 11,pass,pass", `{"left":7,"credit":1,"options":2}`},
		{"all", "pass,claim 10 11,pass,pass", `{"left":7,"credit":2,"options":2}`},
		{"all", "pass,claim 10 11,pass,pass,splurge 10 11 12,pass,pass,pass", `{"left":6,"credit":1,"options":1}`},
	} {
		if got := play(t, start(t, row(t), c.extensions, 4), c.moves).AppendView(nil); string(got) != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestVariants(t *testing.T) {
	for list, want := range map[string]string{
		"none":             `no extensions {"futures":false,"splurges":false,"options":false}`,
		"options, futures": `futures+options {"futures":true,"splurges":false,"options":true}`,
		"all":              `futures+splurges+options {"futures":true,"splurges":true,"options":true}`,
	} {
		got, err := Game{}.Variants(map[string]string{"extensions": list})
		if err != nil || len(got) != 1 || got[0].Name+" "+string(got[0].Rules) != want {
			t.Errorf("%s: got %s, %v", list, got, err)
		}
	}
	all, _ := Game{}.Variants(map[string]string{"extensions": "vary"})
	distinct := map[string]bool{}
	for _, v := range all {
		distinct[string(v.Rules)] = true
	}
	if len(all) != 8 || len(distinct) != 8 {
		t.Errorf("vary gives %s", all)
	}
	for _, list := range []string{"future", "vary,options"} {
		if _, err := (Game{}).Variants(map[string]string{"extensions": list}); err == nil {
			t.Errorf("%s is accepted", list)
		}
	}
	for _, rules := range []string{``, `null`, `{"futures":1}`} {
		if _, err := (Game{}).Board(row(t)).Start([]byte(rules), 2); err == nil {
			t.Errorf("the rules %q are accepted", rules)
		}
	}
}
