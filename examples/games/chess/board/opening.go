//go:build ignore

package board

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/corentings/chess/v2"
)

// The move counters follow the four fields of the position: bare in a FEN, and
// as operations in an EPD.
var (
	halfMoves  = regexp.MustCompile(`(?:^|^hmvc |; ?hmvc )(\d+)`)
	moveNumber = regexp.MustCompile(`(?:^\d+ |^fmvn |; ?fmvn )0*([1-9]\d*)`)
)

// New starts a game from a line of FEN or EPD, or from the usual position for "".
func New(opening string) (*Board, error) {
	b := &Board{position: chess.StartingPosition(), seen: map[key]int{}}
	if opening != "" {
		if err := b.read(opening); err != nil {
			return nil, fmt.Errorf("the opening %q is not valid: %w", opening, err)
		}
	}
	b.Opening = b.position.String()
	b.reach(b.position)
	return b, nil
}

func (b *Board) read(opening string) error {
	fields := strings.Fields(opening)
	if len(fields) < 4 {
		return errors.New("a line of FEN or EPD has the pieces, the side to move, the castling rights and the en passant square")
	}
	counter := func(pattern *regexp.Regexp) string {
		if match := pattern.FindStringSubmatch(strings.Join(fields[4:], " ")); match != nil {
			return match[1]
		}
		return ""
	}
	fen := fmt.Sprintf("%s %s %s", strings.TrimSuffix(strings.Join(fields[:4], " "), ";"), cmp.Or(counter(halfMoves), "0"), cmp.Or(counter(moveNumber), "1"))
	b.position = new(chess.Position)
	if err := b.position.UnmarshalText([]byte(fen)); err != nil {
		return err
	}
	return checkPosition(b.position)
}

// checkPosition refuses what engines crash on, for which no engine should lose.
func checkPosition(position *chess.Position) error {
	pieces, count := position.Board().SquareMap(), map[chess.Piece]int{}
	for square, piece := range pieces {
		if count[piece]++; piece.Type() == chess.Pawn && (square.Rank() == chess.Rank1 || square.Rank() == chess.Rank8) {
			return errors.New("a pawn stands on the first or the last rank")
		}
	}
	if count[chess.WhiteKing] != 1 || count[chess.BlackKing] != 1 {
		return errors.New("each side needs one king")
	}
	for colour, rank := range map[chess.Color]chess.Rank{chess.White: chess.Rank1, chess.Black: chess.Rank8} {
		for side, file := range map[chess.Side]chess.File{chess.KingSide: chess.FileH, chess.QueenSide: chess.FileA} {
			atHome := pieces[chess.NewSquare(chess.FileE, rank)] == chess.NewPiece(chess.King, colour) &&
				pieces[chess.NewSquare(file, rank)] == chess.NewPiece(chess.Rook, colour)
			if position.CastleRights().CanCastle(colour, side) && !atHome {
				return errors.New("it allows castling with a king or a rook that is not at home")
			}
		}
	}
	for _, m := range position.ValidMoves() {
		if pieces[m.S2()].Type() == chess.King {
			return errors.New("the side that has just moved is in check")
		}
	}
	return nil
}
