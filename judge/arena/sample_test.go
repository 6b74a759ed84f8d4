package arena

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/replay"
)

// The sample is a data folder as version 1 left it. It must open for ever.
func TestOpensVersion1(t *testing.T) {
	t.Parallel()
	const sample = "../../testdata/arena-1"
	dir := filepath.Join(t.TempDir(), "moved")
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(sample, "data"))))
	file, err := os.ReadFile(filepath.Join(sample, "tokens.txt"))
	check(t, err)
	tokens := map[string]string{}
	for line := range strings.Lines(string(file)) {
		name, token, _ := strings.Cut(strings.TrimSpace(line), " ")
		tokens[name] = token
	}
	s := siteIn(t, dir)
	want, err := os.ReadFile(filepath.Join(sample, "entrants.csv"))
	check(t, err)
	// The last two columns are newer than the sample.
	if got := regexp.MustCompile(`(?m),[^,\n]*,[^,\n]*$`).ReplaceAllString(s.export(), ""); got != string(want) {
		t.Errorf("the export is\n%s\nand was\n%s", got, want)
	}

	s.config.Keep = true
	s.start()
	organiser := tokens["organiser"]
	arena := get[api.Arena](s, "/arena", organiser)
	if s.organiser != "" || arena.Settings.Maps[0].Name != "own" || arena.Sections[1].DeadlineText != "Sun 1 Mar 2099, 17:00 Europe/Paris (UTC+01:00)" {
		t.Errorf("the arena is %+v", arena)
	}
	if get[api.Me](s, "/me", tokens["red"]).Name != "red" || s.api("GET", "/me", tokens["revoked"], "").status != 401 {
		t.Error("red's token, and only that, should work")
	}
	submissions := get[api.Submissions](s, "/submissions", organiser).Submissions
	for _, sub := range submissions {
		if sum := sha256.Sum256([]byte(s.api("GET", fmt.Sprint("/submissions/", sub.ID, "/file"), organiser, "").body)); fmt.Sprintf("%x", sum) != sub.SHA256 {
			t.Errorf("the file of %+v has changed", sub)
		}
	}
	if len(submissions) != 5 || !s.checked(organiser, 5).Playing || !strings.Contains(s.checked(organiser, 1).Log, "no such module") {
		t.Errorf("the first was refused, and the last was waiting to pass: %+v", submissions)
	}
	for _, query := range []string{"section=mon&table=finale", "section=tue&table=ladder"} {
		games := get[api.Games](s, "/games?"+query, "").Games
		if len(games) == 0 {
			t.Errorf("%s has no games", query)
		}
		for _, game := range games {
			r, err := replay.Read(strings.NewReader(s.api("GET", "/games/"+game.ID+"/replay", "", "").body))
			check(t, err)
			check(t, r.Verify(nil))
			if !slices.Equal(game.Ranks, r.Result.Ranks) {
				t.Errorf("%s is listed with the ranks %v, and has %v", game.ID, game.Ranks, r.Result.Ranks)
			}
		}
	}
}

// Version 2 adds a game's folder, the organiser's refusals and the ladder's ranks.
func TestOpensVersion2(t *testing.T) {
	t.Parallel()
	const sample = "../../testdata/arena-2"
	dir := filepath.Join(t.TempDir(), "moved")
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(sample, "data"))))
	token, err := os.ReadFile(filepath.Join(sample, "red.txt"))
	check(t, err)
	s, red := siteIn(t, dir), strings.TrimSpace(string(token))
	s.config.Keep = true
	s.start()
	if again := s.submit(red, "bot.sh", s.api("GET", "/submissions/2/file", red, "").body); again.Reason != "the organiser refused it: copied" {
		t.Errorf("a copy of the refused upload is %+v", again)
	}
	game := s.ladderGame("red")
	if at := slices.Index(game.Players, "red"); game.Scores[at] != 1 || game.Ranks[at] != 1 || s.api("GET", "/games/"+game.ID+"/replay", red, "").status != 200 {
		t.Errorf("the ladder has %+v", game)
	}
	check(t, s.roster.Freeze(""))
	if table := s.finished("main"); table.Rows[0].Name != "red" || table.Games != 2 {
		t.Errorf("the finale is %+v", table)
	}
}

// Version 3 adds exclusions. Its sample is a database for the files of version 2's.
func TestOpensVersion3(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "moved")
	check(t, os.CopyFS(dir, os.DirFS("../../testdata/arena-2/data")))
	check(t, os.Remove(filepath.Join(dir, "arena.db")))
	check(t, os.CopyFS(dir, os.DirFS("../../testdata/arena-3")))
	s := siteIn(t, dir)
	if export := s.export(); !strings.Contains(export, ",,,,copied from a classmate\n") {
		t.Errorf("the export is\n%s", export)
	}
	check(t, s.roster.Include("red"))
	if export := s.export(); !strings.Contains(export, ",ladder,1,") {
		t.Errorf("with red put back, the export is\n%s", export)
	}
}
