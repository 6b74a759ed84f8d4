package results

import (
	"fmt"
	"os"
	"time"

	"github.com/gavel-judge/gavel/internal/paths"
	"github.com/gavel-judge/gavel/internal/text"
)

// A Writer appends to an index. Each record reaches the kernel in one write,
// before its method returns. It is safe for concurrent use.
type Writer struct{ file *os.File }

// Append opens the index at path, and makes it if need be.
func Append(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|paths.NoFollow, 0o644)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, text.Cause(err))
	}
	w := &Writer{file}
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		if err := w.write(fmt.Appendf(nil, "%s%d\n", heading, version)); err != nil {
			file.Close()
			return nil, err
		}
	}
	return w, nil
}

func (w *Writer) write(record []byte) error {
	if _, err := w.file.Write(record); err != nil {
		return fmt.Errorf("cannot write %s: %w", w.file.Name(), text.Cause(err))
	}
	return nil
}

// Add records a game, in place of any earlier record of it.
func (w *Writer) Add(e Entry) error {
	record := e.encode(time.Now().Unix())
	if len(record) > frameHeader+maxBody {
		return fmt.Errorf("cannot write %s: the record of game %d is past the limit of 1 MiB", w.file.Name(), e.Index)
	}
	return w.write(record)
}

// Remove cancels a game's record.
func (w *Writer) Remove(index int) error {
	out := newRecord(removalRecord)
	out.Int(int64(index))
	return w.write(frame(out))
}

// Mark records a mark.
func (w *Writer) Mark(m Mark) error {
	out := newRecord(markRecord)
	out.Text(m.Boot)
	out.Int(m.Sealed)
	return w.write(frame(out))
}

// Close closes the file.
func (w *Writer) Close() error { return w.file.Close() }
