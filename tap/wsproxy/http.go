package wsproxy

import (
	"context"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// idleConns covers the six connections that a browser opens, for a few browsers.
	idleConns = 32
	// idleTimeout is under the five seconds after which Node closes an idle
	// connection, so that no request is sent on one that is just closing.
	idleTimeout = 4 * time.Second
)

func (s *server) newTransport() *http.Transport {
	dialTarget := func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, _, err := dial(ctx, s.Target, s.TLS)
		return conn, err
	}
	return &http.Transport{
		DialContext: dialTarget, DialTLSContext: dialTarget,
		DisableCompression: true, MaxIdleConnsPerHost: idleConns, IdleConnTimeout: idleTimeout,
	}
}

// passHTTP streams a plain request to the server, and the response back.
// inspect, if set, gets the response first.
func (s *server) passHTTP(w http.ResponseWriter, r *http.Request, inspect func(*http.Response)) {
	_ = http.NewResponseController(w).EnableFullDuplex() // HTTP/1, all that we serve, supports it
	proxy := httputil.ReverseProxy{
		Transport: s.transport, FlushInterval: -1, ErrorLog: silence(),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host = strings.Replace(s.Target.Scheme, "ws", "http", 1), s.Target.Host
			p.Out.Host = s.hostFor(r)
			// ReverseProxy drops these, and parts of a query that it can't parse.
			p.Out.URL.RawQuery = r.URL.RawQuery
			for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				if values, ok := r.Header[name]; ok {
					p.Out.Header[name] = values
				}
			}
			authorise(p.Out.Header, s.Target)
		},
		ModifyResponse: func(response *http.Response) error {
			s.keepOnProxy(response.Header, r.Host)
			if inspect != nil {
				inspect(response)
			}
			return nil
		},
		ErrorHandler: s.badGateway,
	}
	proxy.ServeHTTP(w, r)
}

// passRefusal gives the client the server's own answer to its handshake.
func (s *server) passRefusal(w http.ResponseWriter, r *http.Request, refused *refusal) {
	defer refused.conn.Close()
	defer context.AfterFunc(r.Context(), func() { refused.conn.Close() })()
	maps.Copy(w.Header(), endToEnd(refused.response.Header))
	s.keepOnProxy(w.Header(), r.Host)
	w.WriteHeader(refused.response.StatusCode)
	_, _ = io.Copy(w, refused.response.Body) // the status is out, so a cut body is all that can be passed on
}

// silence keeps net/http from writing over the screen.
func silence() *log.Logger { return log.New(io.Discard, "", 0) }

// hostFor returns the Host that the server sees, which is normally its own. A
// local server that compares Origin with Host would then refuse its own page
// when that came through the proxy, so such a page keeps the proxy's Host.
func (s *server) hostFor(r *http.Request) string {
	ip, _ := netip.ParseAddr(s.Target.Hostname()) // a name gives the zero address
	if (ip.IsLoopback() || s.Target.Hostname() == "localhost") && r.Header.Get("Origin") == "http://"+r.Host {
		return r.Host
	}
	return s.Target.Host
}

// answersTo reports whether a request's Host can honestly mean the proxy. Any
// other name may be a web page's own, pointed here to read a private server.
func (s *server) answersTo(host string) bool {
	name := strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
	_, err := netip.ParseAddr(name)
	isIP := err == nil
	isLocal := name == "localhost" || strings.HasSuffix(name, ".localhost")
	isOwn := name != "" && strings.EqualFold(name, s.Name)
	return isIP || isLocal || isOwn
}

// keepOnProxy rewrites the redirects and cookies that name the server, for a
// client that knows it as host.
func (s *server) keepOnProxy(header http.Header, host string) {
	header.Del("Alt-Svc")
	if to, err := url.Parse(header.Get("Location")); err == nil && to.Host != "" {
		if to.Scheme == "" {
			to.Scheme = strings.Replace(s.Target.Scheme, "ws", "http", 1)
		}
		if strings.EqualFold(address(to), address(s.Target)) || to.Host == host {
			to.Scheme, to.Host = strings.NewReplacer("https", "http", "wss", "ws").Replace(to.Scheme), host
			header.Set("Location", to.String())
		}
	}
	for i, cookie := range header["Set-Cookie"] {
		header["Set-Cookie"][i] = localCookie(cookie, secure(s.Target))
	}
}

// localCookie drops the attributes that would keep a browser from storing a
// cookie for the proxy, which has another name and no TLS.
func localCookie(cookie string, fromTLS bool) string {
	// Browsers refuse these names without Secure, and most accept Secure on loopback.
	lower := strings.ToLower(cookie)
	downgrade := fromTLS && !strings.HasPrefix(lower, "__secure-") && !strings.HasPrefix(lower, "__host-")
	parts := strings.Split(cookie, ";")
	attributes := slices.DeleteFunc(parts[1:], func(attribute string) bool {
		attribute = strings.ToLower(strings.ReplaceAll(attribute, " ", ""))
		needsTLS := attribute == "secure" || attribute == "samesite=none" || attribute == "partitioned"
		return strings.HasPrefix(attribute, "domain=") || downgrade && needsTLS
	})
	return strings.Join(parts[:1+len(attributes)], ";")
}
