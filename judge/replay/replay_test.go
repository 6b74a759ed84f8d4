package replay_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/replay"
)

const samples = "../../testdata/replay-1/"

// sample returns the text of a released replay.
func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(samples + name)
	if err == nil && strings.HasSuffix(name, ".gz") {
		var unzipped io.Reader
		if unzipped, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(unzipped)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func verify(content string) error {
	r, err := replay.Read(strings.NewReader(content))
	if err != nil {
		return err
	}
	return r.Verify(nil)
}

func written(t interface{ Fatal(...any) }, records ...replay.Record) string {
	var out strings.Builder
	w := replay.NewWriter(&out)
	for _, record := range records {
		if err := w.Write(record); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func TestReleasedReplaysOpenWhole(t *testing.T) {
	for name, scores := range map[string][]int64{"voronoi.jsonl": {97, 361}, "punter.jsonl.gz": {5, 92, 6}} {
		r, err := replay.ReadFile(samples + name)
		if err == nil {
			err = r.Verify(nil)
		}
		if err != nil || !slices.Equal(r.Result.Scores, scores) {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(sample(t, name), written(t, r.All()...)); diff != "" {
			t.Errorf("%s is not written as it was read:\n%s", name, diff)
		}
	}
}

func TestAReplayReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := sample(t, "voronoi.jsonl")
	utf16 := []byte{0xff, 0xfe}
	for _, c := range []byte(clean) {
		utf16 = append(utf16, c, 0)
	}
	for name, saved := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":  "\xef\xbb\xbf" + clean,
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n \n"),
		"no final newline": strings.TrimSpace(clean),
		"UTF-16":           string(utf16),
	} {
		if r, err := replay.Read(strings.NewReader(saved)); err != nil || written(t, r.All()...) != clean {
			t.Errorf("%s: it reads differently: %v", name, err)
		}
	}
}

func TestVerifyNamesTheFirstLineThatDisagrees(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"voronoi.jsonl", `"scores":[97,361]`, `"scores":[397,61]`, "line 13: the result has scores [397 61], but the moves give [97 361]"},
		{"voronoi.jsonl", `"ranks":[2,1]`, `"ranks":[1,2]`, "line 13: the result has ranks"},
		{"voronoi.jsonl", `"faults":[3,0]`, `"faults":[0,0]`, "line 13: the result has faults"},
		{"voronoi.jsonl", `["red","blue"]`, `["blue","red"]`, "line 13: the result and the header name different players"},
		{"voronoi.jsonl", `{"vertex":6}`, `{"vertex":3}`, "line 7: turn 3 is recorded as played, but vertex 3 already holds seat 0's token"},
		{"voronoi.jsonl", `"turn":3,"seat":1`, `"turn":3,"seat":0`, "line 7: turn 3 is seat 1's"},
		{"voronoi.jsonl", `"turn":3,"seat":1`, `"turn":3,"seat":7`, "line 7: there is no seat 7"},
		{"voronoi.jsonl", `"turn":3,`, `"turn":4,`, "line 7: it is turn 4, where turn 3 should be"},
		{"voronoi.jsonl", `"turn":3,`, `"turn":3,,`, "line 7: not valid JSON"},
		{"voronoi.jsonl", `{"pass":true}`, `{"vertex":8}`, "line 6: turn 2 has the fault crash, so its move must be a pass"},
		{"voronoi.jsonl", `"fault":"crash"`, `"fault":"sulk"`, `line 6: there is no fault called "sulk"`},
		{"voronoi.jsonl", `"tokens":4`, `"tokens":3`, "line 11: turn 6 comes after the game's last"},
		{"voronoi.jsonl", `"game":"voronoi"`, `"game":"go"`, `line 1: there is no game called "go"`},
		{"voronoi.jsonl", `"format":1`, `"format":3`, "install a newer gavel"},
		{"voronoi.jsonl", `"target":1,`, `"target":100,`, "line 1: its map is broken"},
		{"voronoi.jsonl", `"scores":[97,361]`, `"scores":[9999,0],"Scores":[97,361]`, `line 13: the key "Scores" is "scores" in another case`},
		{"voronoi.jsonl", `"scores":[97,361]`, `"scores":[9999,0],"ſcores":[97,361]`, `line 13: the key "ſcores" is "scores" in another case`},
		{"voronoi.jsonl", `"scores":[97,361]`, `"scores":[9999,0],"\u0073cores":[97,361]`, `line 13: the key "scores" is there twice`},
		{"voronoi.jsonl", `"turn":3,`, `"turn":3,"Type":"result",`, `line 7: the key "Type" is "type"`},
		{"voronoi.jsonl", `"turn":3,`, `"turn":3,"type":"result",`, `line 7: the key "type" is there twice`},
		{"voronoi.jsonl", `"fault":"crash"`, `"FAULT":"crash"`, `line 6: the key "FAULT" is "fault"`},
		{"voronoi.jsonl", `{"vertex":6}`, `{"vertex":6,"vertex":8}`, `line 7: the key "vertex" is there twice`},
		{"voronoi.jsonl", `"name":"red"`, `"name":"blue","Name":"red"`, `its header cannot be read: the key "Name"`},
		{"voronoi.jsonl", `"turn_ms":`, `"turn_ms":1,"turn_ms":`, `its header cannot be read: the key "turn_ms"`},
		{"voronoi.jsonl", `"tokens":4`, `"tokens":4,"Tokens":9`, `the key "Tokens"`},
		{"voronoi.jsonl", `"target":1,`, `"target":1,"target":2,`, `line 1: its map is broken`},
		{"punter.jsonl.gz", `"futures":true`, `"futures":false`, "line 2: seat 0 declares what the rules do not allow"},
	} {
		if err := verify(strings.Replace(sample(t, c.file), c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestAReplayCutAnywhereReadsAsFarAsItGoes(t *testing.T) {
	whole := sample(t, "voronoi.jsonl")
	for end := strings.Index(whole, "\n"); end < len(whole)-1; end++ {
		for _, zeros := range []string{"", "\x00\x00\x00"} {
			r, err := replay.Read(strings.NewReader(whole[:end] + zeros))
			if err != nil || len(r.Records) != strings.Count(whole[:end+1], "\n")-1 || !errors.Is(r.Verify(nil), replay.ErrCutOff) {
				t.Fatalf("cut at byte %d: %v", end, err)
			}
		}
	}
}

func TestAPublicCopyHasNoneOfTheBotsWordsAndVerifies(t *testing.T) {
	r, err := replay.Read(strings.NewReader(strings.Replace(sample(t, "voronoi.jsonl"), `"log":`, `"note":"secret","log":`, 1)))
	if err != nil {
		t.Fatal(err)
	}
	var public string
	for _, record := range r.All() {
		public += written(t, replay.Redact(record))
	}
	for _, private := range []string{`"log"`, `"note"`, `"raw"`} {
		if strings.Contains(public, private) || !strings.Contains(written(t, r.All()...), private) {
			t.Errorf("%s is in the public copy, or gone from the original", private)
		}
	}
	if err := verify(public); err != nil || !strings.Contains(public, `"redacted":true`) {
		t.Errorf("%v\n%s", err, public)
	}
}

func TestAnyWordsSurviveOnOneLine(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		turn := &replay.Turn{Move: []byte(`{"pass":true}`), Exchange: replay.Exchange{
			MS:  float64(rapid.IntRange(0, 1e9).Draw(t, "µs")) / 1000,
			Log: rapid.String().Draw(t, "log"), Note: rapid.String().Draw(t, "note"), Raw: rapid.String().Draw(t, "raw"),
		}}
		line := written(t, turn)
		again, err := replay.ParseRecord([]byte(line))
		if diff := cmp.Diff(replay.Record(turn), again); err != nil || diff != "" || strings.Count(line, "\n") != 1 {
			t.Fatalf("%q: %v\n%s", line, err, diff)
		}
	})
}

func TestAFilePastTheLimitIsNotRead(t *testing.T) {
	path := t.TempDir() + "/large.jsonl"
	if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Truncate(path, 1<<30+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := replay.ReadFile(path); err == nil || !strings.Contains(err.Error(), "limit of 1 GiB") {
		t.Errorf("the error is %v", err)
	}
}

func TestAPackedFilePastTheLimitIsNotParsed(t *testing.T) {
	var mebibyte bytes.Buffer
	w := gzip.NewWriter(&mebibyte)
	if _, err := w.Write(bytes.Repeat([]byte("no JSON\n"), 1<<17)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	for mebibytes, want := range map[int]string{1025: "limit of 1 GiB", 1024: "not a replay"} {
		path := t.TempDir() + "/large.jsonl.gz"
		if err := os.WriteFile(path, bytes.Repeat(mebibyte.Bytes(), mebibytes), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := replay.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("at %d MiB the error is %v", mebibytes, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f, "voronoi.jsonl"))
	f.Add(sample(f, "punter.jsonl.gz"))
	f.Fuzz(func(t *testing.T, content string) {
		r, err := replay.Read(strings.NewReader(content))
		if err != nil || r.Verify(nil) != nil {
			return
		}
		if err := verify(written(t, r.All()...)); err != nil {
			t.Fatalf("once written again, it does not verify: %v", err)
		}
	})
}
