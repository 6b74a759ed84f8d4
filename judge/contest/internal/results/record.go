// Package results keeps a contest's index: a file with a short record of each
// finished game, to which records are only ever appended. Each has a checksum, so
// a reader steps over whatever a kill, a full disk or a power cut has damaged.
// docs/formats.md gives the layout.
package results

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/gavel-judge/gavel/judge/replay"
)

const (
	// heading starts the file, and is followed by the version and a newline.
	heading = "gavel results "
	version = 1

	// A frame is frameStart, the body's length and checksum in four bytes each, and the body.
	frameStart  = 0xE7
	frameHeader = 9
	maxBody     = 1 << 20
)

// The first byte of a body.
const (
	gameRecord    = 'G'
	removalRecord = 'R'
	markRecord    = 'M'
)

// An Entry is what the index has of a game.
type Entry struct {
	Index int
	// Entrants is by seat.
	Entrants []int
	// Result lacks its Players.
	Result *replay.Result
	// Turns is the caller's summary of the rest of the replay, or empty.
	Turns []byte
}

// frame fills in the header of a record whose body starts at frameHeader.
func frame(record []byte) []byte {
	record[0] = frameStart
	binary.LittleEndian.PutUint32(record[1:], uint32(len(record)-frameHeader))
	binary.LittleEndian.PutUint32(record[5:], crc32.ChecksumIEEE(record[frameHeader:]))
	return record
}

func newRecord(kind byte) Encoder { return append(make([]byte, frameHeader, 128), kind) }

func (e *Entry) encode(seconds int64) []byte {
	out, r := newRecord(gameRecord), e.Result
	out.Int(int64(e.Index))
	out.Int(seconds)
	out.Int(int64(len(e.Entrants)))
	for seat, entrant := range e.Entrants {
		out.Int(int64(entrant))
		out.Int(r.Scores[seat])
		out.Int(int64(r.Ranks[seat]))
		out.Int(int64(r.Faults[seat]))
	}
	out.Text(r.Reason)
	out.Int(int64(len(r.Stats)))
	for _, name := range slices.Sorted(maps.Keys(r.Stats)) {
		out.Text(name)
		out.Float(r.Stats[name])
	}
	return frame(append(out, e.Turns...))
}

// decodeEntry returns a zero Entry if body is not a game's.
func decodeEntry(body []byte) Entry {
	in := Decoder{Rest: body[1:]}
	// One allocation serves a game of two seats, as a million may be read.
	held := new(struct {
		result  replay.Result
		index   int
		numbers [6]int
		scores  [2]int64
	})
	held.index, _ = int(in.Int()), in.Int()
	seats, numbers, r := in.Count(), held.numbers[:], &held.result
	if r.Scores = held.scores[:]; seats != len(r.Scores) {
		numbers, r.Scores = make([]int, 3*seats), make([]int64, seats)
	}
	e := Entry{Index: held.index, Entrants: numbers[:seats:seats], Result: r}
	r.Index, r.Ranks, r.Faults = &held.index, numbers[seats:2*seats:2*seats], numbers[2*seats:]
	for seat := range seats {
		e.Entrants[seat], r.Scores[seat], r.Ranks[seat], r.Faults[seat] = int(in.Int()), in.Int(), int(in.Int()), int(in.Int())
	}
	r.Reason = in.Text()
	if stats := in.Count(); stats > 0 {
		r.Stats = map[string]float64{}
		for range stats {
			name := in.Text()
			r.Stats[name] = in.Float()
		}
	}
	if in.Failed || seats == 0 {
		return Entry{}
	}
	e.Turns = slices.Clone(in.Rest)
	return e
}

// An Encoder appends values as the index holds them.
type Encoder []byte

// Int appends a signed varint.
func (e *Encoder) Int(n int64) { *e = binary.AppendVarint(*e, n) }

// Float appends the number's bits as an Int.
func (e *Encoder) Float(x float64) { e.Int(int64(math.Float64bits(x))) }

// Text appends a length, and the bytes.
func (e *Encoder) Text(s string) {
	e.Int(int64(len(s)))
	*e = append(*e, s...)
}

// A Decoder reads what an Encoder wrote. Once it has Failed, it gives zeros.
type Decoder struct {
	Rest   []byte
	Failed bool
}

// Int reads a number.
func (d *Decoder) Int() int64 {
	n, size := binary.Varint(d.Rest)
	if size <= 0 {
		*d = Decoder{Failed: true}
		return 0
	}
	d.Rest = d.Rest[size:]
	return n
}

// Count reads the length of a list whose items take a byte or more.
func (d *Decoder) Count() int {
	n := d.Int()
	if n < 0 || n > int64(len(d.Rest)) {
		*d = Decoder{Failed: true}
		return 0
	}
	return int(n)
}

// Float reads a real number.
func (d *Decoder) Float() float64 { return math.Float64frombits(uint64(d.Int())) }

// Text reads a string.
func (d *Decoder) Text() string {
	size := d.Count()
	s := string(d.Rest[:size])
	d.Rest = d.Rest[size:]
	return s
}
