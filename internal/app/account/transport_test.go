package account

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// renegotiatingServer starts OpenSSL, because Go's own server can't renegotiate. It takes one request
// on loopback, and answers after a second handshake. Its certificate is for example.com.
func renegotiatingServer(t *testing.T) (address string, roots *x509.CertPool) {
	if _, err := exec.LookPath("openssl"); err != nil {
		t.Skip("needs openssl")
	}
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	roots = x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	path := filepath.Join(t.TempDir(), "server.pem")
	must(t, os.WriteFile(path, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	ctx, stop := context.WithTimeout(t.Context(), requestTimeout+time.Second)
	server := exec.CommandContext(ctx, "openssl", "s_server", "-accept", "127.0.0.1:0", "-naccept", "1", "-tls1_2", "-msg", "-cert", path)
	in, err := server.StdinPipe()
	must(t, err)
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		stop()
		_ = server.Wait() // it was killed, if it hadn't ended
	})
	lines := bufio.NewScanner(out)
	await := func(text string) string {
		for lines.Scan() {
			if _, rest, found := strings.Cut(lines.Text(), text); found {
				return rest
			}
		}
		return ""
	}
	address = await("ACCEPT ")
	go func() {
		// A write fails only once the client has refused.
		await("User-Agent")
		_, _ = io.WriteString(in, "r\n")
		await("Finished")
		await("Finished")
		_, _ = io.WriteString(in, "HTTP/1.1 204 No Content\r\n\r\n")
	}()
	return address, roots
}

func TestOnlyXboxMayRenegotiate(t *testing.T) {
	t.Setenv(standInVariable, "")
	for host, allowed := range map[string]bool{xboxUserHost: true, "xsts.auth.xboxlive.com": false, minecraftHost: false} {
		address, roots := renegotiatingServer(t)
		s, err := newServices()
		must(t, err)
		both := s.client.Transport.(transport)
		both.usual.TLSClientConfig = &tls.Config{}
		for _, each := range []*http.Transport{both.usual, both.xbox} {
			each.Proxy, each.TLSClientConfig.RootCAs, each.TLSClientConfig.ServerName = nil, roots, "example.com"
			each.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, address)
			}
		}
		a, err := s.send(t.Context(), step{"asking", host, "/"}, http.MethodGet, http.Header{}, nil)
		if allowed {
			must(t, err)
			equal(t, a.status, http.StatusNoContent)
		} else {
			fails(t, err, "no renegotiation")
		}
	}
}
