package judge_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

func init() {
	if len(os.Args) > 2 && os.Args[1] == "offline-punter" {
		offlinePunter(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
}

// offlinePunter is one run of a 2017 entry that is as strict as the real ones.
// It appends its request to the file heard in dir. Its nth run follows the nth
// step: a message to send, or an action with the message after a space.
func offlinePunter(dir string, steps []string) {
	appendTo := func(name, line string) {
		f, _ := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		fmt.Fprint(f, line)
		f.Close()
	}
	run := len(testenv.PIDs(filepath.Join(dir, "pids")))
	appendTo("pids", fmt.Sprintln(os.Getpid()))
	action, message, _ := strings.Cut(append(steps, "exit")[min(run, len(steps))], " ")
	in := bufio.NewReader(os.Stdin)
	send := func(message string) { fmt.Printf("%d:%s", len(message), message) }
	receive := func() string {
		prefix, _ := in.ReadString(':')
		n, err := strconv.Atoi(strings.TrimSuffix(prefix, ":"))
		body := make([]byte, n)
		if _, cut := io.ReadFull(in, body); err != nil || cut != nil || !bytes.HasSuffix(body, []byte("}\n")) {
			os.Exit(9)
		}
		return string(body)
	}
	switch action {
	case "first":
		fmt.Print(message)
		return
	case "late":
		time.Sleep(brief * 5 / 4 * time.Millisecond)
	}
	send(`{"me":"t\u00e9 st"}`)
	if receive() != `{"you":"t\u00e9 st"}`+"\n" {
		os.Exit(8)
	}
	appendTo("heard", receive())
	switch action {
	case "exit":
		fmt.Fprint(os.Stderr, message)
		os.Exit(3)
	case "raw":
		fmt.Print(message)
		return
	case "hang":
		fmt.Print(message)
	case "file":
		data, _ := os.ReadFile(message)
		send(string(data))
	case "late":
		send(message)
	default:
		send(strings.TrimSpace(action + " " + message))
	}
	time.Sleep(time.Hour)
}

// ring has six rivers, and what 2017 entries are not sent: coordinates.
const ring = `{"sites":[{"id":0,"x":0,"y":0},{"id":1,"x":1,"y":0},{"id":2,"x":2,"y":1},{"id":3,"x":2,"y":2},{"id":4,"x":1,"y":2},{"id":7,"x":0,"y":1}],` + ringRest

const ringRest = `"rivers":[{"source":0,"target":1},{"source":1,"target":2},{"source":2,"target":3},{"source":3,"target":4},{"source":4,"target":7},{"source":7,"target":0}],"mines":[0]}`

const ringSent = `{"sites":[{"id":0},{"id":1},{"id":2},{"id":3},{"id":4},{"id":7}],` + ringRest

// offlineGame seats an offline punter among scripted bots, on the ring. It
// returns the folder in which the punter keeps its files.
func offlineGame(t *testing.T, extensions string, seat int, others [][]string, steps ...string) (*judge.Game, string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ring.json"), []byte(ring), 0o644); err != nil {
		t.Fatal(err)
	}
	var bots []bot.Bot
	for _, script := range others {
		bots = append(bots, testbot.New(t, "other", script...))
	}
	entry := testbot.New(t, "entry")
	entry.Dialect, entry.Args = bot.ICFP, append([]string{"offline-punter", dir}, steps...)
	o := judge.Options{Game: "punter", Maps: []string{"ring.json"}, Dir: dir, Rules: map[string]string{"extensions": extensions}}
	return deal(t, o, slices.Insert(bots, seat, entry)...), dir
}

func heardIn(t *testing.T, dir string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "heard"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}

func wantHeard(t *testing.T, dir string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, heardIn(t, dir)); diff != "" {
		t.Errorf("the requests differ (-want +got):\n%s", diff)
	}
}

var passer = [][]string{{`turn:say={"pass":true}`}}

const (
	offlineReady = `{"ready":0,"state":0}`
	offlinePass  = `{"pass":{"punter":0},"state":1}`
	bothPass     = `{"pass":{"punter":0}},{"pass":{"punter":1}}`
)

func TestOfflineMessagesAreThoseOf2017(t *testing.T) {
	t.Parallel()
	other := []string{`turn0:say={"claim":{"source":2,"target":1}}`, `turn2:say={"pass":true}`, `turn4:say={"splurge":{"route":[2,3,4]}}`}
	g, dir := offlineGame(t, "all", 1, [][]string{other},
		`{"ready":1,"futures":[{"source":0,"target":2}],"state":{ "odd" : [1.50,"\u0041é"] }}`,
		`{"state":"first","claim":{"punter":5,"source":0,"target":1}}`,
		`{"option":{"punter":1,"source":1,"target":2},"state":[]}`,
		`{"pass":{"punter":1}}`)
	var transcript bytes.Buffer
	g.Hooks.Transcript = &transcript
	r := play(t, g)
	wantStory(t, r, 1, "setup turn turn turn")
	wantHeard(t, dir,
		`{"punter":1,"punters":2,"map":`+ringSent+`,"settings":{"futures":true,"splurges":true,"options":true}}`,
		`{"move":{"moves":[{"claim":{"punter":0,"source":2,"target":1}},{"pass":{"punter":1}}]},"state":{ "odd" : [1.50,"\u0041é"] }}`,
		`{"move":{"moves":[{"pass":{"punter":0}},{"claim":{"punter":1,"source":0,"target":1}}]},"state":"first"}`,
		`{"move":{"moves":[{"splurge":{"punter":0,"route":[2,3,4]}},{"option":{"punter":1,"source":1,"target":2}}]},"state":[]}`,
		// Sites 1 and 2 give 1 + 4, and the future 8.
		`{"stop":{"moves":[`+bothPass+`],"scores":[{"punter":0,"score":0},{"punter":1,"score":13}]},"state":null}`)
	wantDead(t, filepath.Join(dir, "pids"), 5)
	wantIn(t, "the transcript", transcript.String(), `1> 21:{"you":"t\u00e9 st"}`+"\n")
}

func TestOfflineTurnsWithoutAnAnswerAreSentAgain(t *testing.T) {
	t.Parallel()
	other := []string{`turn1:say={"claim":{"source":0,"target":1}}`, `turn3:say={"claim":{"source":1,"target":2}}`, `turn5:say={"claim":{"source":2,"target":3}}`}
	g, dir := offlineGame(t, "none", 0, [][]string{other}, offlineReady, "exit out of luck", `raw 3:{"a`, "exit")
	r := play(t, g)
	wantStory(t, r, 0, "setup turn:crash turn:malformed turn:crash")
	wantIn(t, "the log", turnsOf(r)[0].Log, "out of luck")
	wantIn(t, "the detail", turnsOf(r)[0].Detail, "exited with status 3")
	claim := func(a, b int) string {
		return fmt.Sprintf(`{"pass":{"punter":0}},{"claim":{"punter":1,"source":%d,"target":%d}}`, a, b)
	}
	wantHeard(t, dir,
		`{"punter":0,"punters":2,"map":`+ringSent+`}`,
		`{"move":{"moves":[`+bothPass+`]},"state":0}`,
		`{"move":{"moves":[`+bothPass+","+claim(0, 1)+`]},"state":0}`,
		`{"move":{"moves":[`+bothPass+","+claim(0, 1)+","+claim(1, 2)+`]},"state":0}`,
		`{"stop":{"moves":[`+claim(2, 3)+`],"scores":[{"punter":0,"score":0},{"punter":1,"score":14}]},"state":0}`)
}

func TestOfflineStateIsKeptFromAnIllegalMove(t *testing.T) {
	t.Parallel()
	g, dir := offlineGame(t, "options", 0, passer, offlineReady, `{"claim":{"punter":0,"source":0,"target":3},"state":"new"}`, `{"hello":1}`, offlinePass)
	r := play(t, g)
	wantStory(t, r, 0, "setup turn:illegal turn:malformed turn")
	if got, want := turnsOf(r)[0].Raw, `{"claim":{"punter":0,"source":0,"target":3},"state":"…"}`; got != want {
		t.Errorf("the raw answer is %s, not %s", got, want)
	}
	heard := heardIn(t, dir)
	wantIn(t, "the setup", heard[0], `"settings":{"options":true}}`)
	wantIn(t, "the second turn", heard[2], `{"move":{"moves":[`+bothPass+`]},"state":"new"}`)
	wantIn(t, "the third turn", heard[3], `{"move":{"moves":[`+bothPass+","+bothPass+`]},"state":"new"}`)
}

func TestOfflineStopTellsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	before := []string{`turn0:say={"pass":true}`, `turn3:say={"claim":{"source":2,"target":3}}`}
	after := []string{`turn2:say={"pass":true}`, `turn5:say={"claim":{"source":3,"target":4}}`}
	g, dir := offlineGame(t, "none", 1, [][]string{before, after}, offlineReady, offlinePass, `{"claim":{"source":1,"target":2},"state":2}`)
	wantStory(t, play(t, g), 1, "setup turn turn")
	wantIn(t, "the stop", heardIn(t, dir)[3], `{"stop":{"moves":[`+bothPass+`,{"claim":{"punter":2,"source":3,"target":4}}],`)
}

func TestOfflineFaultsSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		step   string
		fault  replay.Fault
		detail string
	}{
		{"hang", replay.Timeout, "no answer within 2000 ms"},
		{`hang 40:{"pass":{"punter":0}}`, replay.Timeout, "21 of the 40 bytes that it announced"},
		{`raw 40:{"pass":{"punter":0}}`, replay.Crash, "exited with status 0 after 21 of the 40 bytes"},
		{`raw 9:{"pass":{"punter":0}}`, replay.Malformed, "N must count all of its bytes"},
		{`raw {"pass":true}`, replay.Malformed, "no length before it"},
		{"raw thinking", replay.Malformed, "write logs to stderr"},
		{"raw 0000000001:1", replay.Malformed, "more than nine digits"},
		{"hang 268435457:", replay.Flood, "limit of 256 MiB"},
		{"[1]", replay.Malformed, "must be a JSON object"},
		{`{"pass":{},"state":nul}`, replay.Malformed, `its "state" will not do`},
		{`first 8:{"me":1}`, replay.Malformed, "must start with the handshake"},
		{"first", replay.Crash, "before its handshake"},
		{"raw \r\n 22:{\"pass\":{\"punter\":0}}\n\n", "", ""},
		{"late " + offlinePass, "", ""},
	} {
		t.Run(c.step, func(t *testing.T) {
			t.Parallel()
			g, _ := offlineGame(t, "none", 0, passer, offlineReady, c.step, offlinePass, offlinePass)
			if c.fault == replay.Timeout || strings.HasPrefix(c.step, "late") {
				g.Limits.TurnMS = brief
			}
			r := play(t, g)
			wantStory(t, r, 0, "setup "+strings.TrimSuffix("turn:"+string(c.fault), ":")+" turn turn")
			wantIn(t, "the detail", turnsOf(r)[0].Detail, c.detail)
		})
	}
}

func TestOfflineStateMayBeLargeAndDeep(t *testing.T) {
	t.Parallel()
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	states := []string{`"` + strings.Repeat("x", 3<<20) + `"`, nested(10_000), nested(10_001)}
	steps := []string{offlineReady}
	for _, state := range states {
		file := filepath.Join(t.TempDir(), "answer")
		if err := os.WriteFile(file, []byte(`{"pass":{"punter":0},"state":`+state+"}"), 0o644); err != nil {
			t.Fatal(err)
		}
		steps = append(steps, "file "+file)
	}
	g, dir := offlineGame(t, "none", 0, passer, steps...)
	r := play(t, g)
	wantStory(t, r, 0, "setup turn turn turn:malformed")
	wantIn(t, "the detail", turnsOf(r)[4].Detail, "limit of 10000 levels")
	for i, request := range heardIn(t, dir)[2:] {
		if !strings.HasSuffix(request, `"state":`+states[min(i, 1)]+"}") {
			t.Errorf("request %d has another state: %.100s", i+2, request)
		}
	}
}

func TestOfflineSetupIsTriedTwice(t *testing.T) {
	t.Parallel()
	g, _ := offlineGame(t, "none", 0, passer, `{"state":1}`, offlineReady, offlinePass, offlinePass, offlinePass)
	wantStory(t, play(t, g), 0, "setup:malformed setup turn turn turn")
	g, dir := offlineGame(t, "none", 0, passer)
	wantStory(t, play(t, g), 0, "setup:crash setup:crash turn:crash turn:retired turn:retired")
	wantDead(t, filepath.Join(dir, "pids"), 2)
}

func TestOfflineEntryIsRetiredLikeAnyBot(t *testing.T) {
	t.Parallel()
	g, dir := offlineGame(t, "none", 0, passer, offlineReady)
	g = deal(t, judge.Options{Game: "punter"}, g.Bots...)
	wantIn(t, "the story", story(play(t, g), 0), "setup"+strings.Repeat(" turn:crash", 10)+" turn:retired")
	wantDead(t, filepath.Join(dir, "pids"), 11)
}

func TestAnOfflineEntryBringsItsLimits(t *testing.T) {
	t.Parallel()
	bots := []bot.Bot{{Name: "new"}, {Name: "old", Dialect: bot.ICFP}}
	for _, c := range []struct {
		given, want replay.Limits
		notices     []string
	}{
		{replay.Limits{}, replay.Limits{TurnMS: 1000, SetupMS: 10_000}, []string{
			"old is a 2017 entry, so every seat has that contest's 10 s for setup and 1 s a turn"}},
		{replay.Limits{TurnMS: 500}, replay.Limits{TurnMS: 500, SetupMS: 10_000}, []string{
			"warning: --turn-ms 500 is less than the 1 s a turn that 2017 entries count on, so old may time out",
			"old is a 2017 entry, so every seat has that contest's 10 s for setup"}},
		{replay.Limits{TurnMS: 1000, SetupMS: 20_000}, replay.Limits{TurnMS: 1000, SetupMS: 20_000}, nil},
	} {
		s, notices, err := judge.Options{Game: "punter", Limits: c.given}.Settings(bots)
		if err != nil || s.Limits != c.want || !slices.Equal(notices, c.notices) {
			t.Errorf("given %+v: got %+v, %q, %v", c.given, s.Limits, notices, err)
		}
	}
}
