// Package accounttest stands in for Microsoft, Xbox and Mojang on loopback.
package accounttest

import (
	"crypto/md5"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// ClientID is the only app that the stand-in knows.
const ClientID = "11111111-2222-3333-4444-555555555555"

// The services' paths.
const (
	DeviceCode = "/consumers/oauth2/v2.0/devicecode"
	Token      = "/consumers/oauth2/v2.0/token"
	XboxUser   = "/user/authenticate"
	XSTS       = "/xsts/authorize"
	GameToken  = "/authentication/login_with_xbox"
	Profile    = "/minecraft/profile"
	Join       = "/session/minecraft/join"
)

// StandIn fails its test on a request that is not the documented one. Its
// tokens read SECRET.kind.player.serial, so that a leak is easy to find.
type StandIn struct {
	URL string

	t       testing.TB
	tokens  *regexp.Regexp
	mu      sync.Mutex
	player  string
	serial  int
	spent   map[string]bool
	calls   map[string]int
	planned map[string][]http.HandlerFunc
	joins   []string
}

// New starts a stand-in at which Alex signs in.
func New(t testing.TB) *StandIn {
	s := &StandIn{t: t, tokens: regexp.MustCompile(`SECRET\.\w+\.(\w+)\.(\d+)`), player: "Alex",
		spent: map[string]bool{}, calls: map[string]int{}, planned: map[string][]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// SignInAs says who enters the next code.
func (s *StandIn) SignInAs(player string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.player = player
}

// Plan queues answers that path gives in place of its usual one.
func (s *StandIn) Plan(path string, answers ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.planned[path] = append(s.planned[path], answers...)
}

// Calls counts the requests for path.
func (s *StandIn) Calls(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[path]
}

// Joins lists the accepted joins as "player hash", with commas between.
func (s *StandIn) Joins() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.joins, ", ")
}

// Answer replies with a status and a body.
func Answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may hang up on a long one
	}
}

func (s *StandIn) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		s.t.Error(err)
	}
	s.choose(r, string(body))(w, r)
}

func (s *StandIn) choose(r *http.Request, body string) http.HandlerFunc {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := r.URL.Path
	s.calls[path]++
	if queue := s.planned[path]; len(queue) > 0 {
		s.planned[path] = queue[1:]
		return queue[0]
	}
	player, serial := s.player, ""
	if m := s.tokens.FindStringSubmatch(body + r.Header.Get("Authorization")); m != nil {
		player, serial = m[1], m[2]
	}
	s.serial++
	held := func(kind string) string { return "SECRET." + kind + "." + player + "." + serial }
	issue := func(kind string) string { return fmt.Sprintf("SECRET.%s.%s.%d", kind, player, s.serial) }
	ok := func(format string, args ...any) http.HandlerFunc { return Answer(200, fmt.Sprintf(format, args...)) }
	id := fmt.Sprintf("%x", md5.Sum([]byte(player)))
	const (
		scope     = "&scope=XboxLive.signin+offline_access"
		microsoft = `{"token_type":"Bearer","expires_in":3600,"access_token":%q,"refresh_token":%q}`
		xbox      = `{"Token":%q,"DisplayClaims":{"xui":[{"uhs":"77"}]}}`
	)
	switch {
	case path == DeviceCode && isForm(r, body, scope):
		return ok(`{"device_code":%q,"user_code":"ABCD1234","verification_uri":"https://www.microsoft.com/link","expires_in":900,"interval":1}`, issue("device"))
	case path == Token && isForm(r, body, "&grant_type=urn:ietf:params:oauth:grant-type:device_code&device_code="+held("device")):
		return ok(microsoft, issue("microsoft"), issue("refresh"))
	case path == Token && isForm(r, body, scope+"&grant_type=refresh_token&refresh_token="+held("refresh")):
		if s.spent[held("refresh")] {
			return Answer(400, `{"error":"invalid_grant"}`)
		}
		s.spent[held("refresh")] = true
		return ok(microsoft, issue("microsoft"), issue("refresh"))
	case path == XboxUser && isJSON(r, body, `{"Properties":{"AuthMethod":"RPS","SiteName":"user.auth.xboxlive.com","RpsTicket":"d=%s"},
		"RelyingParty":"http://auth.xboxlive.com","TokenType":"JWT"}`, held("microsoft")):
		return ok(xbox, issue("user"))
	case path == XSTS && isJSON(r, body, `{"Properties":{"SandboxId":"RETAIL","UserTokens":[%q]},
		"RelyingParty":"rp://api.minecraftservices.com/","TokenType":"JWT"}`, held("user")):
		return ok(xbox, issue("xsts"))
	case path == GameToken && isJSON(r, body, `{"identityToken":"XBL3.0 x=77;%s"}`, held("xsts")):
		return ok(`{"access_token":%q,"token_type":"Bearer","expires_in":86400}`, issue("game"))
	case path == Profile && r.Method == http.MethodGet && r.Header.Get("Authorization") == "Bearer "+held("game"):
		return ok(`{"id":%q,"name":%q,"skins":[],"capes":[]}`, id, player)
	case path == Join:
		var join struct{ ServerID string }
		if json.Unmarshal([]byte(body), &join) == nil &&
			isJSON(r, body, `{"accessToken":%q,"selectedProfile":%q,"serverId":%q}`, held("game"), id, join.ServerID) {
			s.joins = append(s.joins, player+" "+join.ServerID)
			return Answer(204, "")
		}
	}
	s.t.Errorf("undocumented request: %s %s %v %s", r.Method, r.URL, r.Header, body)
	return Answer(400, "")
}

func isForm(r *http.Request, body, fields string) bool {
	got, err := url.ParseQuery(body)
	want, _ := url.ParseQuery("client_id=" + ClientID + fields)
	return err == nil && r.Method == http.MethodPost && r.Header.Get("Content-Type") == "application/x-www-form-urlencoded" && reflect.DeepEqual(got, want)
}

func isJSON(r *http.Request, body, format string, args ...any) bool {
	var got, want any
	return r.Method == http.MethodPost && r.Header.Get("Content-Type") == "application/json" && r.Header.Get("Accept") == "application/json" &&
		json.Unmarshal([]byte(body), &got) == nil && json.Unmarshal(fmt.Appendf(nil, format, args...), &want) == nil && reflect.DeepEqual(got, want)
}
