package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A blob is an object in a run's store. Its hash is its name.
type blob struct {
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
}

const (
	// largestMessage is the most data that goes in one message, if the server
	// allows it. A larger one would hold up the acknowledgements behind it.
	largestMessage = 128 << 10
	// transferWait is how long an upload may take, and stallWait how long a
	// download may make no progress.
	transferWait = 30 * time.Minute
	stallWait    = 30 * time.Second
)

// errDamaged marks data that is wrong on the server, so fetching it again would not help.
var errDamaged = errors.New("it is not what was announced")

// largestBody leaves room under the server's limit for the rest of a message.
func (c *connection) largestBody() int { return int(min(largestMessage, c.conn.MaxPayload()/2)) }

// put stores an object.
func (c *connection) put(ctx context.Context, store jetstream.ObjectStore, content io.ReadSeeker) (blob, error) {
	sum := sha256.New()
	size, err := io.Copy(sum, content)
	if err == nil {
		_, err = content.Seek(0, io.SeekStart)
	}
	if err != nil {
		return blob{}, err
	}
	b := blob{hex.EncodeToString(sum.Sum(nil)), size}
	// Without a deadline the client allows a chunk 5 seconds, however many are
	// ahead of it. This one allows for a line of 100 kB a second.
	ctx, cancel := context.WithTimeout(ctx, min(transferWait, stallWait+time.Duration(size)*10*time.Microsecond))
	defer cancel()
	meta := jetstream.ObjectMeta{Name: b.SHA256, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(c.largestBody())}}
	_, err = store.Put(ctx, meta, content)
	return b, explainLimit(err)
}

// get writes an object to out, and never more than its announced size. What it
// wrote can be trusted only if it succeeds.
func get(ctx context.Context, store jetstream.ObjectStore, b blob, limit int64, out io.Writer) error {
	if b.Size < 0 || b.Size > limit {
		return fmt.Errorf("%w: it is past the limit of %d MiB", errDamaged, limit>>20)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stalled := time.AfterFunc(stallWait, cancel)
	defer stalled.Stop()
	// The client gives a whole download 5 seconds if its context has no deadline,
	// and a read that waits for data looks at the context only at the deadline.
	object, err := store.Get(rollingDeadline{ctx, 250 * time.Millisecond}, b.SHA256)
	if err != nil {
		return err
	}
	defer object.Close()
	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(out, sum), io.LimitReader(download{object, stalled}, b.Size))
	if err == nil && (size != b.Size || hex.EncodeToString(sum.Sum(nil)) != b.SHA256) || errors.Is(err, jetstream.ErrDigestMismatch) {
		return fmt.Errorf("%w: its hash differs", errDamaged)
	}
	return err
}

func getBytes(ctx context.Context, store jetstream.ObjectStore, b blob, limit int64) ([]byte, error) {
	var data bytes.Buffer
	err := get(ctx, store, b, limit, &data)
	return data.Bytes(), err
}

// A download reads on past a rollingDeadline, and restarts a timer whenever
// data comes.
type download struct {
	object  io.Reader
	stalled *time.Timer
}

func (d download) Read(into []byte) (int, error) {
	for {
		if n, err := d.object.Read(into); n > 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			d.stalled.Reset(stallWait)
			return n, err
		}
	}
}
