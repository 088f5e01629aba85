package account

import (
	"crypto/tls"
	"net/http"
)

// transport lets Xbox's sign-in host, and no other, renegotiate TLS. That host is reported to ask for it, and Go refuses by default.
type transport struct{ usual, xbox *http.Transport }

func newTransport() transport {
	var http1 http.Protocols
	http1.SetHTTP1(true) // HTTP/2 forbids renegotiation
	return transport{
		usual: &http.Transport{Proxy: http.ProxyFromEnvironment},
		xbox: &http.Transport{
			Proxy: http.ProxyFromEnvironment, Protocols: &http1,
			TLSClientConfig: &tls.Config{Renegotiation: tls.RenegotiateOnceAsClient}, // a connection carries one request
		},
	}
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Hostname() == xboxUserHost {
		return t.xbox.RoundTrip(r)
	}
	return t.usual.RoundTrip(r)
}
