// Package store packs the replay files of a contest, and finds the last line of
// one without reading the rest. Package replay does all the parsing. It also
// records and restores the files of stored bots.
package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/replay"
)

// How much of a file's end is read first, and how much holds any result.
const (
	shortTail = 512
	longTail  = 64 << 10
)

// memberStart is how each gzip member that Pack writes begins.
const memberStart = "\x1f\x8b\x08\x00\x00\x00\x00\x00"

// A Reader reads results. It reuses its buffers, so it serves one goroutine.
type Reader struct {
	// Unsynced, if set, is the time from which files may not have reached the
	// disk whole. They are searched for the holes that a power cut leaves.
	Unsynced time.Time

	buffer []byte
	unzip  gzip.Reader
}

// Result returns the result that ends a replay, or nil if it is torn or gone.
func (r *Reader) Result(path string) (*replay.Result, error) {
	result, err := r.result(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", path, text.Cause(err))
	}
	return result, nil
}

func (r *Reader) result(path string) (*replay.Result, error) {
	file, err := openQuickly(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if r.buffer == nil {
		r.buffer = make([]byte, longTail)
	}
	if !r.Unsynced.IsZero() && info.ModTime().After(r.Unsynced) && r.hasZeros(file) {
		return readWhole(file)
	}
	packed := isPacked(path)
	for _, size := range []int64{shortTail, longTail} {
		tail := r.buffer[:min(size, info.Size())]
		if _, err := file.ReadAt(tail, info.Size()-int64(len(tail))); err != nil {
			return nil, err
		}
		if at := bytes.LastIndex(tail, []byte(memberStart)); packed && at >= 0 {
			tail = r.unpackTail(bytes.NewReader(tail[at:]))
		} else if packed {
			continue
		}
		if result := lastResult(tail); result != nil {
			return result, nil
		}
	}
	// Another program may have packed it, or saved it in another encoding.
	return readWhole(file)
}

func isPacked(path string) bool { return strings.HasSuffix(path, ".gz") }

// hasZeros looks for a run of zeros that is shorter than any disk's block.
func (r *Reader) hasZeros(file *os.File) bool {
	var zeros [64]byte
	for at := int64(0); ; at += longTail {
		n, err := file.ReadAt(r.buffer, at)
		if bytes.Contains(r.buffer[:n], zeros[:]) {
			return true
		}
		if err != nil {
			return false
		}
	}
}

// oneWhole keeps many Readers from each holding a large replay in memory.
var oneWhole sync.Mutex

// readWhole takes a replay that does not parse for a torn one.
func readWhole(file *os.File) (*replay.Result, error) {
	oneWhole.Lock()
	defer oneWhole.Unlock()
	if whole, err := replay.Read(file); err == nil {
		return whole.Result, nil
	}
	return nil, nil
}

// unpackTail returns what a last gzip member holds, or nil if that is damaged
// or is too long to be a result alone.
func (r *Reader) unpackTail(packed io.Reader) []byte {
	if r.unzip.Reset(packed) != nil {
		return nil
	}
	tail, err := io.ReadAll(io.LimitReader(&r.unzip, longTail+1))
	if err != nil || len(tail) > longTail {
		return nil
	}
	return tail
}

// lastResult returns nil unless the last line, and not also the one before it,
// is a result.
func lastResult(tail []byte) *replay.Result {
	rest, line := cutLastLine(tail)
	if _, before := cutLastLine(rest); parseResult(before) != nil {
		return nil
	}
	return parseResult(line)
}

func parseResult(line []byte) *replay.Result {
	if kind, _ := strictjson.Value(line).Get("type").Text(); kind != "result" {
		return nil
	}
	record, err := replay.ParseRecord(line)
	if result, ok := record.(*replay.Result); ok && err == nil {
		return result
	}
	return nil
}

func cutLastLine(data []byte) (rest, line []byte) {
	data = bytes.TrimRight(data, " \t\r\n")
	start := bytes.LastIndexByte(data, '\n') + 1
	return data[:start], data[start:]
}
