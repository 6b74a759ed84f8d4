// Uci is a chess engine that answers at once, for timing fastchess. Both sides
// push pawns, for a game of twenty moves in all.
package main

import (
	"bufio"
	"os"
	"strings"
)

func main() {
	moves := strings.Fields("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 e2e3 e7e6 f2f3 f7f6 g2g3 g7g6 h2h3 h7h6 a3a4 a6a5 h3h4 h6h5")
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
			played = len(strings.Fields(list))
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
