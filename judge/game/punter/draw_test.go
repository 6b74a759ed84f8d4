package punter

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/maps"
)

func TestFramesFollowEveryKindOfMove(t *testing.T) {
	m, err := maps.PunterKind.Parse([]byte(`{"sites":[{"id":10},{"id":11},{"id":12},{"id":13},{"id":14},{"id":15}],"mines":[10,15],"rivers":[
		{"source":10,"target":11},{"source":11,"target":12},{"source":12,"target":13},{"source":13,"target":14},{"source":14,"target":15},{"source":10,"target":15}]}`))
	if err != nil {
		t.Fatal(err)
	}
	s := start(t, m, "all", 2)
	artist := s.Artist(s)
	future := game.Goal{Seat: 1, From: 0, To: 2}
	s.Declare(1, []byte(`{"futures":[{"source":10,"target":12}]}`))
	if diff := cmp.Diff(game.Frame{Says: "names 1 future", Goals: []game.Goal{future}}, artist.Declared(1)); diff != "" {
		t.Error(diff)
	}
	future.Met = true
	ends := func(kind string, from, to int) string {
		return fmt.Sprintf(`{%q:{"source":%d,"target":%d}}`, kind, from, to)
	}
	for _, turn := range []struct {
		answer string
		want   game.Frame
	}{
		{ends(claim, 11, 10), game.Frame{Says: "claims river 11–10", Route: []int32{1, 0}, Marks: []game.Mark{{Layer: game.Claim, At: 0, Seat: 0}}}},
		{game.Pass, game.Frame{Says: "passes"}},
		{ends(claim, 10, 13), game.Frame{Says: "passes"}},
		{`{"splurge":{"route":[10,11,12]}}`, game.Frame{
			Says: "splurges on 2 rivers, from site 10 to 12, with 1 option, and keeps 1 future", Route: []int32{0, 1, 2},
			Marks: []game.Mark{{Layer: game.Share, At: 0, Seat: 1}, {Layer: game.Claim, At: 1, Seat: 1}}, Goals: []game.Goal{future},
		}},
		{ends(option, 11, 12), game.Frame{Says: "takes an option on river 11–12", Route: []int32{1, 2}, Marks: []game.Mark{{Layer: game.Share, At: 1, Seat: 0}}}},
		{ends(claim, 12, 13), game.Frame{Says: "claims river 12–13", Route: []int32{2, 3}, Marks: []game.Mark{{Layer: game.Claim, At: 2, Seat: 1}}}},
	} {
		seat, _ := s.Next()
		if diff := cmp.Diff(turn.want, artist.Played(seat, s.Play([]byte(turn.answer)).Move)); diff != "" {
			t.Errorf("%s: %s", turn.answer, diff)
		}
	}
}
