package export

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/replay"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const seats = 64

// game writes a replay in which the first seat has a turn for each set of stats.
func game(t testing.TB, name, note string, stats ...map[string]float64) string {
	var out bytes.Buffer
	w := replay.NewWriter(&out)
	check(t, w.Write(&replay.Header{
		Format: 1, Game: "voronoi", Rules: []byte(`{"tokens":1}`), Map: []byte(`{"vertices":[1,2]}`), Players: slices.Repeat([]replay.Player{{Name: name}}, seats),
	}))
	for i, numbers := range stats {
		check(t, w.Write(&replay.Turn{Turn: i, Move: []byte(`{"pass":true}`), Stats: numbers, Exchange: replay.Exchange{MS: 1, Note: note}}))
	}
	check(t, w.Write(&replay.Result{Scores: slices.Repeat([]int64{1 << 62}, seats), Ranks: slices.Repeat([]int{1}, seats), Faults: make([]int, seats)}))
	path := filepath.Join(t.TempDir(), "game.jsonl")
	check(t, os.WriteFile(path, out.Bytes(), 0o644))
	return path
}

// readers loads a file with each reader's defaults, and prints what it found.
const readers = `
import sys, duckdb, pandas
for path in sys.argv[1:]:
    frame = pandas.read_csv(path) if path.endswith("csv") else pandas.read_json(path, lines=True)
    query = duckdb.sql(f"""select count(*), sum("stats.depth"), max("stats.late")::double, max(name) from '{path}'""")
    print(len(frame), frame["stats.depth"].sum(), frame["stats.late"].max(), frame["name"].max(), *query.fetchone())
    assert len(duckdb.sql(f"from '{path}'").fetchall()[-1]) == len(frame.columns)
`

// DuckDB guesses types and quotes from the first 20,480 rows, so all that is odd comes after those.
func TestPandasAndDuckDBReadItWithNoOptions(t *testing.T) {
	testenv.Long(t)
	python := testenv.Program(t, cmp.Or(os.Getenv("GAVEL_TEST_PANDAS"), "python3"))
	if exec.Command(python, "-c", "import duckdb, pandas").Run() != nil {
		testenv.Lack(t, "%s lacks pandas or duckdb: name a Python that has them in GAVEL_TEST_PANDAS", python)
	}
	const plainGames = 330
	plain := game(t, "a", "", slices.Repeat([]map[string]float64{{"depth": 2}}, seats)...)
	odd := game(t, `z, "é" it's`, "=1+1\r\n\x00\x1b[31m\\\"", map[string]float64{"depth": 0.5, "Depth": 1, "late": 3, "a,\"b\"\n": -1e300})
	source, args := Files(append(slices.Repeat([]string{plain}, plainGames), odd)), []string{"-c", readers}
	for _, name := range []string{"seats.csv", "seats.jsonl", "turns.csv", "turns.jsonl"} {
		var out bytes.Buffer
		check(t, Write(t.Context(), &out, source, Options{Turns: name[0] == 't', JSONL: strings.HasSuffix(name, "l")}))
		args = append(args, filepath.Join(t.TempDir(), name))
		check(t, os.WriteFile(args[len(args)-1], out.Bytes(), 0o644))
	}
	got, err := exec.Command(python, args...).CombinedOutput()
	twice := func(line string) string { return strings.Repeat(line+" "+line+"\n", 2) }
	if want := twice(`21184 660.5 3.0 z, "é" it's`) + twice(`21121 42240.5 3.0 z, "é" it's`); err != nil || string(got) != want {
		t.Errorf("%v\ngot\n%swant\n%s", err, got, want)
	}
}

func TestADamagedReplayIsNamedBeforeAnyRowIsWritten(t *testing.T) {
	bad := filepath.Join(t.TempDir(), "bad.jsonl")
	check(t, os.WriteFile(bad, []byte("{}\n"), 0o644))
	var out bytes.Buffer
	if err := Write(t.Context(), &out, Files([]string{game(t, "a", ""), bad}), Options{}); err == nil || !strings.Contains(err.Error(), bad) || out.Len() > 0 {
		t.Errorf("it wrote %q, and the error is %v", &out, err)
	}
}

// A heapWatch notes the most memory that was in use at any write.
type heapWatch struct{ most uint64 }

func (w *heapWatch) Write(p []byte) (int, error) {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	w.most = max(w.most, m.HeapAlloc)
	return io.Discard.Write(p)
}

// BenchmarkFlatMemory reports the memory that 5,000 games need, over that for 50.
func BenchmarkFlatMemory(b *testing.B) {
	path := game(b, "a", "", slices.Repeat([]map[string]float64{{"depth": 7, "nodes": 81234}}, 40)...)
	for b.Loop() {
		var heaps [2]heapWatch
		for i, games := range []int{50, 5000} {
			check(b, Write(b.Context(), &heaps[i], Files(slices.Repeat([]string{path}, games)), Options{Turns: true}))
		}
		b.ReportMetric(float64(heaps[1].most)/float64(heaps[0].most), "x-memory")
	}
}
