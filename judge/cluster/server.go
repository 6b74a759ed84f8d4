package cluster

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/gavel-judge/gavel/internal/badinput"
)

// An embeddedServer lives as long as its coordinator, and keeps nothing: the
// contest's folder is the only record.
type embeddedServer struct {
	*server.Server
	store *scratch
	// url is the one for workers.
	url string
}

func listen(address string, a Access) (*embeddedServer, error) {
	options, err := serverOptions(address, a)
	if err != nil {
		return nil, badinput.Mark(err)
	}
	e := &embeddedServer{}
	if e.store, err = newScratch(); err != nil {
		return nil, err
	}
	options.StoreDir = e.store.dir
	host := options.Host // The server fills in an empty one.
	if e.Server, err = server.NewServer(options); err != nil {
		e.store.remove()
		return nil, fmt.Errorf("cannot start the NATS server: %w", err)
	}
	log := &fatalLog{first: make(chan error, 1)}
	e.SetLogger(log, false, false)
	e.Start()
	for !e.ReadyForConnections(50 * time.Millisecond) {
		select {
		case err := <-log.first:
			e.stop()
			return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
		default:
		}
	}
	if ip := net.ParseIP(host); host == "" || ip != nil && ip.IsUnspecified() {
		if host, err = os.Hostname(); err != nil {
			host = "localhost"
		}
	}
	_, port, _ := net.SplitHostPort(e.Addr().String()) // A listener's address has one.
	if e.url = "nats://" + net.JoinHostPort(host, port); options.TLSConfig != nil {
		e.url = "tls://" + net.JoinHostPort(host, port)
	}
	return e, nil
}

func serverOptions(address string, a Access) (*server.Options, error) {
	host, digits, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil {
		return nil, fmt.Errorf("--listen takes HOST:PORT, or :PORT for every interface, such as :4222, not %q", address)
	}
	options := &server.Options{
		Host: host, Port: int(port), Authorization: a.Token, JetStream: true, NoSigs: true, NoLog: true,
		// The defaults are too short for a worker whose cores are all playing.
		AuthTimeout: 10, TLSTimeout: 10,
	}
	if port == 0 {
		options.Port = server.RANDOM_PORT
	}
	config, err := a.tls()
	switch {
	case err != nil:
		return nil, err
	case a.Credentials != "":
		return nil, errors.New("--creds is a login for the server that --nats names: the one that --listen starts takes the token")
	case config == nil:
		return options, nil
	case a.Cert == "":
		return nil, errors.New("with --listen, --nats-ca checks workers' certificates, so the server needs its own: give --nats-cert and --nats-key")
	case a.CA != "":
		config.ClientCAs, config.ClientAuth = config.RootCAs, tls.RequireAndVerifyClientCert
	}
	options.TLSConfig, options.TLSVerify = config, a.CA != ""
	return options, nil
}

func (e *embeddedServer) stop() {
	e.Shutdown()
	e.WaitForShutdown()
	e.store.remove()
}

// A fatalLog keeps why the server could not start, which it reports in no other
// way. The rest of its log is dropped: failed logins are in it.
type fatalLog struct{ first chan error }

func (l *fatalLog) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	for _, arg := range args {
		if op, ok := arg.(*net.OpError); ok {
			err = op.Err
		}
	}
	select {
	case l.first <- err:
	default:
	}
}

func (*fatalLog) Noticef(string, ...any) {}
func (*fatalLog) Warnf(string, ...any)   {}
func (*fatalLog) Errorf(string, ...any)  {}
func (*fatalLog) Debugf(string, ...any)  {}
func (*fatalLog) Tracef(string, ...any)  {}
