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
	// legal holds the position's moves, and repeats how often it has stood.
	legal   []chess.Move
	repeats int
	seen    map[key]int
	// pieces is by square.
	pieces [64]chess.Piece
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
	for i := range b.legal {
		if m := &b.legal[i]; strings.HasPrefix(uci, m.S1().String()) && m.String() == uci {
			san = chess.AlgebraicNotation{}.Encode(b.position, m)
			b.Moves = append(b.Moves, uci)
			b.reach(b.position.Update(m))
			return san, true
		}
	}
	return "", false
}

// A key is equal for positions that count as repeats.
type key struct {
	pieces    [64]chess.Piece
	turn      chess.Color
	castling  chess.CastleRights
	enPassant chess.Square
}

// reach makes a position the present one. Listing its moves takes most of the
// referee's time, so that is done once.
func (b *Board) reach(position *chess.Position) {
	b.position, b.legal = position, position.ValidMoves()
	for square := range b.pieces {
		b.pieces[square] = position.Board().Piece(chess.Square(square))
	}
	k := key{b.pieces, position.Turn(), position.CastleRights(), chess.NoSquare}
	// A double step sets a position apart only if the pawn can be taken en
	// passant, which the library overlooks.
	if slices.ContainsFunc(b.legal, func(m chess.Move) bool { return m.HasTag(chess.EnPassant) }) {
		k.enPassant = position.EnPassantSquare()
	}
	b.seen[k]++
	b.repeats = b.seen[k]
}

// Checkmate is the one Ending that is not a draw: the Mover has lost.
const Checkmate = "checkmate"

// Ending says why the game is over, or is "" if it goes on.
func (b *Board) Ending() string {
	switch method := b.method(); {
	case method == chess.Checkmate:
		return Checkmate
	case method == chess.Stalemate:
		return "stalemate"
	case method == chess.InsufficientMaterial:
		return "insufficient material"
	case b.position.HalfMoveClock() >= 100:
		return "the fifty-move rule"
	case b.repeats >= 3:
		return "threefold repetition"
	}
	return ""
}

// method asks the library how the game has ended, unless it plainly has not.
func (b *Board) method() chess.Method {
	canMate := func(p chess.Piece) bool {
		return p.Type() == chess.Pawn || p.Type() == chess.Rook || p.Type() == chess.Queen
	}
	if len(b.legal) > 0 && slices.ContainsFunc(b.pieces[:], canMate) {
		return chess.NoMethod
	}
	here, _ := chess.FEN(b.position.String()) // The library reads what it wrote.
	return chess.NewGame(here).Method()
}

// Rows draws the board from White's side, with "." for an empty square.
func (b *Board) Rows() []string {
	rows := make([]string, 8)
	for rank := range rows {
		row := make([]byte, 0, 24)
		for _, piece := range b.pieces[8*rank : 8*rank+8] {
			if piece == chess.NoPiece {
				row = append(row, '.')
			} else {
				row = append(row, piece.String()...)
			}
		}
		rows[7-rank] = string(row)
	}
	return rows
}
