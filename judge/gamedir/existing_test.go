package gamedir_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// shellGame writes a game whose referee is a script, called with these arguments.
func shellGame(t *testing.T, script, arguments string, keys ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my game")
	description := fmt.Sprintf("name = \"g\"\nreferee = \"sh referee.sh %s\"\n%s\n", arguments, strings.Join(keys, "\n"))
	if err := errors.Join(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "game.toml"), []byte(description), 0o644),
		os.WriteFile(filepath.Join(dir, "referee.sh"), []byte(script), 0o644)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// playScripts plays a game between shell scripts, and returns its verified replay.
func playScripts(t *testing.T, dir string, scripts ...string) (*replay.Replay, error) {
	t.Helper()
	limits := replay.Limits{TurnMS: 60_000, SetupMS: 60_000}
	game, err := gamedir.Open(t.Context(), dir, limits)
	if err != nil {
		return nil, err
	}
	defer game.Close()
	var bots []bot.Bot
	for _, script := range scripts {
		b, err := bot.ParseSpec("sh -c "+text.Shell(script), t.TempDir(), game.Name())
		if err != nil {
			t.Fatal(err)
		}
		bots = append(bots, b)
	}
	bot.MakeNamesUnique(bots)
	var j judge.Judge
	defer j.Close()
	var out bytes.Buffer
	if _, err := j.Play(t.Context(), testbot.Deal(t, judge.Options{Referee: game, Limits: limits}, bots...), &out); err != nil {
		return nil, err
	}
	r, err := replay.Read(&out)
	if err == nil {
		err = r.VerifyWith(t.Context(), game, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r, nil
}

func wantFailure(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.As(err, new(*referee.Failure)) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, and want the referee's failure with %q", err, want)
	}
}

const (
	brutal  = `protocol = "brutaltester"`
	command = `protocol = "command"`
)

// says is a bot for the countdown game that always gives one answer.
func says(lines string) string {
	return `read -r a; read -r a; while read -r a; do printf '` + lines + `'; done`
}

func TestBrutaltesterGames(t *testing.T) {
	t.Parallel()
	countdown, err := os.ReadFile("testdata/countdown.sh")
	if err != nil {
		t.Fatal(err)
	}
	low, mid, high := says(`1\n1\n`), says(`5\n5\n`), says(`9\n9\n`)
	const late = `read a; read a; read a; printf '9\n9\n'; read a; exit 1`
	for name, c := range map[string]struct {
		argument      string
		bots          []string
		ranks, faults []int
		reason        string
	}{
		"two seats":         {"", []string{low, high}, []int{2, 1}, []int{0, 0}, ""},
		"a tie at four":     {"", []string{mid, low, high, mid}, []int{2, 4, 1, 2}, []int{0, 0, 0, 0}, ""},
		"a fault at two":    {"brittle", []string{late, low}, []int{2, 1}, []int{1, 0}, "seat 0 forfeits by a fault: crash"},
		"faults at four":    {"", []string{late, low, "exit 1", mid}, []int{3, 2, 4, 1}, []int{1, 0, 1, 0}, "seat 2 forfeits"},
		"a brittle referee": {"brittle", []string{low, late, high, mid}, []int{1, 4, 1, 1}, []int{0, 1, 0, 0}, "the other seats tie"},
		"garbage":           {"", []string{low, says(`x\ny\n`), high, mid}, []int{3, 4, 1, 2}, []int{0, 1, 0, 0}, "seat 1 (InvalidInput two digits, please)"},
		"a forged end":      {"", []string{says(`9\n###End 0 1\n`), low}, []int{2, 1}, []int{1, 0}, "seat 0 forfeits by a fault: illegal"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, err := playScripts(t, shellGame(t, string(countdown), c.argument, brutal, "seats = [2, 4]"), c.bots...)
			if err != nil {
				t.Fatal(err)
			}
			if got := r.Result; !slices.Equal(got.Ranks, c.ranks) || !slices.Equal(got.Faults, c.faults) || !strings.Contains(got.Reason, c.reason) {
				t.Errorf("the result is %+v", got)
			}
			if got := r.Records[0].(*replay.Step).Ask[0].Text; got != "0 7\n\n3\n" {
				t.Errorf("seat 0 is first sent %q", got)
			}
		})
	}
}

func TestWhatABrutaltesterRefereeIsSent(t *testing.T) {
	t.Parallel()
	const script = `read -r first; echo '###Output 0 1'; read -r line; echo "###Error 0 Lost $first|$line"; echo '###End 1 0'`
	r, err := playScripts(t, shellGame(t, script, "", brutal, "repeatable = false"), `printf 'a\rb\n'`, "cat")
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Result; got.Reason != "seat 0 (Lost ###Start 2|a b)" || got.Faults[0] != 0 {
		t.Errorf("the result is %+v", got)
	}
}

func TestBrutaltesterRefereesThatFail(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		`echo '###Input 0'; echo '###Output 0 1'; cat`: "add repeatable = false",
		`exit 1`:                                         "add repeatable = false",
		`read a; echo '###Input 2'; cat`:                 "there is no seat 2: the seats are 0 to 1",
		`read a; echo '###Output 0 many'; cat`:           "a number of lines",
		`read a; echo '###Score 1'; cat`:                 "must be ###Input, ###Output",
		`read a; echo '###End 0'; cat`:                   "leaves out seat 1",
		`read a; echo '###End 0 10'; cat`:                "ranks seat 0 twice",
		`read a; echo '###Input 0'; yes $(seq -s '' 99)`: "without an ###Output",
		`read a; echo '###Output 1 1'; read a; exit 3`:   "exited with status 3\nThe last thing that it was sent was seat 1's answer \"hello\\n\"",
	} {
		_, err := playScripts(t, shellGame(t, "read seed; "+script, "", brutal), "cat", "echo hello")
		wantFailure(t, err, want)
	}
}

func TestACommandStartsTheBots(t *testing.T) {
	t.Parallel()
	// Each of the ways in which referees start a bot must work.
	const script = `[ "$# $1 $2 $3 $5" = "8 seed=7 two words -p1 -p2" ] || { echo "$@"; exit 1; }
echo "$("$4") $($6) $(sh -c "$8")"`
	dir := shellGame(t, script, "seed={seed} {level} -p1 {bot0} -p2 {bot1} -p3 {bot2} -p4 {bot3}", command, "seats = [2, 4]", "[options]", `level = "two words"`)
	r, err := playScripts(t, dir, "echo 3", `echo '-5' # it's $(one) word`, "echo 4")
	if err != nil {
		t.Fatal(err)
	}
	if !r.Header.Unofficial || !slices.Equal(r.Result.Scores, []int64{3, -5, 4}) || !slices.Equal(r.Result.Ranks, []int{2, 3, 1}) {
		t.Errorf("unofficial is %v, and the result is %+v", r.Header.Unofficial, r.Result)
	}
	if _, err := gamedir.Open(t.Context(), dir, replay.Limits{Sandbox: true}); !strings.Contains(fmt.Sprint(err), "leave out --sandbox") {
		t.Errorf("in the sandbox: %v", err)
	}
}

func TestACommandsResult(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]string{
		`log 1 2\n3 9\r\n\n`:                  "[3 9] [2 1] [0 0] map[]",
		`WARNING\n12\n-1\nseed=5\nwidth=3\n`:  "[12 -1] [1 2] [0 0] map[]",
		`{"ranks":[1,0],"faults":[true,0]}`:   "[0 0] [2 1] [1 0] map[]",
		`{"scores":[1,1],"stats":{"size":4}}`: "[1 1] [1 1] [0 0] map[size:4]",
	} {
		r, err := playScripts(t, shellGame(t, "printf '"+output+"'", "{bots}", command), "cat", "cat")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(r.Result.Scores, r.Result.Ranks, r.Result.Faults, r.Result.Stats); got != want {
			t.Errorf("%s gives %s, not %s", output, got, want)
		}
	}
	for script, want := range map[string]string{
		`true`:                      "printed no result",
		`echo 1 2 3`:                "a whole number for each of 2 seats",
		`echo 1.5 2`:                `its last line is "1.5 2"`,
		`echo 1 2; exit 4`:          "exited with status 4",
		`echo '{"scores":[1,2,3]}'`: `"scores" has 3 items`,
		`echo '{"winner":1}'`:       `neither "scores" nor "ranks"`,
		`echo "{'scores':[1,2]}"`:   "not one line of JSON",
	} {
		_, err := playScripts(t, shellGame(t, script, "{bots}", command), "cat", "cat")
		wantFailure(t, err, want)
	}
}

func TestNothingOutlivesACommandsGame(t *testing.T) {
	t.Parallel()
	for ending, late := range map[string]bool{"echo 1 0": false, "sleep 600": true} {
		pids := filepath.Join(t.TempDir(), "pids")
		script := fmt.Sprintf(`"$1" & until [ -s %s ]; do sleep 0.01; done; %s`, text.Shell(pids), ending)
		limit := map[bool]string{false: "game_ms = 60000", true: "game_ms = 3000"}[late]
		_, err := playScripts(t, shellGame(t, script, "{bots}", command, limit), "echo $$ > "+text.Shell(pids)+"; exec sleep 600", "cat")
		if late {
			wantFailure(t, err, "more than 3,000 ms")
		} else if err != nil {
			t.Fatal(err)
		}
		if left := testenv.PIDs(pids); len(left) != 1 || testenv.Alive(left[0]) {
			t.Errorf("after %q, the bot %v did not start or still runs", ending, left)
		}
	}
}

func TestKeysThatGoAgainstTheProtocol(t *testing.T) {
	t.Parallel()
	for want, c := range map[string][]string{
		"game_ms: it applies only with":  {"", "game_ms = 5"},
		"speak text":                     {"", brutal, `dialect = "json"`},
		"has at most 10":                 {"", brutal, "seats = [2, 11]"},
		"cannot send a map":              {"", brutal, `maps = "."`},
		`only protocol = "command"`:      {"{bot0} {bot1}"},
		"neither {bot1} nor {bots}":      {"{bot0}", command},
		"{bot2}, and the seats are 0 to": {"{bot1} {bot2}", command},
		"it has {sead}":                  {"{sead} {bots}", command},
		"must stand alone":               {"--bots={bots}", command},
	} {
		if _, err := gamedir.Find(shellGame(t, "", c[0], c[1:]...)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, which lacks %q", c, err, want)
		}
	}
}
