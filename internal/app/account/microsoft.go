package account

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
)

const (
	microsoftHost = "login.microsoftonline.com"
	tokenPath     = "/consumers/oauth2/v2.0/token"
	codePath      = "/consumers/oauth2/v2.0/devicecode"
	scope         = "XboxLive.signin offline_access"
	// pollStep is RFC 8628's default interval, and what each slow_down adds to it, in seconds.
	pollStep = 5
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

func oauthConfig(clientID string) *oauth2.Config {
	return &oauth2.Config{ClientID: clientID, Endpoint: oauth2.Endpoint{
		DeviceAuthURL: "https://" + microsoftHost + codePath,
		TokenURL:      "https://" + microsoftHost + tokenPath,
		AuthStyle:     oauth2.AuthStyleInParams,
	}}
}

// oauthTransport sends the requests of package oauth2 through [services.send], and keeps what came back.
// Failures are explained from that alone, because the package's own errors quote the answer.
type oauthTransport struct {
	services *services
	at       step
	// ctx is the caller's. The package leaves it off its request for a code.
	ctx context.Context
	// extra is added to each form.
	extra url.Values

	last answer
	err  error
	// outages counts the latest requests in a row that the service could not deal with.
	outages   int
	slowDowns int64
}

func (t *oauthTransport) context() context.Context {
	return context.WithValue(t.ctx, oauth2.HTTPClient, &http.Client{Transport: t})
}

// RoundTrip implements [http.RoundTripper].
func (t *oauthTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	maps.Copy(r.PostForm, t.extra)
	t.last, t.err = t.services.postForm(t.ctx, t.at, r.PostForm)
	if t.err != nil || t.last.status == http.StatusTooManyRequests || t.last.status >= http.StatusInternalServerError {
		t.outages++
		return nil, t.failure()
	}
	if t.outages = 0; t.last.code == "slow_down" {
		t.slowDowns++
	}
	if !bytes.HasPrefix(bytes.TrimSpace(t.last.body), []byte("{")) {
		return nil, t.failure() // the package panics on a code that is JSON's null
	}
	return &http.Response{StatusCode: t.last.status, Body: io.NopCloser(bytes.NewReader(t.last.body))}, nil
}

// failure explains the last request, where the step has no words of its own for it.
func (t *oauthTransport) failure() error { return cmp.Or(t.err, t.at.refused(t.last)) }

func (s *services) deviceCode(ctx context.Context, clientID string) (*oauth2.DeviceAuthResponse, Prompt, error) {
	t := &oauthTransport{services: s, ctx: ctx, at: step{"asking Microsoft for a code", microsoftHost, codePath}}
	asked := time.Now()
	code, err := oauthConfig(clientID).DeviceAuth(t.context(), oauth2.SetAuthURLParam("scope", scope))
	switch {
	case t.last.status == http.StatusBadRequest, t.last.status == http.StatusUnauthorized:
		return nil, Prompt{}, t.at.fail("Microsoft does not accept this client id", appAdvice)
	case err != nil, !usable(code, asked):
		return nil, Prompt{}, t.failure()
	}
	life := min(code.Expiry.Sub(asked).Round(time.Second), maxCodeLife)
	code.Expiry = asked.Add(life)
	return code, Prompt{code.VerificationURI, code.UserCode, life}, nil
}

func usable(code *oauth2.DeviceAuthResponse, asked time.Time) bool {
	complete := code.UserCode != "" && code.DeviceCode != "" && code.Expiry.After(asked)
	showsSecret := strings.Contains(code.VerificationURI+code.UserCode, code.DeviceCode)
	return complete && !showsSecret && strings.HasPrefix(code.VerificationURI, "https://")
}

// awaitConsent waits until the user has entered the code. Package oauth2 stops
// polling at the first outage, so it is started again, at half the rate.
func (s *services) awaitConsent(ctx context.Context, clientID string, code *oauth2.DeviceAuthResponse) (*oauth2.Token, error) {
	t := &oauthTransport{services: s, ctx: ctx, at: step{"waiting for the Microsoft sign-in", microsoftHost, tokenPath}}
	for {
		tokens, err := oauthConfig(clientID).DeviceAccessToken(t.context(), code)
		switch {
		case err == nil && tokens.RefreshToken != "":
			return tokens, nil
		case ctx.Err() != nil:
			return nil, t.at.unreachable(ctx, ctx.Err())
		case !time.Now().Before(code.Expiry), t.last.code == "expired_token", t.last.code == "bad_verification_code":
			return nil, t.at.fail("the code expired", "run 'ticktap login' again and enter the new code")
		case t.last.code == "authorization_declined", t.last.code == "access_denied":
			return nil, t.at.fail("it was declined in the browser", "run 'ticktap login' again and accept")
		case t.last.code == "invalid_client":
			return nil, t.at.fail("Microsoft does not accept this client id", appAdvice)
		case t.outages == 0, t.outages == maxPollFailures:
			return nil, t.failure()
		}
		interval := cmp.Or(max(code.Interval, 0), pollStep) + t.slowDowns*pollStep
		code.Interval, t.slowDowns = max(2*interval, int64(t.last.retryAfter)), 0
	}
}

// refresh returns the old refresh token again if Microsoft gives no new one.
func (s *services) refresh(ctx context.Context, e entry) (*oauth2.Token, error) {
	t := &oauthTransport{services: s, ctx: ctx, at: step{"renewing the Microsoft sign-in", microsoftHost, tokenPath}}
	t.extra = url.Values{"scope": {scope}} // the package names no scope in a renewal, and the token must be for Xbox
	tokens, err := oauthConfig(e.ClientID).TokenSource(t.context(), &oauth2.Token{RefreshToken: e.RefreshToken}).Token()
	switch {
	case t.last.code == "invalid_grant", t.last.code == "interaction_required":
		return nil, t.at.fail("it has expired or was revoked", "run 'ticktap login' and sign in as "+e.Name+" again")
	case err != nil:
		return nil, t.failure()
	}
	return tokens, nil
}
