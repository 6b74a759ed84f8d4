package director

import (
	"slices"
	"testing"

	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/gamedir"
)

// Stored ladders are rated against these, so a new bundled bot must not join them.
func TestPunterBaselinesStayAsReleased(t *testing.T) {
	rules, err := gamedir.Find("punter")
	if err != nil {
		t.Fatal(err)
	}
	bots, err := baselines(t.Context(), &judge.Settings{Game: "punter", Referee: rules}, 2)
	var names []string
	for _, b := range bots {
		names = append(names, b.Args[0])
	}
	if err != nil || !slices.Equal(names, []string{"random", "greedy", "bananas", "search"}) {
		t.Errorf("the baselines are %v, and the error %v", names, err)
	}
}
