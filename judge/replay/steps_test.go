package replay_test

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/gavel-judge/gavel/judge/replay"
)

func writeAll(t testing.TB, records ...replay.Record) []byte {
	t.Helper()
	var out bytes.Buffer
	for _, record := range records {
		if err := replay.NewWriter(&out).Write(record); err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func TestAConcealedCopyHoldsOnlyWhatItsSeatsWereTold(t *testing.T) {
	whole, err := replay.ReadFile("../../testdata/refereed-2/game.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		seats         []int
		shown, hidden string
	}{
		{[]int{0}, `(?s)secret-0.*hand-0.*bid-0.*"left"`, `-1"|"bid":2|picture|stats|"seed":7,`},
		{nil, `"left"`, `-[01]"|"bid"|picture|stats|"seed":[1-9]|mine`},
	} {
		var records []replay.Record
		for _, record := range whole.All() {
			records = append(records, replay.Conceal(record, c.seats))
		}
		copied := writeAll(t, records...)
		if leak := regexp.MustCompile(c.hidden).Find(copied); leak != nil || !regexp.MustCompile(c.shown).Match(copied) {
			t.Errorf("the copy for %v has %q, or lacks %s:\n%s", c.seats, leak, c.shown, copied)
		}
		r, err := replay.Read(bytes.NewReader(copied))
		if err == nil {
			err = r.Walk(nil, nil)
		}
		if err != nil {
			t.Errorf("the copy for %v cannot be shown: %v", c.seats, err)
		}
	}
}

// Verification compares steps as they are written, so one that has been read
// must be written the same again.
func FuzzStep(f *testing.F) {
	f.Add([]byte(`{"type":"step","step":0,"setup":[null,{"a":"<\u2028"}],"ask":[{"seat":0,"text":"a\n","lines":0},{"seat":1,"state":1e2}],"stats":{"b":1,"a":0.5}}`))
	f.Add([]byte(`{"type":"step","step":3,"over":true,"ranks":[1],"moves":[{"seat":0,"move":null,"to":[]}],"illegal":[{"seat":0}],"picture":{"size":[1,1],"shapes":[{"text":"a","at":[0,0],"color":"#aabbcc"}]}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		record, err := replay.ParseRecord(line)
		step, ok := record.(*replay.Step)
		if err != nil || !ok || !step.Over && len(step.Ask) == 0 {
			return
		}
		written := writeAll(t, step)
		again, err := replay.ParseRecord(written)
		if err != nil || !bytes.Equal(writeAll(t, again), written) {
			t.Fatalf("%s reads back otherwise: %v", written, err)
		}
	})
}
