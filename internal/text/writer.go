package text

import (
	"io"
	"unicode/utf8"
)

// A SafeWriter escapes control characters in a stream, as Lines does in a string.
type SafeWriter struct {
	Out  io.Writer
	held []byte // the start of a character, or a CR that LF may follow
}

func (w *SafeWriter) Write(p []byte) (int, error) {
	data := append(w.held, p...)
	end := len(data)
	for at := end - 1; at >= max(0, end-utf8.UTFMax); at-- {
		if utf8.RuneStart(data[at]) {
			if !utf8.FullRune(data[at:]) || data[at] == '\r' {
				end = at
			}
			break
		}
	}
	_, err := io.WriteString(w.Out, Lines(string(data[:end])))
	w.held = append(w.held[:0], data[end:]...)
	return len(p), err
}
