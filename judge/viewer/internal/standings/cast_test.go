package standings

import (
	"slices"
	"testing"

	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/contest"
)

func TestLabelsKeepWhatTellsNamesApart(t *testing.T) {
	got := labelsOf([]string{"entrant-01", "entrant-02", "alone", "команда-а", "команда-б", "gain", "gain-2"})
	want := []Label{{"entrant-", "01"}, {"entrant-", "02"}, {"", "alone"}, {"команда-", "а"}, {"команда-", "б"}, {"", "gain"}, {"gain", "-2"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNamesAreDisguisedWhereTheyAreWords(t *testing.T) {
	names := []string{"ann", "ann-2", "c++"}
	c := NewCast(&contest.Spec{Entrants: []bot.Bot{{Name: names[0]}, {Name: names[1]}, {Name: names[2]}}}, []string{"Z", "Y", "X"})
	if got := c.Disguiser(names)(`id ANN, ann-2 and (c++) are planning\nann`); got != `id Z, Y and (X) are planning\nZ` {
		t.Errorf("got %s", got)
	}
	if !slices.Equal(c.Pages, []int{2, 1, 0}) {
		t.Errorf("the pages are %v", c.Pages)
	}
}
