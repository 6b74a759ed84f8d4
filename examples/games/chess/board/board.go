//go:build ignore

// Package board is a game of chess as engines play it: from an opening position,
// in UCI's notation, and with every draw claimed as soon as it can be.
package board

import (
	"slices"
	"strings"

	"github.com/corentings/chess/v2"
)

// A Board is a game in progress. White is seat 0.
type Board struct {
	// Opening is the FEN that it began from, and Moves are those since.
	Opening string
	Moves   []string

	position *chess.Position
	seen     map[string]int
}

// Mover returns the seat whose turn it is.
func (b *Board) Mover() int {
	if b.position.Turn() == chess.White {
		return 0
	}
	return 1
}

// Position returns the present position.
func (b *Board) Position() *chess.Position { return b.position }

// Play makes a move such as "e7e8q", if it is legal, and returns it as PGN writes it.
func (b *Board) Play(uci string) (san string, legal bool) {
	// The library's own decoder accepts moves that are not legal.
	for _, m := range b.position.ValidMoves() {
		if m.String() == uci {
			san = chess.AlgebraicNotation{}.Encode(b.position, &m)
			b.position, b.Moves = b.position.Update(&m), append(b.Moves, uci)
			b.seen[b.key()]++
			return san, true
		}
	}
	return "", false
}

// key is equal for positions that count as repeats. A double step sets a position
// apart only if the pawn can be taken en passant, which the library overlooks.
func (b *Board) key() string {
	fields := strings.Fields(b.position.String())[:4]
	if !slices.ContainsFunc(b.position.ValidMoves(), func(m chess.Move) bool { return m.HasTag(chess.EnPassant) }) {
		fields[3] = "-"
	}
	return strings.Join(fields, " ")
}

// Checkmate is the one Ending that is not a draw: the Mover has lost.
const Checkmate = "checkmate"

// Ending says why the game is over, or is "" if it goes on.
func (b *Board) Ending() string {
	here, _ := chess.FEN(b.position.String()) // The library reads what it wrote.
	switch method := chess.NewGame(here).Method(); {
	case method == chess.Checkmate:
		return Checkmate
	case method == chess.Stalemate:
		return "stalemate"
	case method == chess.InsufficientMaterial:
		return "insufficient material"
	case b.position.HalfMoveClock() >= 100:
		return "the fifty-move rule"
	case b.seen[b.key()] >= 3:
		return "threefold repetition"
	}
	return ""
}

// Rows draws the board from White's side, with "." for an empty square.
func (b *Board) Rows() []string {
	rows := make([]string, 8)
	for square := chess.A1; square <= chess.H8; square++ {
		glyph := "."
		if piece := b.position.Board().Piece(square); piece != chess.NoPiece {
			glyph = piece.String()
		}
		rows[7-square.Rank()] += glyph
	}
	return rows
}
