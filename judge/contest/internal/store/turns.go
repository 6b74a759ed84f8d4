package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gavel-judge/gavel/internal/strictjson"
	"github.com/gavel-judge/gavel/internal/text"
)

// maxLine is far more than a turn with its log can be.
const maxLine = 4 << 20

// Turns visits each turn record of a replay, and spends nothing on its map.
// The value is good only during the call.
func (r *Reader) Turns(path string, visit func(strictjson.Value)) error {
	if err := r.turns(path, visit); err != nil {
		return fmt.Errorf("cannot read %s: %w", path, text.Cause(err))
	}
	return nil
}

func (r *Reader) turns(path string, visit func(strictjson.Value)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var in io.Reader = file
	if isPacked(path) {
		if err := r.unzip.Reset(file); err != nil {
			return err
		}
		in = io.LimitReader(&r.unzip, maxUnpacked)
	}
	if r.lines == nil {
		r.lines = bufio.NewReaderSize(nil, maxLine)
	}
	r.lines.Reset(in)
	for isHeader := true; ; {
		line, err := r.lines.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if !isHeader && bytes.Contains(line, []byte(`"turn"`)) {
			if record, err := strictjson.Parse(line); err == nil && record.Get("move") != nil {
				visit(record)
			}
		}
		isHeader = false
	}
}
