package link

import (
	"fmt"
	"strings"
	"testing"
)

func TestAHistoryPastItsMemoryIsToldWhole(t *testing.T) {
	var h History
	defer h.Close()
	const moves = 4000
	move := func(n int) string { return fmt.Sprintf(`{"n":%d,"pad":%q}`, n, strings.Repeat("x", 1000)) }
	for n := range moves {
		if err := h.Add(Played{Seat: n % 2, Move: []byte(move(n)), To: []uint64{Everyone, 1 << 0, 1 << 63}[n%3]}); err != nil {
			t.Fatal(err)
		}
	}
	if len(h.chunks) < 3 || len(h.recent) > moves/3 || h.Len() != moves {
		t.Fatalf("of %d moves, %d are in memory and the rest in %d chunks", h.Len(), len(h.recent), len(h.chunks))
	}
	for _, told := range []int{0, 1, h.chunks[1].first - 1, h.chunks[1].first, h.filed - 1, h.filed, moves} {
		var want []string
		for n := told; n < moves; n++ {
			if n%3 != 1 {
				want = append(want, fmt.Sprintf(`{"seat":%d,"move":%s}`, n%2, move(n)))
			}
		}
		if got, err := h.appendMoves(nil, 63, told); err != nil || string(got) != `,"moves":[`+strings.Join(want, ",")+"]" {
			t.Errorf("after %d moves, the rest are not told as they were played: %v", told, err)
		}
	}
}
