package replay

import (
	"io"
	"strconv"

	json "github.com/goccy/go-json"
)

// A Writer writes records, each with a single Write and no buffering.
type Writer struct {
	out  io.Writer
	line []byte
}

// NewWriter returns a Writer to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Reset makes w write to out, and keeps its memory.
func (w *Writer) Reset(out io.Writer) { w.out = out }

// Write writes one record.
func (w *Writer) Write(record Record) (err error) {
	if w.line, err = record.appendLine(w.line[:0]); err != nil {
		return err
	}
	_, err = w.out.Write(w.line)
	return err
}

// appendMembers appends a comma and the members of v, which has at least one.
func appendMembers[T any](dst []byte, v *T) ([]byte, error) {
	object, err := json.MarshalWithOption(v, json.DisableHTMLEscape())
	if err != nil {
		return dst, err
	}
	return append(append(dst, ','), object[1:len(object)-1]...), nil
}

func (h *Header) appendLine(dst []byte) ([]byte, error) {
	// The map is most of the file, and is compact already.
	rest := *h
	rest.Map = nil
	dst, err := appendMembers(append(dst, `{"type":"header"`...), &rest)
	return append(append(append(dst, `,"map":`...), h.Map...), "}\n"...), err
}

func (s *Setup) appendLine(dst []byte) ([]byte, error) {
	dst, err := appendMembers(append(dst, `{"type":"setup"`...), s)
	if len(s.Declared) > len("{}") {
		dst = append(append(dst, ','), s.Declared[1:len(s.Declared)-1]...)
	}
	return append(dst, "}\n"...), err
}

func (t *Turn) appendLine(dst []byte) (_ []byte, err error) {
	dst = strconv.AppendInt(append(dst, `{"type":"turn","turn":`...), int64(t.Turn), 10)
	dst = strconv.AppendInt(append(dst, `,"seat":`...), int64(t.Seat), 10)
	dst = append(append(dst, `,"move":`...), t.Move...)
	if t.BankMS != nil {
		dst = strconv.AppendInt(append(dst, `,"bank_ms":`...), *t.BankMS, 10)
	}
	if len(t.Stats) > 0 {
		numbers, err := json.MarshalWithOption(t.Stats, json.DisableHTMLEscape())
		if err != nil {
			return dst, err
		}
		dst = append(append(dst, `,"stats":`...), numbers...)
	}
	if t.Exchange == (Exchange{MS: t.MS}) {
		dst = strconv.AppendFloat(append(dst, `,"ms":`...), t.MS, 'f', -1, 64)
	} else {
		dst, err = appendMembers(dst, &t.Exchange)
	}
	return append(dst, "}\n"...), err
}

func (s *Step) appendLine(dst []byte) ([]byte, error) {
	dst = strconv.AppendInt(append(dst, `{"type":"step","step":`...), int64(s.Number), 10)
	dst, err := appendMembers(dst, &s.Step)
	return append(dst, "}\n"...), err
}

func (r *Result) appendLine(dst []byte) ([]byte, error) {
	dst, err := appendMembers(append(dst, `{"type":"result"`...), r)
	return append(dst, "}\n"...), err
}
