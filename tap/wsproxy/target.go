package wsproxy

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/hint"
)

// ParseURL reads a server's address. http:// and https:// stand for ws:// and wss://.
func ParseURL(raw string) (*url.URL, error) {
	target, err := parseURL(strings.TrimSpace(raw))
	if err == nil {
		return target, nil
	}
	// In a URL that doesn't parse, a password may be anywhere before an @.
	if at := strings.LastIndexByte(raw, '@'); at >= 0 {
		raw = credential.Mask + raw[at:]
	}
	return nil, hint.With(fmt.Errorf("%q is not a WebSocket URL: %w", credential.URL(raw), err),
		"write it as ws://localhost:3000 or wss://game.example/path")
}

func parseURL(raw string) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(raw, "://")
	scheme = strings.Replace(strings.ToLower(scheme), "http", "ws", 1)
	if scheme != "ws" && scheme != "wss" {
		return nil, errors.New("it must start with ws:// or wss://")
	}
	target, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		return nil, errors.New("its host, port or escapes are malformed") // err quotes credentials
	}
	if target.Hostname() == "" {
		return nil, errors.New("it names no host")
	}
	if port, err := strconv.ParseUint(portOf(target), 10, 16); err != nil || port == 0 {
		return nil, errors.New("the port must be from 1 to 65535")
	}
	target.Fragment, target.RawFragment = "", ""
	return target, nil
}

// Trust returns TLS settings that accept the certificates in the PEM file at
// caPath, if given, beside the system's. With insecure they accept any.
func Trust(caPath string, insecure bool) (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: insecure}
	if caPath == "" {
		return config, nil
	}
	const advice = "--ca takes a PEM file, which has the line -----BEGIN CERTIFICATE-----"
	pem, err := os.ReadFile(caPath)
	if err != nil {
		return nil, hint.With(fmt.Errorf("can't read the certificate: %w", err), advice)
	}
	if config.RootCAs, err = x509.SystemCertPool(); err != nil {
		config.RootCAs = x509.NewCertPool()
	}
	if !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, hint.With(fmt.Errorf("%s holds no certificate", caPath), advice)
	}
	return config, nil
}

func secure(u *url.URL) bool { return u.Scheme == "wss" || u.Scheme == "https" }

func portOf(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Port()
	case secure(u):
		return "443"
	}
	return "80"
}

func address(u *url.URL) string { return net.JoinHostPort(u.Hostname(), portOf(u)) }

// socketURL is where a client's WebSocket goes. The proxy's root stands for
// the target's own path and query, and other paths pass as they are.
func socketURL(target, asked *url.URL) *url.URL {
	u := *target
	switch {
	case asked.Path != "" && asked.Path != "/":
		u.Path, u.RawPath, u.RawQuery = asked.Path, asked.RawPath, asked.RawQuery
	case u.RawQuery != "" && asked.RawQuery != "":
		u.RawQuery += "&" + asked.RawQuery
	default:
		u.RawQuery += asked.RawQuery
	}
	if u.Path == "" {
		u.Path = "/"
	}
	return &u
}
