// Uci is a chess engine that answers at once. Against itself it always plays the
// same game, whose moves were drawn by lot, and which Black wins by mate in 52.
package main

import (
	"bufio"
	"os"
	"strings"
)

const game = `
d2d4 d7d6 a2a4 b8d7 g1f3 b7b5 c1h6 e7e5 f3e5 d8h4 e5g4 f7f6 d1d2 g7g6 a1a3 h4h6 d2d1 e8f7 a3b3 b5b4
d1d3 h6g7 d4d5 d7b6 d3g6 f7e7 e2e3 b6c4 a4a5 c7c5 f1c4 c8b7 b1c3 a8d8 c4f1 d8e8 g6d3 g7g6 c3e2 b7c8
e3e4 a7a6 e2d4 c5d4 g4f6 c8e6 f6g4 e6d5 d3h3 g8f6 f1e2 d5e6 e1d2 e6d5 g4e3 d5b7 e2b5 g6g5 d2e1 a6b5
e3d1 d4d3 h3g3 g5g6 b3c3 f6g4 h2h4 g4f6 f2f3 g6g3 e1d2 h7h5 c3a3 f8h6 d1e3 g3h2 d2d3 d6d5 a3c3 h2h3
e3d1 d5e4 d3e2 b4c3 e2f1 e7f8 b2c3 h6f4 d1b2 b7c8 f1f2 f4h6 h1b1 h3h2 f3e4 h6e3 f2e3 c8a6 e3d2 f8g8
e4e5 h2e5 d2d3 e5e3`

func main() {
	moves := strings.Fields(game)
	played := 0
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		answer := ""
		switch command, rest, _ := strings.Cut(lines.Text(), " "); command {
		case "uci":
			answer = "id name instant\nuciok\n"
		case "isready":
			answer = "readyok\n"
		case "position":
			_, list, _ := strings.Cut(rest, "moves")
			played = strings.Count(list, " ")
		case "go":
			move := moves[played%len(moves)]
			answer = "info depth 1 score cp 0 pv " + move + "\nbestmove " + move + "\n"
		case "quit":
			return
		}
		if answer != "" {
			_, _ = os.Stdout.WriteString(answer)
		}
	}
}
