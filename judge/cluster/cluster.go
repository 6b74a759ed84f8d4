// Package cluster plays a contest's games on other machines, through NATS
// JetStream. A Coordinator puts games on a work queue; workers, run by Work,
// take them and send back replays. JetStream tracks which worker holds a game,
// and gives the game to another if that worker stops answering.
//
// Each run of a contest has one stream, for its games and their outcomes, and
// one object store, for bots, maps and large replays. Every message is signed
// with the token, and every object is named in a signed message by its hash.
package cluster

import (
	"context"
	"crypto/rand"
	"time"
)

// Access says how to reach a NATS server, and proves the right to take part.
type Access struct {
	// URL is a server's, or those of a cluster's servers with commas between.
	URL string
	// Token is the secret that a coordinator and its workers share. It is also
	// the login, unless there are Credentials or the URL holds a login.
	Token string
	// Credentials is the path of a NATS credentials file.
	Credentials string
	// Cert and Key are the paths of this side's TLS certificate and its key.
	// CA is that of the authority that the other side's must be signed by.
	Cert, Key, CA string
}

// NewToken draws a token.
func NewToken() string { return rand.Text() }

// A Log receives messages for the user, one sentence each. It is called from
// several goroutines, with text that is not safe for a terminal.
type Log func(format string, args ...any)

func (l Log) printf(format string, args ...any) {
	if l != nil {
		l(format, args...)
	}
}

// sleep waits for d, and reports whether ctx is still live.
func sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false
	case <-timer.C:
		return true
	}
}

// A rollingDeadline is a context whose deadline is always the same time away, so it
// never expires. The NATS client takes its timeouts from that deadline.
type rollingDeadline struct {
	context.Context
	wait time.Duration
}

func (p rollingDeadline) Deadline() (time.Time, bool) { return time.Now().Add(p.wait), true }
