package account

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	microsoftHost = "login.microsoftonline.com"
	tokenPath     = "/consumers/oauth2/v2.0/token"
	scope         = "XboxLive.signin offline_access"
	// pollStep is RFC 8628's default interval, and what each slow_down adds to it.
	pollStep = 5 * time.Second
	// maxCodeLife bounds the wait, whatever the service says. Real codes last 15 minutes.
	maxCodeLife = time.Hour
	// maxPollFailures rides out a short outage while the user types, but not a long one.
	maxPollFailures = 3

	appAdvice = "check --client-id: the Azure app must accept personal Microsoft accounts and allow public client flows"
)

// Prompt is what the user must do in a browser.
type Prompt struct {
	URL, Code string
	// Life is how long the code works.
	Life time.Duration
}

type deviceCode struct {
	Secret    string `json:"device_code"`
	UserCode  string `json:"user_code"`
	URL       string `json:"verification_uri"`
	ExpiresIn int32  `json:"expires_in"`
	Interval  int32  `json:"interval"`
}

func (d deviceCode) life() time.Duration {
	return min(time.Duration(d.ExpiresIn)*time.Second, maxCodeLife)
}

type microsoftTokens struct {
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
}

func (s *services) deviceCode(ctx context.Context, clientID string) (code deviceCode, err error) {
	at := step{"asking Microsoft for a code", microsoftHost, "/consumers/oauth2/v2.0/devicecode"}
	a, err := s.postForm(ctx, at, url.Values{"client_id": {clientID}, "scope": {scope}})
	switch {
	case err != nil:
		return code, err
	case a.status == http.StatusBadRequest, a.status == http.StatusUnauthorized:
		return code, at.fail("Microsoft does not accept this client id", appAdvice)
	case !a.into(&code), code.UserCode == "", code.ExpiresIn <= 0, !strings.HasPrefix(code.URL, "https://"),
		code.Secret == "", strings.Contains(code.URL+code.UserCode, code.Secret):
		return code, at.refused(a)
	}
	return code, nil
}

// awaitConsent polls until the user has entered the code, as RFC 8628 says.
func (s *services) awaitConsent(ctx context.Context, clientID string, code deviceCode) (tokens microsoftTokens, err error) {
	at := step{"waiting for the Microsoft sign-in", microsoftHost, tokenPath}
	form := url.Values{"client_id": {clientID}, "device_code": {code.Secret}, "grant_type": {"urn:ietf:params:oauth:grant-type:device_code"}}
	expired := at.fail("the code expired", "run 'ticktap login' again and enter the new code")
	interval := pollStep
	if code.Interval > 0 {
		interval = time.Duration(code.Interval) * time.Second
	}
	failures := 0
	deadline := s.now().Add(code.life())
	for pause := time.Duration(0); s.now().Before(deadline); pause = interval {
		if err := s.wait(ctx, min(pause, deadline.Sub(s.now()))); err != nil {
			return tokens, at.unreachable(ctx, err)
		}
		a, err := s.postForm(ctx, at, form)
		if err == nil && (a.status == http.StatusTooManyRequests || a.status >= http.StatusInternalServerError) {
			err = at.refused(a)
		}
		if err != nil {
			if failures++; failures == maxPollFailures {
				return tokens, err
			}
			interval = max(2*interval, time.Duration(a.retryAfter)*time.Second)
			continue
		}
		failures = 0
		switch a.code {
		case "authorization_pending":
		case "slow_down":
			interval += pollStep
		case "expired_token", "bad_verification_code":
			return tokens, expired
		case "authorization_declined", "access_denied":
			return tokens, at.fail("it was declined in the browser", "run 'ticktap login' again and accept")
		case "invalid_client":
			return tokens, at.fail("Microsoft does not accept this client id", appAdvice)
		default:
			if !a.into(&tokens) || tokens.Access == "" || tokens.Refresh == "" {
				return tokens, at.refused(a)
			}
			return tokens, nil
		}
	}
	return tokens, expired
}

// refresh may return no new refresh token, and then the old one stays good.
func (s *services) refresh(ctx context.Context, e entry) (tokens microsoftTokens, err error) {
	at := step{"renewing the Microsoft sign-in", microsoftHost, tokenPath}
	a, err := s.postForm(ctx, at, url.Values{"client_id": {e.ClientID}, "grant_type": {"refresh_token"}, "refresh_token": {e.RefreshToken}, "scope": {scope}})
	switch {
	case err != nil:
		return tokens, err
	case a.code == "invalid_grant", a.code == "interaction_required":
		return tokens, at.fail("it has expired or was revoked", "run 'ticktap login' and sign in as "+e.Name+" again")
	case !a.into(&tokens), tokens.Access == "":
		return tokens, at.refused(a)
	}
	return tokens, nil
}
