package results

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

const (
	// Recent is how many of the latest games' records IsRecent is true of.
	Recent = 1000
	// window is how much of the file is held while entries are looked up. Games
	// finish nearly in their order, so the next one is seldom outside it.
	window = 64 << 10
)

// An Index is the file as it was when it was opened. It holds only where each
// game's record is, and serves one goroutine.
type Index struct {
	// Mark is the latest. Its Sealed is zero unless it is the last record.
	Mark Mark

	file *os.File
	// offsets is by game, and 0 for one without a record.
	offsets []int64
	// latest is a ring of the offsets of the last games, of count in all.
	latest [Recent]int64
	count  int
	// moments has the first record of each second in which games finished.
	moments []moment

	held   []byte
	heldAt int64
}

type moment struct{ seconds, offset int64 }

// A Mark is what a run notes beside the games.
type Mark struct {
	// Boot tells one start of the machine from another.
	Boot string
	// Sealed is the time of change that the replays' folder had while it held
	// just the replays that the index lists, in Unix nanoseconds.
	Sealed int64
}

// Open reads the index at path, leaving out the games from limit on. If there is
// no such file, the index is empty.
func Open(path string, limit int) (*Index, error) {
	x := &Index{}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return x, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, badinput.Errorf("%s is not an ordinary file: move it away", path)
	}
	if x.file, err = os.Open(path); err == nil {
		err = x.scan(bufio.NewReaderSize(x.file, frameHeader+maxBody), limit)
	}
	if err != nil {
		x.Close()
		return nil, fmt.Errorf("cannot read %s: %w", path, text.Cause(err))
	}
	return x, nil
}

// Close lets go of the file.
func (x *Index) Close() {
	if x.file != nil {
		x.file.Close()
	}
}

func (x *Index) scan(in *bufio.Reader, limit int) error {
	first, _ := in.Peek(len(heading) + 8) // A failure comes again below.
	var found int
	if _, err := fmt.Sscanf(string(first), heading+"%d\n", &found); err == nil && found > version {
		return badinput.Errorf("it has format %d, and this gavel reads up to format %d: install a newer gavel", found, version)
	}
	for offset := int64(0); ; {
		record, err := in.Peek(frameHeader)
		if size := frameSize(record); size > 0 {
			record, err = in.Peek(size)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		} else if len(record) == 0 {
			return nil
		}
		step := 1
		if body := bodyOf(record); body != nil {
			x.note(body, offset, limit)
			step = len(record)
		} else {
			x.Mark.Sealed = 0
		}
		_, _ = in.Discard(step) // It has been peeked at.
		offset += int64(step)
	}
}

// frameSize returns the size of the frame that data seems to start with, or 0.
func frameSize(data []byte) int {
	if len(data) < frameHeader || data[0] != frameStart {
		return 0
	}
	if size := binary.LittleEndian.Uint32(data[1:]); size > 0 && size <= maxBody {
		return frameHeader + int(size)
	}
	return 0
}

// bodyOf returns nil unless data starts with a whole frame.
func bodyOf(data []byte) []byte {
	size := frameSize(data)
	if size == 0 || size > len(data) || crc32.ChecksumIEEE(data[frameHeader:size]) != binary.LittleEndian.Uint32(data[5:]) {
		return nil
	}
	return data[frameHeader:size]
}

func (x *Index) note(body []byte, offset int64, limit int) {
	in := Decoder{Rest: body[1:]}
	if x.Mark.Sealed = 0; body[0] == markRecord {
		x.Mark = Mark{Boot: in.Text(), Sealed: in.Int()}
		return
	}
	index := in.Int()
	if in.Failed || index < 0 || index >= int64(limit) {
		return
	}
	if more := int(index) + 1 - len(x.offsets); more > 0 {
		x.offsets = append(x.offsets, make([]int64, more)...)
	}
	if x.offsets[index] = 0; body[0] != gameRecord {
		return
	}
	// One is added, so that a record at the very start is told from none.
	x.offsets[index], x.latest[x.count%Recent], x.count = offset+1, offset, x.count+1
	if seconds := in.Int(); len(x.moments) == 0 || seconds > x.moments[len(x.moments)-1].seconds {
		x.moments = append(x.moments, moment{seconds, offset})
	}
}

// End is above every game that has a record.
func (x *Index) End() int { return len(x.offsets) }

// Has reports whether a game has a record.
func (x *Index) Has(index int) bool { return index < len(x.offsets) && x.offsets[index] > 0 }

// IsRecent reports whether a game's record is among the last.
func (x *Index) IsRecent(index int) bool { return x.offsets[index] > x.latest[x.count%Recent] }

// Widen makes IsRecent true also of the records of the last span of time in which any were written.
func (x *Index) Widen(span time.Duration) {
	for _, m := range x.moments {
		if m.seconds >= x.moments[len(x.moments)-1].seconds-int64(span.Seconds()) {
			x.latest[x.count%Recent] = min(x.latest[x.count%Recent], m.offset)
			return
		}
	}
}

// Entry returns a game's record. Its Result is nil if there is none to be read.
func (x *Index) Entry(index int) Entry {
	if !x.Has(index) {
		return Entry{}
	}
	offset := x.offsets[index] - 1
	body := bodyOf(x.at(offset, frameSize(x.at(offset, frameHeader))))
	if body == nil {
		return Entry{}
	}
	return decodeEntry(body)
}

// at returns size bytes of the file, or fewer if they cannot be read.
func (x *Index) at(offset int64, size int) []byte {
	if offset < x.heldAt || offset+int64(size) > x.heldAt+int64(len(x.held)) {
		if cap(x.held) < window+size {
			x.held = make([]byte, 2*(window+size))
		}
		x.heldAt, x.held = max(0, offset-window/4), x.held[:window+size]
		n, _ := x.file.ReadAt(x.held, x.heldAt) // What is lacking fails its checksum.
		x.held = x.held[:n]
	}
	from := min(int(offset-x.heldAt), len(x.held))
	return x.held[from:min(from+size, len(x.held))]
}
