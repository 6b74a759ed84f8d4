package arena

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestAnUploadThatIsTurnedAwayUsesNoQuota(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	for range 15 {
		if a := s.upload(red, "bot", ""); a.status != http.StatusBadRequest {
			t.Fatalf("an empty upload got %d %s", a.status, a.body)
		}
	}
	for range 10 {
		decode[Submission](s, s.upload(red, "bot.zip", "junk"))
	}
}

func TestARefusalCoversEveryCopy(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red, blue := s.add("red", ""), s.add("blue", "")
	honest, first, second, blues := s.enter(red, "honest"), s.enter(red, "x"), s.enter(red, "x"), s.enter(blue, "x")
	decode[Submission](s, s.api("POST", fmt.Sprint("/submissions/", second.ID, "/refuse?reason=copied"), s.organiser, ""))
	again := s.submit(red, "renamed.sh", player(t, "x"))
	wantRefused := func() {
		t.Helper()
		for _, sub := range []Submission{first, second, again, blues} {
			if sub = s.checked(s.organiser, sub.ID); sub.Status != "refused" || strings.Contains(sub.Reason, "copied") != (sub.Entrant == "red") {
				t.Errorf("a copy is %+v", sub)
			}
		}
		if !s.checked(red, honest.ID).Playing {
			t.Error("the last one that was not refused does not play")
		}
	}
	wantRefused()
	// No new check overturns it.
	s.stop()
	s.config.Plan, s.config.Change = smallPlan(t, "3"), true
	s.start()
	wantRefused()
}
