package text

import (
	"bytes"
	"fmt"
	"io"
	"os"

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
	return Decode(data)
}

// Decode drops a byte-order mark, and turns UTF-16 that has one into UTF-8.
func Decode(data []byte) ([]byte, error) {
	if !IsUTF16(data) {
		return bytes.TrimPrefix(data, []byte(BOM)), nil
	}
	return io.ReadAll(FromUTF16(bytes.NewReader(data)))
}

// IsUTF16 reports whether data starts with a UTF-16 byte-order mark.
func IsUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// FromUTF16 reads UTF-16 that starts with a byte-order mark as UTF-8.
func FromUTF16(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder())
}
