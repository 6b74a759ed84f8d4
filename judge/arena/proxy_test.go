package arena

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/testnats"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
)

// behindNginx puts nginx in front of the arena, with the manual's settings, or those less TLS.
func (s *site) behindNginx(secure bool) {
	nginx := testenv.Program(s.t, "nginx", "/usr/sbin/nginx")
	manual, err := os.ReadFile("../../docs/arena.md")
	check(s.t, err)
	dir, address := s.t.TempDir(), testnats.Reserve(s.t).String()
	server := regexp.MustCompile("(?s)```nginx(.*?)```").FindStringSubmatch(string(manual))[1]
	server = strings.NewReplacer("listen 443", "listen "+address, "/etc/ssl/arena/", "").Replace(server)
	server = regexp.MustCompile(`proxy_pass .*`).ReplaceAllString(server, "proxy_pass "+s.url+";")
	scheme := "https://"
	if secure {
		s.tls = writeCertificate(s.t, dir)
	} else {
		scheme, server = "http://", regexp.MustCompile(` ssl_.*| ssl`).ReplaceAllString(server, "")
	}
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		server += kind + "_temp_path temp;\n"
	}
	config := fmt.Sprintf("daemon off; master_process off; pid pid; events {} http { access_log off; %s }", server)
	check(s.t, os.WriteFile(filepath.Join(dir, "conf"), []byte(config), 0o644))
	cmd := exec.CommandContext(s.t.Context(), nginx, "-p", dir, "-c", "conf", "-e", "stderr")
	cmd.Stderr = s.t.Output()
	check(s.t, cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() })
	testenv.Eventually(s.t, "nginx to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	s.url = scheme + address
}

// writeCertificate writes httptest's, which is of a kind that browsers know, and returns what trusts it.
func writeCertificate(t testing.TB, dir string) *tls.Config {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	check(t, err)
	for name, block := range map[string]*pem.Block{"fullchain.pem": {Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}, "key.pem": {Type: "PRIVATE KEY", Bytes: key}} {
		check(t, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(block), 0o600))
	}
	return lender.Client().Transport.(*http.Transport).TLSClientConfig
}

func TestAnEarlyRefusalGetsThroughNginx(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	red := s.add("red", "")
	s.behindNginx(false)
	s.enter(red, "x")
	check(t, s.roster.Freeze(""))
	client, err := NewClient(s.url, red)
	check(t, err)
	large := filepath.Join(t.TempDir(), "bot")
	check(t, os.WriteFile(large, make([]byte, 8<<20), 0o755))
	for range 20 {
		_, err := client.Upload(t.Context(), large, "")
		wantError(t, err, "entries are closed")
		for token, want := range map[string]int{"wrong": http.StatusUnauthorized, s.organiser: http.StatusForbidden} {
			a := s.send("POST", api.Prefix+"/submissions", io.LimitReader(zeros{}, 8<<20), bearer(token)...)
			if a.status != want || !strings.Contains(a.body, "token") {
				t.Fatalf("the answer should be %d, and is %d %s", want, a.status, a.body)
			}
		}
	}
}
