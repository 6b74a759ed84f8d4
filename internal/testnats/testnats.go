// Package testnats gives tests real NATS servers, on loopback and on ports that
// the system chooses, with the certificates and credentials to get into them.
package testnats

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// A Server has JetStream, and stops when its test ends.
type Server struct{ *server.Server }

// An Option changes how a server starts.
type Option func(*server.Options)

// Start starts a server that, with no options, lets anyone in.
func Start(t testing.TB, options ...Option) *Server {
	t.Helper()
	o := &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(),
		NoLog: true, NoSigs: true, AuthTimeout: 30, TLSTimeout: 30,
	}
	for _, option := range options {
		option(o)
	}
	s, err := server.NewServer(o)
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	return &Server{s}
}

// Cluster starts n servers as one cluster, and waits for their leader.
func Cluster(t testing.TB, n int) []*Server {
	t.Helper()
	// Each must know the others' ports before it starts.
	var routes []*url.URL
	for range n {
		routes = append(routes, &url.URL{Scheme: "nats", Host: Reserve(t).String()})
	}
	var servers []*Server
	for _, route := range routes {
		servers = append(servers, Start(t, func(o *server.Options) {
			o.ServerName, o.Routes = rand.Text(), routes
			o.Cluster = server.ClusterOpts{Name: "test", Host: route.Hostname(), Port: must(strconv.Atoi(route.Port()))}
		}))
	}
	testenv.Eventually(t, "a leader of them all", func() bool {
		return slices.ContainsFunc(servers, func(s *Server) bool { return len(s.JetStreamClusterPeers()) == n })
	})
	return servers
}

// Reserve returns an address on loopback that servers can listen on, one after
// another, and that Linux gives to nobody else until the test ends. A port that
// was merely free a moment ago may be another test's by now.
func Reserve(t testing.TB) *net.TCPAddr {
	t.Helper()
	syscall.ForkLock.RLock()
	socket := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0))
	syscall.CloseOnExec(socket)
	syscall.ForkLock.RUnlock()
	release := func() { _ = syscall.Close(socket) }
	// Go's listeners set this too, and may then share with one that does not listen.
	must(0, syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	must(0, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	port := must(syscall.Getsockname(socket)).(*syscall.SockaddrInet4).Port
	if runtime.GOOS == "linux" {
		t.Cleanup(release)
	} else {
		release()
	}
	return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}
}

// Streams counts the server's streams and object stores.
func (s *Server) Streams() int { return must(s.Jsz(nil)).Streams }

// Token makes a server ask for this token.
func Token(token string) Option { return func(o *server.Options) { o.Authorization = token } }

// Accounts makes a server ask for credentials, and returns a file that holds some.
func Accounts(t testing.TB) (Option, string) {
	a := NewAccount(t, func(*jwt.AccountClaims) {})
	return a.Serve, a.Credentials
}

// An Account is the one account of a server that asks for credentials.
type Account struct {
	// Credentials is the path of a user's.
	Credentials string

	operator nkeys.KeyPair
	system   string
	claims   *jwt.AccountClaims
}

// NewAccount makes an account that has no limits but those that limit sets.
func NewAccount(t testing.TB, limit func(*jwt.AccountClaims)) *Account {
	t.Helper()
	account, user := must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	claims := jwt.NewAccountClaims(must(account.PublicKey()))
	claims.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: -1, DiskStorage: -1, Streams: -1, Consumer: -1}
	limit(claims)
	login := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	return &Account{
		Credentials: write(t, "user.creds", must(jwt.FormatUserConfig(login, must(user.Seed())))),
		operator:    must(nkeys.CreateOperator()), system: must(must(nkeys.CreateAccount()).PublicKey()), claims: claims,
	}
}

// Serve is the Option that gives a server the account.
func (a *Account) Serve(o *server.Options) {
	resolver := &server.MemAccResolver{}
	for _, c := range []*jwt.AccountClaims{a.claims, jwt.NewAccountClaims(a.system)} {
		must(0, resolver.Store(c.Subject, must(c.Encode(a.operator))))
	}
	o.TrustedKeys, o.AccountResolver, o.SystemAccount = []string{must(a.operator.PublicKey())}, resolver, a.system
}

// Expire has the account run out on a server within two seconds.
func (a *Account) Expire(s *Server) {
	a.claims.Expires = time.Now().Unix() + 2
	must(0, s.AccountResolver().Store(a.claims.Subject, must(a.claims.Encode(a.operator))))
	s.UpdateAccountClaims(must(s.LookupAccount(a.claims.Subject)), a.claims)
}

// A Certificate is the paths of one that is its own authority, and of its key.
// It does for a server on 127.0.0.1 and for a client.
type Certificate struct{ Cert, Key string }

// NewCertificate makes one.
func NewCertificate(t testing.TB) Certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
	}
	cert := &pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))}
	key := &pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}
	return Certificate{write(t, "cert.pem", pem.EncodeToMemory(cert)), write(t, "key.pem", pem.EncodeToMemory(key))}
}

// Serve is the Option that makes a server insist on TLS, with this certificate.
func (c Certificate) Serve(o *server.Options) {
	o.TLSConfig = &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(c.Cert, c.Key))}}
}

func write(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
