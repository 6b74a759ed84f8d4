package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

// DefaultAckWait is how long a worker may be silent before its games go to another.
const DefaultAckWait = 30 * time.Second

// Options say how to start a Coordinator.
type Options struct {
	Access
	// Listen is the address to start a NATS server on, in place of Access.URL.
	Listen string
	// AckWait is DefaultAckWait if it is zero.
	AckWait time.Duration
	Log     Log
}

// A Coordinator has workers play the games of any number of contests at once.
// It is a contest.Remote, and must be closed.
type Coordinator struct {
	*connection
	server  *embeddedServer // nil with a server of the user's
	url     string
	ackWait time.Duration
	log     Log

	mu     sync.Mutex
	queues map[string]*queue // by run
}

// Start connects to a NATS server, or starts one. It reconnects until ctx ends.
func Start(ctx context.Context, o Options) (_ *Coordinator, err error) {
	c := &Coordinator{url: o.URL, ackWait: cmp.Or(o.AckWait, DefaultAckWait), log: o.Log, queues: map[string]*queue{}}
	var extra []nats.Option
	if o.Listen != "" {
		if o.Token == "" {
			return nil, errors.New("a server without a token would let anyone in")
		}
		if c.server, err = listen(o.Listen, o.Access); err != nil {
			return nil, err
		}
		// The coordinator reaches its own server in memory, so it needs no TLS.
		c.url, o.Access = c.server.url, Access{URL: "nats://" + c.server.Addr().String(), Token: o.Token}
		extra = append(extra, nats.InProcessServer(c.server.Server))
	}
	if c.connection, err = dial(ctx, o.Access, asCoordinator, o.Log, extra...); err == nil {
		err = c.subscribe(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Coordinator) subscribe(ctx context.Context) error {
	_, err := c.js.AccountInfo(ctx)
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return badinput.Errorf("the NATS server at %s has no JetStream for this account: start it with nats-server -js, or use --listen", c.hosts)
	} else if err != nil {
		return fmt.Errorf("JetStream at %s: %w", c.hosts, err)
	}
	_, helloErr := c.conn.Subscribe(c.hellos(), c.answerHello)
	_, noticeErr := c.conn.Subscribe(c.notices(), c.receiveNotice)
	return errors.Join(helloErr, noticeErr)
}

// URL returns where workers find the server.
func (c *Coordinator) URL() string { return c.url }

// Close disconnects, and stops the server if Start started it.
func (c *Coordinator) Close() {
	if c.connection != nil {
		c.close()
	}
	if c.server != nil {
		c.server.stop()
	}
}

// answerHello announces every run to a worker. The worker keeps asking, so a lost
// answer does no harm.
func (c *Coordinator) answerHello(msg *nats.Msg) {
	if _, _, err := unseal[hello](c.namespace, msg.Data); err != nil {
		return
	}
	c.mu.Lock()
	queues := slices.Collect(maps.Values(c.queues))
	c.mu.Unlock()
	if len(queues) == 0 {
		_ = msg.Respond(seal(c.namespace, announcement{build: thisBuild()}, nil))
	}
	for _, q := range queues {
		_ = msg.Respond(seal(c.namespace, q.announced, nil))
	}
}

func (c *Coordinator) receiveNotice(msg *nats.Msg) {
	n, _, err := unseal[notice](c.namespace, msg.Data)
	c.mu.Lock()
	q := c.queues[n.Run]
	c.mu.Unlock()
	if err != nil || q == nil && n.Run != "" {
		return
	}
	if q != nil {
		q.workers.set(n.Worker, n.Refused == "" && !n.Left)
	}
	switch name := oneLine(n.Worker); {
	case n.Refused != "":
		c.log.printf("worker %s is refused: %s", name, oneLine(n.Refused))
	case n.Left:
		c.log.printf("worker %s left", name)
	case n.Sandbox:
		c.log.printf("worker %s joined with %s", name, text.Count(n.Jobs, "job"))
	default:
		c.log.printf("worker %s joined with %s, without the sandbox", name, text.Count(n.Jobs, "job"))
	}
}

// oneLine makes text from another machine safe and short enough for a log line.
func oneLine(s string) string { return text.Clip(text.Line(s), 500) }
