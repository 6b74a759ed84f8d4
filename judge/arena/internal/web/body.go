package web

import (
	"errors"
	"io"
	"net/http"
	"time"
)

// The body of a refused request is read for lingerTime, while it keeps coming.
const (
	lingerStall = 2 * time.Second
	lingerTime  = 30 * time.Second
)

// A pacedBody keeps a request alive for as long as its body keeps coming.
type pacedBody struct {
	io.ReadCloser
	control *http.ResponseController
	stall   time.Duration
	end     time.Time
}

func (b *pacedBody) Read(p []byte) (int, error) {
	next := time.Now().Add(min(b.stall, time.Until(b.end)))
	if err := errors.Join(b.control.SetReadDeadline(next), b.control.SetWriteDeadline(next.Add(2*time.Minute))); err != nil {
		return 0, err
	}
	return b.ReadCloser.Read(p)
}

// explainAndLinger sends a refusal at once, and then throws away the rest of the
// body. Closing a socket with bytes unread resets it, and a proxy that is still
// sending then reports a 502 in place of the refusal.
func (s *Site) explainAndLinger(c *call, body io.ReadCloser, err error) {
	control := http.NewResponseController(c.ResponseWriter)
	duplex := control.EnableFullDuplex()
	c.Header().Set("Connection", "close")
	s.explain(c, err)
	if duplex == nil && control.Flush() == nil {
		// However this ends, the answer has been sent.
		_, _ = io.CopyN(io.Discard, &pacedBody{body, control, lingerStall, time.Now().Add(lingerTime)}, maxBody)
	}
}
