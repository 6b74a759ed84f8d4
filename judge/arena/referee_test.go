package arena

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/replay"
)

const cards = "../../testdata/cards"

// playCards gives the site a copy of the game, after replacing some text in one of its files.
func (s *site) playCards(file, old, replacement string) (dir string) {
	dir = filepath.Join(s.t.TempDir(), "cards")
	check(s.t, os.CopyFS(dir, os.DirFS(cards)))
	if file != "" {
		data, err := os.ReadFile(filepath.Join(dir, file))
		check(s.t, err)
		check(s.t, os.WriteFile(filepath.Join(dir, file), []byte(strings.Replace(string(data), old, replacement, 1)), 0o755))
	}
	game, err := gamedir.Find(dir)
	check(s.t, err)
	s.config.Plan = planOf(s.t, judge.Options{Referee: game, Rules: map[string]string{"probe": filepath.Join(s.config.Dir, "arena.db")}})
	return dir
}

func caller(t testing.TB, call string) string {
	script, err := os.ReadFile(filepath.Join(cards, "caller.sh"))
	check(t, err)
	return strings.ReplaceAll(string(script), "CALL", call)
}

func (s *site) enterCaller(name, section, call string) (token string) {
	s.t.Helper()
	token = s.add(name, section)
	if sub := s.submit(token, "bot.sh", caller(s.t, call)); !sub.Playing {
		s.t.Fatalf("a good bot does not play: %+v", sub)
	}
	return token
}

func TestAnArenaPlaysItsOwnConfinedCopyOfAGame(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	original := s.playCards("", "", "")
	s.start().stop()
	check(t, os.RemoveAll(original))
	s.config.Plan, s.config.Keep = Plan{}, true
	s.start()
	s.enterCaller("red", "", "1")
	// The lower call has the lower score, and wins.
	game := s.ladderGame("red")
	if at := slices.Index(game.Players, "red"); game.Players[1-at] != "high (bundled)" || game.Ranks[at] != 1 || game.Scores[at] != 1 {
		t.Errorf("the game is %+v", game)
	}
	testenv.Eventually(t, "red to lead the ladder", func() bool {
		return slices.Equal(names(get[api.Standings](s, "/standings", "")), []string{"red", "high (bundled)"})
	})
	if table := s.finish("main"); !slices.Equal(names(table), []string{"red", "high (bundled)"}) || table.Rows[0].Wins != 2 {
		t.Errorf("the finale is %+v", table.Rows)
	}
	for _, id := range []string{game.ID, "finale-1-0"} {
		r, err := replay.Read(strings.NewReader(s.api("GET", "/games/"+id+"/replay", s.organiser, "").body))
		if check(t, err); r.Result.Stats["probe_seen"] != 0 || len(r.Result.Stats) != 1 {
			t.Errorf("the referee of %s could see the database: %v", id, r.Result.Stats)
		}
	}
}

func TestWhileEntriesAreOpenASeatIsShownOnlyWhatItWasTold(t *testing.T) {
	t.Parallel()
	// A referee that addresses a move has secrets, whatever its game.toml says.
	for _, hidden := range []string{"true", "false"} {
		s := newSite(t)
		s.playCards("game.toml", "true", hidden)
		s.start()
		red, blue := s.enterCaller("red", "mon", "1"), s.add("blue", "tue")
		ladder := s.ladderGame("red")
		s.finish("mon")
		for _, game := range []api.GameSummary{ladder, get[api.Games](s, "/games?section=mon", "").Games[0]} {
			whole, err := replay.Read(strings.NewReader(s.api("GET", "/games/"+game.ID+"/replay", s.organiser, "").body))
			check(t, err)
			seat := slices.Index(game.Players, "red")
			of := func(seat int, why string) []string {
				return []string{fmt.Sprint("hand-", seat), fmt.Sprint("card-", seat), fmt.Sprint("whisper-", seat), why}
			}
			own, others := of(seat, "reason-1"), append(of(1-seat, "reason-9"), "whole-deal", fmt.Sprint(whole.Header.Seed))
			for token, shown := range map[string][]string{"": nil, blue: nil, red: own, s.organiser: slices.Concat(own, others)} {
				var cookie []string
				if token != "" {
					cookie = []string{"Cookie", s.signIn(token).cookie}
				}
				page := s.send("GET", "/games/"+game.ID, nil, cookie...)
				files := []answer{s.api("GET", "/games/"+game.ID+"/replay", token, ""), s.send("GET", "/games/"+game.ID+"/replay", nil, cookie...)}
				if page.status != 200 || !strings.Contains(files[0].body, "aloud") {
					t.Fatalf("%s: the page is %d %.300s, and the file %s", game.ID, page.status, page.body, files[0].body)
				}
				for _, secret := range slices.Concat(own, others) {
					may := slices.Contains(shown, secret)
					if strings.Contains(files[0].body, secret) != may || strings.Contains(files[1].body, secret) != may || strings.Contains(page.body, secret) && !may {
						t.Errorf("%s, for one who may see %v: wrong about %s", game.ID, shown, secret)
					}
				}
			}
		}
		if a := s.send("GET", "/finales/1/games/0.html", nil); a.header.Get("Location") != "/games/finale-1-0" {
			t.Errorf("the finale's own site answers %d", a.status)
		}
		check(t, s.roster.Freeze("tue"))
		if body := s.api("GET", "/games/"+ladder.ID+"/replay", "", "").body; !strings.Contains(body, "whole-deal") {
			t.Errorf("once all entries are closed, the public gets %s", body)
		}
	}
}

func TestARefereeThatFailsRefusesNobodyAndCanBeMended(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.playCards("", "", "")
	s.start()
	red := s.add("red", "")
	id := decode[Submission](s, s.upload(red, "bot.sh", caller(t, "13"))).ID
	path := fmt.Sprint("/submissions/", id)
	testenv.Eventually(t, "the referee to fail", func() bool { return get[Submission](s, path, red).Reason != "" })
	if sub := get[Submission](s, path, red); sub.Status != "waiting" || strings.Contains(sub.Reason+sub.Log, "unlucky") {
		t.Errorf("the entrant sees %+v", sub)
	}
	if sub := get[Submission](s, path, s.organiser); !strings.Contains(sub.Reason, "failed at step 1") || !strings.Contains(sub.Reason, "unlucky") {
		t.Errorf("the organiser sees %+v", sub)
	}
	s.stop()
	s.playCards("referee.sh", ":13", ":666")
	wantError(t, s.tryStart(), "--game: was cards ")
	s.config.Change = true
	if sub := s.start().checked(red, id); !sub.Playing {
		t.Errorf("under the mended referee it is %+v", sub)
	}
}

func TestAnAlteredCopyOfTheGameIsNotPlayed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.playCards("", "", "")
	s.start().stop()
	kept := filepath.Join(s.config.Dir, "games", s.config.Plan.Contest.Settings.Info.SHA256)
	check(t, os.WriteFile(filepath.Join(kept, "extra"), nil, 0o644))
	s.config.Keep = true
	wantError(t, s.tryStart(), "has been altered")
	s.config.Keep = false
	s.start().enterCaller("red", "", "1")
}

func TestAGameWithoutBaselinesWaitsForEnoughEntries(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.playCards("game.toml", `high = "caller.sh 9"`, "")
	s.start()
	s.enterCaller("alone", "mon", "1")
	s.enterCaller("red", "tue", "2")
	s.enterCaller("blue", "tue", "3")
	testenv.Eventually(t, "a ladder game", func() bool { return len(get[api.Games](s, "/games?section=tue", "").Games) > 0 })
	if lone, pair := s.finish("mon"), s.finish("tue"); lone.Games != 0 || !slices.Equal(names(pair), []string{"red", "blue"}) {
		t.Errorf("the finales are %+v and %+v", lone, pair)
	}
}

func TestAGameWithOneSeatHasAFinale(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t), t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "game.toml"), []byte("name = \"solo\"\nreferee = \"rules\"\nseats = [1, 1]\n"), 0o644))
	check(t, os.WriteFile(filepath.Join(dir, "rules"), []byte(`#!/bin/sh
read -r line
echo '{"ask":[{"seat":0,"state":0}]}'
read -r line
echo "$line" | sed 's/.*"call":\([0-9]*\).*/{"over":true,"scores":[\1]}/'
`), 0o755))
	game, err := gamedir.Find(dir)
	check(t, err)
	s.config.Plan = planOf(t, judge.Options{Referee: game})
	s.start()
	s.enterCaller("blue", "", "1")
	s.enterCaller("red", "", "2")
	if ladder, finale := get[api.Standings](s, "/standings", ""), s.finish("main"); ladder.Games != 0 || !slices.Equal(names(finale), []string{"red", "blue"}) {
		t.Errorf("the ladder is %+v, and the finale %+v", ladder, finale)
	}
}
