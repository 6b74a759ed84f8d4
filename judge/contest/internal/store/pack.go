package store

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"sync"
)

// A packer is kept between games: its tables are a megabyte.
type packer struct {
	zip  *gzip.Writer
	out  *bufio.Writer
	tail [longTail]byte
}

var packers = sync.Pool{New: func() any {
	zip, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return &packer{zip: zip, out: bufio.NewWriterSize(nil, 64<<10)}
}}

// Pack writes a gzipped copy of a replay. Its last line is a gzip member of its
// own, which every gzip reader joins to the rest, and Reader unpacks alone.
func Pack(from *os.File, to string) error {
	info, err := from.Stat()
	if err != nil {
		return err
	}
	p := packers.Get().(*packer)
	defer packers.Put(p)
	tail := p.tail[:min(longTail, info.Size())]
	if _, err := from.ReadAt(tail, info.Size()-int64(len(tail))); err != nil {
		return err
	}
	last := tail[bytes.LastIndexByte(bytes.TrimSuffix(tail, []byte("\n")), '\n')+1:]
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	p.out.Reset(file)
	for _, member := range []io.Reader{io.NewSectionReader(from, 0, info.Size()-int64(len(last))), bytes.NewReader(last)} {
		p.zip.Reset(p.out)
		if _, err := io.Copy(p.zip, member); err != nil {
			return errors.Join(err, file.Close())
		}
		// A failed write sticks in out, and Flush reports it.
		_ = p.zip.Close()
	}
	return errors.Join(p.out.Flush(), file.Close())
}
