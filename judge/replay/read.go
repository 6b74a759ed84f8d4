package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/game"
	"github.com/gavel-judge/gavel/judge/internal/stats"
	"github.com/gavel-judge/gavel/judge/referee"
	"github.com/gavel-judge/gavel/maps"
)

// The limits on a replay, once unpacked. A header holds a whole map, which
// can be longer than its file when defaults are spelled out.
const (
	maxLineBytes = 2 * maps.MaxFileBytes
	maxBytes     = 1 << 30
)

var errTooLarge = errors.New("it is larger than the limit of 1 GiB")

// A Replay is a game as read back.
type Replay struct {
	Header *Header
	// Records are the setups, turns and steps, in order.
	Records []Record
	// Result is nil if the replay is cut off.
	Result *Result

	lines []int // the line of the header, of each of Records, and of the result
}

// A LineError says what is wrong with one line of a replay.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *LineError) Unwrap() error { return e.Err }

// ReadFile reads a replay, plain or gzipped. Its error names the file.
func ReadFile(path string) (*Replay, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("replay %s: %w", path, text.Cause(err))
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && pastLimit(io.NewSectionReader(f, 0, info.Size())) {
		return nil, fmt.Errorf("replay %s: %w", path, errTooLarge)
	}
	r, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("replay %s: %w", path, err)
	}
	return r, nil
}

// pastLimit measures a file without parsing or keeping it, which is much quicker.
func pastLimit(file *io.SectionReader) bool {
	const bestRatio = 1032 // of the deflate format
	if size := file.Size(); size > maxBytes || size <= maxBytes/bestRatio {
		return size > maxBytes
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	_, err = io.CopyN(io.Discard, unzipped, maxBytes+1)
	return err == nil
}

// Read reads a replay, plain or gzipped. One that is cut off after its header
// is no error: it has no Result. Damage after the header is a *LineError.
func Read(in io.Reader) (*Replay, error) {
	plain, err := unpack(in)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(plain)
	lines.Buffer(make([]byte, 8<<10), maxLineBytes)
	r := &Replay{}
	var cut error // set by a line that ends early, which only the last may
	for number, size := 1, 0; lines.Scan(); number++ {
		if size += len(lines.Bytes()) + 1; size > maxBytes {
			return nil, errTooLarge
		}
		// A power cut can leave zeros where the end of a file was.
		line := bytes.Trim(lines.Bytes(), " \t\r\x00")
		if len(line) == 0 {
			continue
		}
		if cut != nil {
			return nil, cut
		}
		if err := r.add(line, number); err != nil {
			var syntax *strictjson.SyntaxError
			switch {
			case r.Header == nil:
				return nil, err
			case r.Result == nil && errors.As(err, &syntax) && syntax.Cut:
				cut = &LineError{number, err}
			default:
				return nil, &LineError{number, err}
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("it has a line longer than the limit of %d MiB", maxLineBytes>>20)
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, text.Cause(err)
	case r.Header == nil:
		return nil, errors.New("the file is empty")
	case err != nil && r.Result != nil:
		// Without its checksum, a packed file is cut off even after its last line.
		r.Result, r.lines = nil, r.lines[:len(r.lines)-1]
	}
	return r, nil
}

func unpack(in io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(in)
	start, _ := buffered.Peek(2) // The next read meets the same error.
	if !bytes.Equal(start, []byte{0x1f, 0x8b}) {
		return text.NewReader(buffered), nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, fmt.Errorf("its gzip header is damaged: %w", err)
	}
	return text.NewReader(unzipped), nil
}

func (r *Replay) add(line []byte, number int) error {
	record, err := ParseRecord(line)
	header, isHeader := record.(*Header)
	switch {
	case r.Header == nil && err != nil && typeOf(line) == "header":
		return fmt.Errorf("its header cannot be read: %w", err)
	case r.Header == nil && !isHeader:
		return errors.New(`it is not a replay: its first line is not a {"type":"header",…} record`)
	case err != nil:
		return err
	case r.Result != nil:
		return errors.New("there is more after the result")
	case isHeader && r.Header != nil:
		return errors.New("there is a second header")
	}
	switch record := record.(type) {
	case *Header:
		r.Header = header
		err = r.checkRuled(header.Rules)
	case *Setup:
		err = cmp.Or(r.checkRuled(record.Declared), r.addExchange(record, record.Seat, record.Fault))
	case *Turn:
		err = cmp.Or(r.checkRuled(record.Move), r.addExchange(record, record.Seat, record.Fault))
	case *Step:
		if r.Header.Referee == nil {
			return errors.New("a replay of a built-in game has no steps")
		}
		r.Records = append(r.Records, record)
	case *Result:
		if seats := len(r.Header.Players); len(record.Scores) != seats {
			return fmt.Errorf("the result has %s for %d seats", text.Count(len(record.Scores), "score"), seats)
		}
		r.Result = record
	}
	r.lines = append(r.lines, number)
	return err
}

// checkRuled checks the keys of a value that belongs to the game. In format 1
// the built-in rules wrote it, and they never repeat a key.
func (r *Replay) checkRuled(value []byte) error {
	if r.Header.Format > 1 {
		return nil
	}
	return strictjson.CheckDistinctKeys(value)
}

func (r *Replay) addExchange(record Record, seat int, fault Fault) error {
	if seat < 0 || seat >= len(r.Header.Players) {
		return fmt.Errorf("there is no seat %d in a game of %d", seat, len(r.Header.Players))
	}
	if !fault.known() {
		return fmt.Errorf("there is no fault called %q", text.Clip(string(fault), 40))
	}
	r.Records = append(r.Records, record)
	return nil
}

// ParseRecord reads one line of a replay. The record shares no memory with it.
func ParseRecord(line []byte) (Record, error) {
	object, err := strictjson.ParseDepth(line, referee.MaxDepth)
	if err != nil {
		return nil, err
	}
	switch typeOf(object) {
	case "header":
		return parseHeader(object)
	case "setup":
		setup := &Setup{Declared: declaredIn(object)}
		return setup, decode(object, setup, "seat")
	case "turn":
		return parseTurn(object)
	case "step":
		return parseStep(bytes.Clone(object))
	case "result":
		result := &Result{}
		if err := decode(object, result, "scores", "ranks", "faults"); err != nil {
			return nil, err
		}
		if len(result.Ranks) != len(result.Scores) || len(result.Faults) != len(result.Scores) {
			return nil, errors.New(`"scores", "ranks" and "faults" differ in length`)
		}
		return result, nil
	}
	return nil, errors.New(`its "type" is not header, setup, turn, step or result`)
}

// typeOf returns a record's "type", even if the line is damaged after that.
func typeOf(record strictjson.Value) string {
	kind, _ := record.Get("type").Text()
	return kind
}

func decode[T any](object strictjson.Value, into *T, required ...string) error {
	if err := strictjson.CheckKeys[T](object, "type"); err != nil {
		return err
	}
	for _, name := range required {
		if v := object.Get(name); v == nil || v.IsNull() {
			return fmt.Errorf("the record has no %q", name)
		}
	}
	if err := json.Unmarshal(object, into); err != nil {
		return fmt.Errorf("a field has the wrong type: %w", err)
	}
	return nil
}

func parseHeader(object strictjson.Value) (Record, error) {
	if format, ok := object.Get("format").Int(); !ok || format < 1 {
		return nil, errors.New(`it has no valid "format"`)
	} else if format > RefereedFormat {
		return nil, fmt.Errorf("it has format %d, and this gavel reads up to format %d: install a newer gavel", format, RefereedFormat)
	}
	header := &Header{}
	if err := decode(object, header, "game", "rules", "players"); err != nil {
		return nil, err
	}
	switch header.Map = bytes.Clone(object.Get("map")); {
	case header.Map == nil:
		return nil, errors.New(`the record has no "map"`)
	case (header.Format == RefereedFormat) != (header.Referee != nil):
		return nil, fmt.Errorf(`a replay of format %d must have a "referee", and one of any other format must not`, RefereedFormat)
	case header.Referee != nil:
		return header, cmp.Or(header.Referee.Check(), header.Referee.CheckSeats(len(header.Players)))
	}
	if n := len(header.Players); n < 2 || n > game.MaxSeats {
		return nil, fmt.Errorf("it has %s, and a game has from 2 to %d", text.Count(n, "player"), game.MaxSeats)
	}
	return header, nil
}

func parseTurn(object strictjson.Value) (Record, error) {
	if !object.Get("move").IsObject() {
		return nil, errors.New(`the turn has no "move"`)
	}
	turn := &Turn{}
	err := decode(object, turn, "turn", "seat")
	if err == nil && turn.Stats != nil {
		// The JSON decoder would not enforce the limits on stats, and would read null as 0.
		if turn.Stats, err = stats.Read(object.Get("stats")); err != nil {
			err = fmt.Errorf(`its "stats" is not valid: %w`, err)
		}
	}
	return turn, err
}

func parseStep(object strictjson.Value) (Record, error) {
	var own struct {
		Number int `json:"step"`
	}
	if err := decode(object, &own, "step"); err != nil {
		return nil, err
	}
	step, err := referee.ParseRecorded(object)
	return &Step{own.Number, *step}, err
}

// declaredIn gathers the members of a setup record that belong to the game.
func declaredIn(object strictjson.Value) []byte {
	var declared []byte
	for key, value := range object.Members() {
		switch string(key) {
		case "type", "seat", "retry", "ms", "stalled_ms", "fault", "detail", "raw", "note", "log":
		default:
			quoted, _ := json.Marshal(string(key)) // A string always encodes.
			declared = append(append(append(append(declared, ','), quoted...), ':'), value...)
		}
	}
	if declared == nil {
		return nil
	}
	declared[0] = '{'
	return append(declared, '}')
}
