package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	at "ticktap/internal/app/account/accounttest"
	"ticktap/internal/helper/hint"
)

// world is a stand-in, an empty cache, and a clock for the age of tokens.
type world struct {
	*at.StandIn
	t        *testing.T
	services *services
	now      time.Time

	signingIn bool
	asked     time.Time
	waits     []time.Duration
	shown     Prompt
	profile   Profile
}

func newWorld(t *testing.T) *world {
	w := &world{StandIn: at.New(t), t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	t.Setenv(standInVariable, w.URL)
	t.Setenv(tokenVariable, "")
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var err error
	w.services, err = newServices()
	must(t, err)
	w.services.now = func() time.Time { return w.now }
	w.services.client.Transport = w
	return w
}

// RoundTrip notes the seconds that passed before each poll.
func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	if w.signingIn {
		if r.URL.Path == at.Token {
			w.waits = append(w.waits, time.Since(w.asked)/time.Second)
		}
		w.asked = time.Now()
	}
	return http.DefaultTransport.RoundTrip(r)
}

// login runs in a bubble, where the waits between polls take no real time.
func (w *world) login() (err error) {
	synctest.Test(w.t, func(t *testing.T) {
		w.signingIn = true
		w.profile, err = w.services.login(t.Context(), at.ClientID, func(p Prompt) { w.shown = p })
		w.signingIn = false
	})
	return err
}

func (w *world) signIn(players ...string) {
	for _, p := range players {
		w.SignInAs(p)
		must(w.t, w.login())
	}
}

func (w *world) open(o Options) *Keyring {
	k, err := Open(o)
	must(w.t, err)
	k.services = w.services
	return k
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// fails wants one line, with advice and every part, and with no token anywhere in the chain.
func fails(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", parts)
	}
	text := err.Error() + "; " + hint.Of(err)
	for e := err; e != nil; e = errors.Unwrap(e) {
		text += " | " + e.Error()
	}
	if hint.Of(err) == "" || strings.Contains(text, "SECRET") || strings.Contains(text, "\n") ||
		slices.ContainsFunc(parts, func(p string) bool { return !strings.Contains(text, p) }) {
		t.Errorf("got %q, want %q", text, parts)
	}
}

func oauthError(code string) http.HandlerFunc {
	return at.Answer(400, `{"error":"`+code+`","error_description":"about SECRET"}`)
}

func rateLimit(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Retry-After", "42")
	w.WriteHeader(429)
}

func TestLoginPollsAsTold(t *testing.T) {
	w := newWorld(t)
	pending := oauthError("authorization_pending")
	w.Plan(at.Token, pending, oauthError("slow_down"), pending, at.Answer(503, ""), rateLimit)
	must(t, w.login())
	equal(t, w.profile.Name, "Alex")
	equal(t, w.shown, Prompt{"https://www.microsoft.com/link", "ABCD1234", 15 * time.Minute})
	equal(t, fmt.Sprintf("%d", w.waits), "[1 1 6 6 12 42]")
}

func TestLoginStopsWhenTheCodeRunsOut(t *testing.T) {
	w := newWorld(t)
	w.Plan(at.DeviceCode, at.Answer(200, `{"device_code":"SECRET","user_code":"A","verification_uri":"https://x.example","expires_in":12}`))
	w.Plan(at.Token, slices.Repeat([]http.HandlerFunc{oauthError("authorization_pending")}, 9)...)
	fails(t, w.login(), "the code expired")
	equal(t, fmt.Sprintf("%d", w.waits), "[5 5]")
}

func TestLoginIsCancelled(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := w.services.login(ctx, at.ClientID, func(Prompt) { cancel() })
	equal(t, errors.Is(err, context.Canceled), true)
}

func TestDocumentedRefusals(t *testing.T) {
	for _, c := range []struct {
		path          string
		answer        http.HandlerFunc
		cause, advice string
	}{
		{at.DeviceCode, oauthError("invalid_client"), "for a code: Microsoft does not accept", "public client"},
		{at.Token, oauthError("expired_token"), "Microsoft sign-in: the code expired", "new code"},
		{at.Token, oauthError("authorization_declined"), "Microsoft sign-in: it was declined", "accept"},
		{at.Token, oauthError("invalid_client"), "Microsoft sign-in: Microsoft does not accept", "public client"},
		{at.XSTS, at.Answer(401, `{"XErr":2148916233,"Message":"SECRET"}`), "(XSTS): this Microsoft account has no Xbox profile", "xbox.com"},
		{at.XSTS, at.Answer(401, `{"XErr":2148916238}`), "(XSTS): this is a child's account", "family"},
		{at.XSTS, at.Answer(401, `{"XErr":2148916235}`), "XErr 2148916235", "xbox.com"},
		{at.GameToken, at.Answer(403, `{"errorMessage":"Invalid app registration"}`), "game's token: Mojang has not approved", "mce-reviewappid"},
		{at.GameToken, at.Answer(403, `{"error":"FORBIDDEN","details":{"reason":"ACCOUNT_SUSPENDED"},"errorMessage":"SECRET"}`), "game's token: this account is suspended", "another account"},
		{at.Profile, at.Answer(404, `{"error":"NOT_FOUND"}`), "profile: this account does not own", "launcher"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			w := newWorld(t)
			w.Plan(c.path, c.answer)
			fails(t, w.login(), c.cause, c.advice)
			nothingCached(t, w.open(Options{}))
		})
	}
}

func TestEveryStepSurvivesEveryBadAnswer(t *testing.T) {
	raw := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(conn, text)
				conn.Close()
			}
		}
	}
	steps := map[string]string{at.DeviceCode: "for a code: ", at.Token: "Microsoft sign-in: ", at.XboxUser: "to Xbox: ",
		at.XSTS: "(XSTS): ", at.GameToken: "game's token: ", at.Profile: "profile: ", at.Join: "joining as Alex: "}
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   string
	}{
		"rate limit": {rateLimit, "wait 42 s"},
		"outage":     {at.Answer(503, "SECRET"), "try again later"},
		"echo":       {at.Answer(418, `{"error":"SECRET","errorMessage":"SECRET"}`), "HTTP 418"},
		"portal":     {at.Answer(200, "<html>SECRET"), "not the documented one"},
		"null":       {at.Answer(200, "null"), "not the documented one"},
		"hollow":     {at.Answer(200, "{}"), "not the documented one"},
		"huge":       {at.Answer(500, strings.Repeat(" ", maxAnswer+1)), "not the documented one"},
		"redirect":   {http.RedirectHandler("/elsewhere?SECRET", http.StatusTemporaryRedirect).ServeHTTP, "never followed"},
		"not HTTP":   {raw("SECRET\r\n\r\n"), "is not HTTP"},
		"cut":        {raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nSECRET"), "broke off"},
	} {
		for path, step := range steps {
			t.Run(name+path, func(t *testing.T) {
				w := newWorld(t)
				w.Plan(path, slices.Repeat([]http.HandlerFunc{c.answer}, maxPollFailures)...)
				err := w.login()
				if path == at.Join {
					err = w.open(Options{}).Join(t.Context(), "Alex", "1")
				}
				fails(t, err, step, c.want)
				equal(t, w.Calls("/elsewhere"), 0)
			})
		}
	}
}

func TestASilentServiceTimesOut(t *testing.T) {
	w := newWorld(t)
	equal(t, w.services.client.Timeout, requestTimeout)
	w.services.client.Timeout = time.Nanosecond
	w.Plan(at.DeviceCode, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	// Not in a bubble, whose clock stands still while a socket is waited for.
	_, err := w.services.login(t.Context(), at.ClientID, func(Prompt) {})
	fails(t, err, "for a code: no answer from login.microsoftonline.com: timed out")
}

// Nothing is sent here: the addresses are only parsed.
func TestOnlyLoopbackStandsIn(t *testing.T) {
	for raw, want := range map[string]string{
		"http://127.0.0.1:8000/ignored": "http://127.0.0.1:8000", "http://[::1]:1": "http://[::1]:1", "http://localhost": "http://localhost",
		"https://127.0.0.1": "", "127.0.0.1:8000": "", "http://192.0.2.1": "", "http://localhost.example": "",
		"http://127.0.0.1@x.example": "", "http://a:SECRET@127.0.0.1": "", "http://": "",
	} {
		t.Setenv(standInVariable, raw)
		s, err := newServices()
		if want == "" {
			fails(t, err, "not a loopback http URL")
			continue
		}
		must(t, err)
		equal(t, s.standIn, want)
	}
}
