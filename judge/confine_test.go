package judge_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

func TestParseMemory(t *testing.T) {
	for size, want := range map[string]int64{
		"512M": 512 << 20, "2GiB": 2 << 30, " 1.5 gb ": 3 << 29, "65536k": 64 << 20, "16777216": 16 << 20, "1T": 1 << 40,
	} {
		if got, err := judge.ParseMemory(size); got != want || err != nil {
			t.Errorf("%q: got %d, %v; want %d", size, got, err, want)
		}
	}
	for size, want := range map[string]string{
		"512": "with a unit", "0": "from 16 MiB", "2T": "to 1024 GiB",
		"": "such as", "-1G": "such as", "1e9": "such as", "G": "such as", "1.2.3G": "such as", "1iB": "such as", "NaN": "such as",
	} {
		if _, err := judge.ParseMemory(size); err == nil {
			t.Errorf("%q was taken", size)
		} else {
			wantIn(t, "the error", err.Error(), want)
		}
	}
}

func FuzzParseMemory(f *testing.F) {
	f.Add("1.5 GiB")
	f.Fuzz(func(t *testing.T, size string) {
		if bytes, err := judge.ParseMemory(size); err == nil && (bytes < 16<<20 || bytes > 1<<40) {
			t.Errorf("%q gives %d", size, bytes)
		}
	})
}

func TestCheckHiddenKnowsWhatEveryBotSees(t *testing.T) {
	testenv.Linux(t)
	dir := t.TempDir()
	if err := os.Symlink("/usr/lib", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	for path, hidden := range map[string]bool{dir + "/new/data": true, "/usr/src/arena": true, "/usr/share/new/data": false, dir + "/link/data": false} {
		if err := judge.CheckHidden(path); (err == nil) != hidden {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// nosyEntry speaks the 2017 protocol, and logs what each run finds.
const nosyEntry = `import json, os, sys
def send(message):
    text = json.dumps(message)
    print(f"{len(text)}:{text}", end="", flush=True)
def receive():
    length = "".join(iter(lambda: sys.stdin.read(1), ":"))
    return json.loads(sys.stdin.read(int(length)))
print("found", os.path.exists("line.json"), os.path.exists("/tmp/last-run"), file=sys.stderr)
open("/tmp/last-run", "w").close()
send({"me": "nosy"})
receive()
send({"ready": 0, "state": 0} if "map" in receive() else {"pass": {"punter": 0}, "state": 0})
`

func TestEachRunOfA2017EntryIsConfinedAfresh(t *testing.T) {
	testenv.Linux(t)
	testenv.Program(t, "python3")
	if err := judge.CheckSandbox(); err != nil {
		testenv.Lack(t, "%v", err)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{
		"nosy.py":   nosyEntry,
		"line.json": `{"sites":[{"id":0},{"id":1},{"id":2}],"rivers":[{"source":0,"target":1},{"source":1,"target":2}],"mines":[0]}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	bots, err := bot.ParseAll([]string{"icfp:nosy.py", "random"}, dir, "punter")
	if err != nil {
		t.Fatal(err)
	}
	r := play(t, deal(t, judge.Options{Game: "punter", Maps: []string{"line.json"}, Dir: dir, Limits: replay.Limits{Sandbox: true}}, bots...))
	wantStory(t, r, 0, "setup turn")
	wantIn(t, "the log", turnsOf(r)[0].Log, "found False False")
}
