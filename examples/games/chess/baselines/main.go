//go:build ignore

// Two weak UCI engines, so that the game can be tried with no other installed.
// The argument names one: random or greedy.
package main

import (
	"bufio"
	"fmt"
	"hash/fnv"
	"log"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/corentings/chess/v2"

	"gavelchess/board"
)

var values = map[chess.PieceType]float64{chess.Pawn: 1, chess.Knight: 3, chess.Bishop: 3, chess.Rook: 5, chess.Queen: 9}

// gain is what a move takes or promotes to.
func gain(position *chess.Position, m *chess.Move) float64 {
	return values[position.Board().Piece(m.S2()).Type()] + values[m.Promo()]
}

// worth is a move's gain less that of the best reply.
func worth(position *chess.Position, m *chess.Move) float64 {
	after := position.Update(m)
	switch after.Status() {
	case chess.Checkmate:
		return 100
	case chess.Stalemate:
		return -5
	}
	loss, replies := 0.0, after.ValidMoves()
	for i := range replies {
		loss = max(loss, gain(after, &replies[i]))
	}
	// Leaving the opponent few moves is how it stumbles on a mate.
	return gain(position, m) - loss - float64(len(replies))/10
}

// choose draws its chance from the game so far, since a text bot gets no seed.
func choose(command string, greedy bool) string {
	opening, moves, _ := strings.Cut(strings.TrimPrefix(command, "position fen "), " moves ")
	b, err := board.New(opening)
	if err != nil {
		log.Fatal(err)
	}
	for move := range strings.FieldsSeq(moves) {
		b.Play(move)
	}
	hash := fnv.New64()
	hash.Write([]byte(command))
	chance := rand.New(rand.NewPCG(hash.Sum64(), 0))
	choice, best := "", -1000.0
	for _, m := range b.Position().ValidMoves() {
		score := chance.Float64() / 4
		if greedy {
			score += worth(b.Position(), &m)
		}
		if score > best {
			choice, best = m.String(), score
		}
	}
	return choice
}

func main() {
	name, position := os.Args[len(os.Args)-1], ""
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch word, _, _ := strings.Cut(lines.Text(), " "); word {
		case "uci":
			fmt.Printf("id name %s\nuciok\n", name)
		case "isready":
			fmt.Println("readyok")
		case "position":
			position = lines.Text()
		case "go":
			fmt.Println("bestmove", choose(position, name == "greedy"))
		}
	}
}
