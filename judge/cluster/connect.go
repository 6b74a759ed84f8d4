package cluster

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
)

const lostServer = "lost the NATS server at %s; trying again until it is back"

// maxKeyFile is the most bytes in a certificate, key or credentials file.
const maxKeyFile = 1 << 20

// A connection is to a server, as the holder of a token.
type connection struct {
	namespace
	conn *nats.Conn
	js   jetstream.JetStream
	// hosts names the servers, without any login that their URLs hold.
	hosts string
	// closed is closed when the connection has ended for good.
	closed chan struct{}
	role   role
	// expired is set if the server ended the connection because its login ran out.
	// When it is tried again, the server gives no reason.
	expired atomic.Bool
}

// A role is which side a connection is for. The cure for a refusal differs.
type role int

const (
	asWorker role = iota
	asCoordinator
)

var errUnreachable = errors.New("cannot reach")

// dial connects once. From then on it reconnects by itself, for ever,
// unless the server refuses its login.
func dial(ctx context.Context, a Access, as role, log Log, extra ...nats.Option) (*connection, error) {
	c := &connection{namespace: namespaceFor(a.Token), closed: make(chan struct{}), role: as}
	var err error
	if c.hosts, err = hostsOf(a.URL); err != nil {
		return nil, badinput.Mark(err)
	}
	options, err := a.login()
	if err != nil {
		return nil, badinput.Mark(err)
	}
	dialer := &dialer{ctx: ctx}
	options = append(options,
		nats.Name("gavel"), nats.SetCustomDialer(dialer), nats.SkipHostLookup(), nats.Timeout(10*time.Second),
		nats.MaxReconnects(-1), nats.ReconnectWait(500*time.Millisecond), nats.PingInterval(20*time.Second),
		nats.ClosedHandler(func(*nats.Conn) { close(c.closed) }),
		nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
			if err != nil && !conn.IsClosed() {
				log.printf(lostServer, c.hosts)
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if isExpiry(err) {
				c.expired.Store(true)
			} else if !isRefusal(err) {
				log.printf("the NATS server at %s: %v", c.hosts, err)
			}
		}),
	)
	if c.conn, err = nats.Connect(a.URL, append(options, extra...)...); err != nil {
		return nil, c.explain(err)
	}
	if c.js, err = jetstream.New(c.conn); err != nil {
		c.close()
	}
	return c, err
}

func (c *connection) close() {
	if c.conn.IsConnected() {
		_ = c.conn.FlushTimeout(time.Second) // Nothing that is still unsent matters.
	}
	c.conn.Close()
	<-c.closed
}

// A dialer gives up when ctx ends, which nats.Connect has no other way to do.
type dialer struct{ ctx context.Context }

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	return (&net.Dialer{Timeout: 5 * time.Second}).DialContext(d.ctx, network, address)
}

func isExpiry(err error) bool {
	return errors.Is(err, nats.ErrAuthExpired) || errors.Is(err, nats.ErrAccountAuthExpired)
}

func isRefusal(err error) bool {
	return errors.Is(err, nats.ErrAuthorization) || errors.Is(err, nats.ErrAuthRevoked) || isExpiry(err)
}

// isCutOff reports whether something took the connection and dropped it or said
// nothing, as a tunnel or a load balancer does while the server behind it is away.
func isCutOff(err error) bool {
	return !errors.Is(err, nats.ErrTLS) && slices.ContainsFunc(
		[]error{io.EOF, io.ErrUnexpectedEOF, errReset, errAborted, os.ErrDeadlineExceeded},
		func(cause error) bool { return errors.Is(err, cause) })
}

func (c *connection) explain(err error) error {
	var unknown x509.UnknownAuthorityError
	var op *net.OpError
	switch {
	case isExpiry(err) || isRefusal(err) && c.expired.Load():
		return badinput.Errorf("the NATS server at %s refused the credentials, as they or their account have expired: have its operator renew them", c.hosts)
	case isRefusal(err) && c.role == asCoordinator:
		return badinput.Errorf("the NATS server at %s refused the token or credentials: give the login that the server asks for, with --token, with --creds or in the URL, and check that it has not expired", c.hosts)
	case isRefusal(err):
		return badinput.Errorf("the NATS server at %s refused the token or credentials: use those of the command that the coordinator printed, and check that they have not expired", c.hosts)
	case errors.As(err, &unknown):
		return badinput.Errorf("the certificate of the NATS server at %s is signed by an authority that this machine does not know: give that authority's certificate with --nats-ca", c.hosts)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return badinput.Errorf("the NATS server at %s does not offer TLS: give it a certificate, or connect without TLS", c.hosts)
	case errors.Is(err, nats.ErrNoServers):
		return fmt.Errorf("%w a NATS server at %s: nothing listens there", errUnreachable, c.hosts)
	case errors.As(err, &op) && op.Op == "dial":
		return fmt.Errorf("%w a NATS server at %s: %w", errUnreachable, c.hosts, op.Err)
	case isCutOff(err):
		return fmt.Errorf("%w a NATS server at %s: something there, such as a tunnel, takes the connection but does not answer", errUnreachable, c.hosts)
	case errors.Is(err, nats.ErrMaxConnectionsExceeded), errors.Is(err, nats.ErrMaxAccountConnectionsExceeded):
		return fmt.Errorf("%w the NATS server at %s: it has all the connections that it allows", errUnreachable, c.hosts)
	}
	return fmt.Errorf("cannot connect to the NATS server at %s: %w", c.hosts, err)
}

// hostsOf insists on a host in each URL, as the client takes none to mean this
// machine. Its error leaves out the URL, which may hold a password.
func hostsOf(urls string) (string, error) {
	var hosts []string
	for one := range strings.SplitSeq(urls, ",") {
		if one = strings.TrimSpace(one); !strings.Contains(one, "://") {
			one = "nats://" + one
		}
		u, err := url.Parse(one)
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return "", errors.New("--nats takes a URL such as nats://host:4222 or tls://host:4222, or several with commas between")
		}
		hosts = append(hosts, u.Host)
	}
	return strings.Join(hosts, ","), nil
}

func (a Access) login() ([]nats.Option, error) {
	if a.Token == "" {
		return nil, errors.New("there is no token: give the coordinator's with --token or GAVEL_TOKEN")
	}
	options := []nats.Option{nats.Token(a.Token)}
	if a.Credentials != "" {
		data, err := text.ReadFile(a.Credentials, maxKeyFile)
		if err == nil && !strings.Contains(string(data), "SEED-----") {
			err = errors.New("it is not a NATS credentials file, which holds a user's JWT and seed")
		}
		if err != nil {
			return nil, fmt.Errorf("--creds %s: %w", a.Credentials, err)
		}
		options = []nats.Option{nats.UserCredentialBytes(data)}
	}
	config, err := a.tls()
	if config != nil {
		options = append(options, nats.Secure(config))
	}
	return options, err
}

// tls returns a client's configuration, or nil if no file is given.
func (a Access) tls() (*tls.Config, error) {
	switch {
	case a.Cert == "" && a.Key == "" && a.CA == "":
		return nil, nil
	case (a.Cert == "") != (a.Key == ""):
		return nil, errors.New("--nats-cert and --nats-key go together: give both")
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if a.CA != "" {
		config.RootCAs = x509.NewCertPool()
		data, err := text.ReadFile(a.CA, maxKeyFile)
		if err == nil && !config.RootCAs.AppendCertsFromPEM(data) {
			err = errors.New("it holds no certificate in PEM form")
		}
		if err != nil {
			return nil, fmt.Errorf("--nats-ca %s: %w", a.CA, err)
		}
	}
	if a.Cert != "" {
		cert, certErr := text.ReadFile(a.Cert, maxKeyFile)
		key, keyErr := text.ReadFile(a.Key, maxKeyFile)
		pair, err := tls.X509KeyPair(cert, key)
		switch {
		case certErr != nil:
			return nil, fmt.Errorf("--nats-cert %s: %w", a.Cert, certErr)
		case keyErr != nil:
			return nil, fmt.Errorf("--nats-key %s: %w", a.Key, keyErr)
		case err != nil:
			return nil, fmt.Errorf("%s and %s are not a certificate and its key: %w", a.Cert, a.Key, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// withRequestWait bounds one request. Its answer is lost if the connection is.
func withRequestWait(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, 10*time.Second)
}

// codeNoLeader is a cluster's answer while it holds an election.
const codeNoLeader = jetstream.ErrorCode(server.JSClusterNotAvailErr)

// publish tries until a stream has the message, the server refuses it, or ctx
// ends. The stream may get it more than once. It returns its sequence number.
func (c *connection) publish(ctx context.Context, subject string, data []byte) (uint64, error) {
	for {
		once, cancel := withRequestWait(ctx)
		ack, err := c.js.Publish(once, subject, data)
		cancel()
		if err == nil {
			return ack.Sequence, nil
		}
		var answer *jetstream.APIError
		refused := errors.As(err, &answer) && answer.ErrorCode != codeNoLeader && answer.Code != http.StatusTooManyRequests
		if refused || errors.Is(err, nats.ErrMaxPayload) || !sleep(ctx, 500*time.Millisecond) {
			return 0, explainLimit(err)
		}
	}
}
