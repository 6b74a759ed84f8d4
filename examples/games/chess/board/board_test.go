//go:build ignore

package board

import (
	"fmt"
	"strings"
	"testing"
)

func TestGamesEndAtTheRightMove(t *testing.T) {
	for _, c := range []struct{ opening, moves, lastSAN, ending string }{
		{"", "f2f3 e7e5 g2g4 d8h4", "Qh4#", Checkmate},
		{"7k/8/6K1/8/8/8/8/5Q2 w - -", "f1f7", "Qf7", "stalemate"},
		{"7k/8/8/8/8/8/r7/KN6 w - -", "a1a2", "Kxa2", "insufficient material"},
		{"7k/8/8/8/8/8/8/KR6 w - - hmvc 98; fmvn 80;", "b1b2 h8h7", "Kh7", "the fifty-move rule"},
		{"7k/8/6K1/8/8/8/8/1R6 w - - 99 80", "b1b8", "Rb8#", Checkmate},
		// No pawn can take e4 en passant, so the position after it is the first of the three.
		{"", "e2e4 g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8 f3g1", "Ng1", "threefold repetition"},
		{"4k1n1/8/8/8/3p4/8/4P3/4K1N1 w - -", "e2e4 g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8 f3g1 g8f6", "Nf6", "threefold repetition"},
		{"4k3/P7/8/8/8/8/8/4K2R w K -", "e1g1 e8e7 a7a8q", "a8=Q", ""},
	} {
		b, err := New(c.opening)
		if err != nil {
			t.Fatal(err)
		}
		var san string
		var legal bool
		for _, move := range strings.Fields(c.moves) {
			if ending := b.Ending(); ending != "" {
				t.Fatalf("%s: %s before %s", c.moves, ending, move)
			}
			if san, legal = b.Play(move); !legal {
				t.Fatalf("%s: %s is refused", c.moves, move)
			}
		}
		if san != c.lastSAN || b.Ending() != c.ending {
			t.Errorf("%s: got %s and %q, want %s and %q", c.moves, san, b.Ending(), c.lastSAN, c.ending)
		}
	}
}

func TestIllegalMovesAreRefused(t *testing.T) {
	b, _ := New("4k3/P7/8/8/8/8/5r2/4K2R w K -")
	for _, move := range []string{"", "0000", "(none)", "a7a8", "a7a8k", "e1g1", "e1e2", "e8e7", "h1z9"} {
		if _, legal := b.Play(move); legal {
			t.Errorf("%q is accepted", move)
		}
	}
}

func TestOpenings(t *testing.T) {
	const kings = "4k3/8/8/8/8/8/8/R3K3 "
	for opening, want := range map[string]string{
		kings + "b Q - 3 17":                   kings + "b Q - 3 17",
		kings + " b\tQ -;":                     kings + "b Q - 0 1",
		kings + `b - - id "no 5"; fmvn 9;`:     kings + "b - - 0 9",
		kings + "b - - 0 0":                    kings + "b - - 0 1",
		kings + "w K -":                        "not at home",
		"1. e4 e5":                             "a line of FEN or EPD",
		"8/8/8/8/8/8/8/R3K3 w - -":             "one king",
		"P3k3/8/8/8/8/8/8/4K3 w - -":           "a pawn stands",
		"4k3/8/8/8/8/8/8/K3R3 w - -":           "is in check",
		"4k3/8/8/8/8/8/8/K3R3RRRRR/8 w - - 0 ": "fen invalid",
	} {
		b, err := New(opening)
		if err == nil && b.Opening != want || err != nil && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %+v and %v, want %q", opening, b, err, want)
		}
	}
}
