package link

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"

	"github.com/gavel-judge/gavel/internal/atomicfile"
)

// Everyone is the audience of a move that all seats are told.
const Everyone = ^uint64(0)

const (
	// maxRecent is how many bytes of moves a History holds in memory.
	maxRecent = 1 << 20
	// keptRecent is how many moves stay there all the same: a round of the largest table.
	keptRecent = 64
	// playedSize is what a move takes beside its own bytes, in memory.
	playedSize = 40
)

// Played is a move as it was ruled.
type Played struct {
	Seat int
	Move []byte
	// To has a bit for each seat that is told.
	To uint64
}

// A History holds every move of a game, since a restarted bot is told them all
// again. The older ones go to a temporary file, so that a long game takes no
// more memory than a short one. Its zero value is empty. It must be closed.
type History struct {
	recent      []Played
	recentBytes int

	file   *os.File
	chunks []chunk
	filed  int // how many moves are in the file
}

// A chunk is the moves that were written to the file together.
type chunk struct {
	first        int
	offset, size int64
}

// Len returns the number of moves.
func (h *History) Len() int { return h.filed + len(h.recent) }

// Add appends a move, and keeps its bytes.
func (h *History) Add(p Played) error {
	h.recent = append(h.recent, p)
	if h.recentBytes += playedSize + len(p.Move); h.recentBytes < maxRecent || len(h.recent) <= keptRecent {
		return nil
	}
	if err := h.fileOlder(); err != nil {
		return fmt.Errorf("cannot keep the game's moves in a temporary file: %w", err)
	}
	return nil
}

func (h *History) fileOlder() (err error) {
	if h.file == nil {
		if h.file, err = atomicfile.Unnamed(""); err != nil {
			return err
		}
	}
	older := h.recent[:len(h.recent)-keptRecent]
	data := make([]byte, 0, h.recentBytes)
	for _, p := range older {
		data = binary.LittleEndian.AppendUint64(append(data, byte(p.Seat)), p.To)
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(p.Move))), p.Move...)
	}
	next := chunk{first: h.filed, size: int64(len(data))}
	if n := len(h.chunks); n > 0 {
		next.offset = h.chunks[n-1].offset + h.chunks[n-1].size
	}
	if _, err := h.file.WriteAt(data, next.offset); err != nil {
		return err
	}
	h.chunks, h.filed = append(h.chunks, next), h.filed+len(older)
	h.recent, h.recentBytes = slices.Delete(h.recent, 0, len(older)), 0
	return nil
}

// Close frees the temporary file.
func (h *History) Close() {
	if h.file != nil {
		h.file.Close()
	}
}

// last returns the last n moves, or all if there are fewer. n is at most keptRecent.
func (h *History) last(n int) []Played { return h.recent[max(0, len(h.recent)-n):] }

// appendMoves appends the "moves" of a message to a seat: those for it, from
// the one at position told on.
func (h *History) appendMoves(dst []byte, seat, told int) ([]byte, error) {
	dst = append(dst, `,"moves":[`...)
	for i := 0; told < h.filed && i < len(h.chunks); i++ {
		if i+1 < len(h.chunks) && h.chunks[i+1].first <= told {
			continue
		}
		data := make([]byte, h.chunks[i].size)
		if _, err := h.file.ReadAt(data, h.chunks[i].offset); err != nil {
			return dst, fmt.Errorf("cannot read the game's moves from a temporary file: %w", err)
		}
		for n := h.chunks[i].first; len(data) > 0; n++ {
			const head = 1 + 8 + 4
			end := head + int(binary.LittleEndian.Uint32(data[9:]))
			if n >= told {
				dst = Played{int(data[0]), data[head:end], binary.LittleEndian.Uint64(data[1:])}.appendFor(dst, seat)
			}
			data = data[end:]
		}
	}
	for _, p := range h.recent[max(0, told-h.filed):] {
		dst = p.appendFor(dst, seat)
	}
	return append(dst, ']'), nil
}

// appendFor adds the move to an open list, if the seat is to be told it.
func (p Played) appendFor(list []byte, seat int) []byte {
	if p.To>>seat&1 == 0 {
		return list
	}
	if list[len(list)-1] != '[' {
		list = append(list, ',')
	}
	list = appendInt(list, `{"seat":`, p.Seat)
	return append(append(append(list, `,"move":`...), p.Move...), '}')
}
