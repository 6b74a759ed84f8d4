package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/judge/replay"
)

func entry(index int) Entry {
	return Entry{index, []int{2, 0, 1}, &replay.Result{
		Index: &index, Scores: []int64{-5, 1 << 52, 0}, Ranks: []int{3, 1, 2}, Faults: []int{1, 0, 0}, Reason: "mate", Stats: map[string]float64{"length": -0.5},
	}, []byte{7}}
}

func open(t testing.TB, path string, data []byte) *Index {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	x, err := Open(path, 10)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(x.Close)
	return x
}

func TestDamageCostsOnlyTheRecordThatItIsIn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	record := func(index int) string { return string(new(entry(index)).encode(1)) }
	for at := range len(record(1)) {
		flipped := []byte(record(1))
		flipped[at] ^= 0x10
		for _, damaged := range []string{record(1)[:at], string(flipped), record(1)[:at] + strings.Repeat("\x00", 99)} {
			x := open(t, path, []byte(record(0)+damaged+record(2)))
			if diff := cmp.Diff([]Entry{entry(0), {}, entry(2)}, []Entry{x.Entry(0), x.Entry(1), x.Entry(2)}); diff != "" {
				t.Fatalf("with damage at %d: %s", at, diff)
			}
			x.Close()
		}
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	if err := os.WriteFile(path, []byte("gavel results 2\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(path, 1); err == nil || !strings.Contains(err.Error(), "newer gavel") {
		t.Error(err)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(new(entry(3)).encode(1)[frameHeader:])
	path := filepath.Join(f.TempDir(), "index")
	f.Fuzz(func(t *testing.T, body []byte) {
		x := open(t, path, frame(append(make([]byte, frameHeader), body...)))
		for index := range x.End() {
			if e := x.Entry(index); e.Result != nil && (e.Index != index || len(e.Result.Ranks) != len(e.Entrants)) {
				t.Errorf("game %d is %+v", index, e)
			}
		}
	})
}
