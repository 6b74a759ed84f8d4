package text

import (
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte-order mark as UTF-8.
const BOM = "\xef\xbb\xbf"

// ReadFile reads a file that a person saved, of at most limit bytes, and
// returns it as Decode does. Its errors do not name the file.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, Cause(err)
	}
	defer f.Close()
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return nil, Cause(err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return Decode(data), nil
}

// Decode turns a file that a person saved into UTF-8. A byte-order mark names
// the encoding, and is dropped. Without one, what is not UTF-8 is Windows-1252.
// (Package html/charset looks at the first 1,024 bytes alone, so it would take
// a UTF-8 file whose first accent comes later for Windows-1252.)
func Decode(data []byte) []byte {
	unmarked := encoding.Nop
	if !utf8.Valid(data) {
		unmarked = charmap.Windows1252
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data) // Every byte decodes.
	return decoded
}

// NewReader is Decode for a stream that gavel wrote, which is UTF-8 unless an
// editor has saved it with a byte-order mark.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
