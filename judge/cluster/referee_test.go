package cluster

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/gamedir"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/judge/replay"
)

// cardsContest sets a bot that makes one call against the game's baseline.
func cardsContest(t *testing.T, call string) *contest.Folder {
	game := must(gamedir.Find("../../testdata/cards"))
	path := filepath.Join(t.TempDir(), "caller")
	must(0, os.WriteFile(path, bytes.ReplaceAll(must(os.ReadFile("../../testdata/cards/caller.sh")), []byte("CALL"), []byte(call)), 0o755))
	return newContest(t, judge.Options{Referee: game}, 2, must(bot.FromPath(path)), must(gamedir.Resolver(game, "").Find("high")))
}

func TestAStepThatTheRefereeDidNotMakeIsRejected(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), cardsContest(t, "1")
	wait := s.play(f)
	cheat := s.puppet("cheat")
	j, msg := cheat.take()
	// The last step and the result agree with each other, so only the referee can tell.
	cheat.answer(j, msg, outcome{}, bytes.ReplaceAll(cheat.replay(j, nil), []byte(`"scores":[`), []byte(`"scores":[5`)))
	s.says("game 0 failed on worker cheat: its replay is rejected")
	s.work("sound")
	s.finish(wait)
	if r := must(replay.ReadFile(f.ReplayPath(0))); r.Header.Worker != "sound" || must(f.Standings()).Rows[0].Name != "caller" {
		t.Errorf("game 0 is %s's, and the standings are %+v", r.Header.Worker, must(f.Standings()).Rows)
	}
	wantNoBlame(t, f)
}

func TestARefereeThatFailsOnAWorkerStopsTheRun(t *testing.T) {
	t.Parallel()
	s, f := newStage(t, Options{}), cardsContest(t, "13")
	s.work("sound")
	err := s.play(f)()
	var failure *referee.Failure
	if !errors.As(err, &failure) || failure.Step != 1 || !strings.Contains(failure.Log, "unlucky") || !strings.Contains(err.Error(), "on worker sound") {
		t.Errorf("the run ends with %v", err)
	}
	if games := must(f.Standings()).Games; games != 0 {
		t.Errorf("%d games count", games)
	}
}

func TestAWorkerOfTheFirstFormatIsRefused(t *testing.T) {
	released := thisBuild()
	released.Format = 1
	if err := thisBuild().admits(released); err == nil || !strings.Contains(err.Error(), "have format 1") {
		t.Errorf("got %v", err)
	}
}
