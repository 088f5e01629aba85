// Package account signs in to Minecraft accounts, keeps their tokens, and
// vouches for a player to an online-mode server.
//
// No error from this package holds a token. A service may echo what it was
// sent, so its text is matched against known codes and never quoted.
package account

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"time"

	"ticktap/internal/helper/hint"
)

const (
	standInVariable = "TICKTAP_AUTH_URL"
	// requestTimeout leaves time to tell the player why, for a server drops a login after 30 s.
	requestTimeout = 15 * time.Second
	// maxAnswer bounds memory. The longest real answers are a few kilobytes.
	maxAnswer = 1 << 20
)

// step is one request of the chain.
type step struct{ name, host, path string }

func (s step) fail(cause, advice string) error {
	return hint.With(errors.New(s.name+": "+cause), advice)
}

func (s step) garbled() error {
	return s.fail("the answer from "+s.host+" is not the documented one", "check for a proxy or captive portal in the way, and try again")
}

// refused explains a status that the step has no words of its own for.
func (s step) refused(a answer) error {
	status := fmt.Sprintf("%s answered HTTP %d", s.host, a.status)
	switch {
	case a.status == http.StatusTooManyRequests && a.retryAfter > 0:
		return s.fail("too many requests", fmt.Sprintf("wait %d s and try again", a.retryAfter))
	case a.status == http.StatusTooManyRequests:
		return s.fail("too many requests", "wait a few minutes and try again")
	case a.status >= http.StatusInternalServerError:
		return s.fail(status, "the service is in trouble: try again later")
	case a.status >= http.StatusBadRequest:
		return s.fail(status, "run 'ticktap login' again")
	case a.status >= http.StatusMultipleChoices:
		return s.fail(status+", a redirect, which is never followed", "check for a proxy or captive portal in the way, and try again")
	}
	return s.garbled()
}

// unreachable quotes only the network's own errors: net/http's may hold a piece of the answer.
func (s step) unreachable(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return hint.With(fmt.Errorf("%s: %w", s.name, ctx.Err()), "try again")
	}
	cause := "the answer broke off or is not HTTP"
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		cause = "timed out"
	} else if e, ok := errors.AsType[*net.OpError](err); ok {
		cause = e.Err.Error()
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		cause = "its certificate is not trusted"
	}
	return s.fail("no answer from "+s.host+": "+cause, "check the network connection and try again")
}

// answer is what a service said.
type answer struct {
	status int
	// retryAfter is in seconds, and 0 if unknown.
	retryAfter uint64
	body       []byte
	// code and xErr are the reason for a refusal, if it gives one.
	code string
	xErr int64
}

// into reports whether the answer is a success that fits v.
func (a answer) into(v any) bool {
	return a.status == http.StatusOK && json.Unmarshal(a.body, v) == nil
}

// services talks to Microsoft, Xbox and Mojang, or to one stand-in for them all.
type services struct {
	client  *http.Client
	standIn string
	now     func() time.Time
}

func newServices() (*services, error) {
	s := &services{now: time.Now, client: &http.Client{
		Timeout:   requestTimeout,
		Transport: newTransport(),
		// A redirect would carry the request's token to wherever it points.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if raw := os.Getenv(standInVariable); raw != "" {
		u, err := url.Parse(raw)
		if err != nil || u.Scheme != "http" || u.User != nil || !isLoopback(u.Hostname()) {
			return nil, hint.With(errors.New(standInVariable+" is not a loopback http URL"), "unset it, or name a stand-in such as http://127.0.0.1:8000")
		}
		s.standIn = "http://" + u.Host
	}
	return s, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

func (s *services) postForm(ctx context.Context, to step, form url.Values) (answer, error) {
	return s.send(ctx, to, http.MethodPost, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode()))
}

func (s *services) postJSON(ctx context.Context, to step, request any) (answer, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return answer{}, fmt.Errorf("%s: %w", to.name, err)
	}
	return s.send(ctx, to, http.MethodPost, http.Header{"Content-Type": {"application/json"}}, body)
}

// send fails only if there is no whole answer. The status is the caller's to judge.
func (s *services) send(ctx context.Context, to step, method string, header http.Header, body []byte) (answer, error) {
	origin := "https://" + to.host
	if s.standIn != "" {
		origin = s.standIn
	}
	request, err := http.NewRequestWithContext(ctx, method, origin+to.path, bytes.NewReader(body))
	if err != nil {
		return answer{}, fmt.Errorf("%s: %w", to.name, err)
	}
	request.Header = header
	header.Set("Accept", "application/json")
	header.Set("User-Agent", "ticktap")
	request.Close = true // requests are rare, so an idle connection would only go stale
	response, err := s.client.Do(request)
	if err != nil {
		return answer{}, to.unreachable(ctx, err)
	}
	defer response.Body.Close()
	a := answer{status: response.StatusCode}
	if a.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer+1)); err != nil {
		return answer{}, to.unreachable(ctx, err)
	}
	if len(a.body) > maxAnswer {
		return answer{}, to.garbled()
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		a.retryAfter = seconds
	}
	var reason struct {
		Error string
		XErr  int64
	}
	if json.Unmarshal(a.body, &reason) == nil {
		a.code, a.xErr = reason.Error, reason.XErr
	}
	return a, nil
}
