package credential

import "testing"

const webToken = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln"

func TestURL(t *testing.T) {
	for raw, want := range map[string]string{
		"ws://ann:p@ss@h:1/a":                                "ws://MASKED@h:1/a",
		"ws://h/?token=a&room=b%20c&apiKey=c&x-amz-sig=d":    "ws://h/?token=MASKED&room=b%20c&apiKey=MASKED&x-amz-sig=MASKED",
		"ws://h/p/r?sessionId=abc&reconnectionToken=x":       "ws://h/p/r?sessionId=abc&reconnectionToken=MASKED",
		"ws://h/?%74oken=a&user[password]=b&session_id=c":    "ws://h/?%74oken=MASKED&user[password]=MASKED&session_id=MASKED",
		"ws://h/" + webToken + "/x?t=" + webToken:            "ws://h/MASKED/x?t=MASKED",
		"ws://h/?" + webToken:                                "ws://h/?MASKED",
		"ws://h/?u=0123456789abcdef0123456789abcdef":         "ws://h/?u=MASKED",
		"ws://h/?join=%7B%22token%22%3A%22a%22%7D&a=1;key=2": "ws://h/?join=MASKED&a=MASKED",
		"http://h/a;jsessionid=1#access_token=a&state=b":     "http://h/a;jsessionid=MASKED#access_token=MASKED&state=b",
		"ws://h/ws/token/a1b2c3d4e5f6g7h8/room/12":           "ws://h/ws/token/MASKED/room/12",
		"/api-key/QwErTyUiOp.AsDf%3D?a=1":                    "/api-key/MASKED?a=1",
		"ws://h:bad/%zz?pwd=%zz":                             "ws://h:bad/%zz?pwd=MASKED",
	} {
		if got := URL(raw); got != want {
			t.Errorf("URL(%q) = %q, want %q", raw, got, want)
		}
	}
	for _, raw := range []string{
		"ws://h/socket.io/?EIO=4&transport=websocket&sid=Lbo5JLzTotvW3g2LAAAA",
		"wss://auth.test/a1b2c3d4e5f6g7h8/auth/create-account/session/42",
		"wss://h/@ann/play?author=ann&monkey=1&design=2&token=&debug#top",
	} {
		if got := URL(raw); got != raw {
			t.Errorf("URL(%q) = %q, want no change", raw, got)
		}
	}
}

func TestHeader(t *testing.T) {
	for _, c := range [][3]string{
		{"Authorization", "Digest a", Mask},
		{"proxy-authorization", "a", Mask},
		{"Cookie", "a=b", Mask},
		{"X-Api-Key", "a", Mask},
		{"X-Session-Id", "a", Mask},
		{"X-Player", "id " + webToken, "id MASKED"},
		{"X-Player", `{"name":"ann","password":"a \" b","n":1}`, `{"name":"ann","password":"MASKED","n":1}`},
		{"X-Player", `{"auth":{"a":1,"b":2}}`, `{"auth":MASKED`},
		{"X-Player", "Bearer abc", "Bearer MASKED"},
		{"Referer", "http://h/?code=1&map=2", "http://h/?code=MASKED&map=2"},
		{"Origin", "http://localhost:5173", "http://localhost:5173"},
		{"Accept-Language", "en;q=0.9", "en;q=0.9"},
		{"Sec-WebSocket-Protocol", "graphql-transport-ws,v12.stomp", "graphql-transport-ws, v12.stomp"},
		{"Sec-WebSocket-Protocol", "access_token, abc, game", "access_token, MASKED, game"},
		{"Sec-WebSocket-Protocol", "game, bearer.abc, a1b2c3d4e5f6g7h8i9j0, " + webToken, "game, MASKED, MASKED, MASKED"},
	} {
		if got := Header(c[0], c[1]); got != c[2] {
			t.Errorf("%s: %s became %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestSubprotocol(t *testing.T) {
	for chosen, want := range map[string]string{"": "", "game": "game", "token": "token", "abc": Mask, webToken: Mask} {
		if got := Subprotocol(chosen, "game, token, abc"); got != want {
			t.Errorf("%q became %q, want %q", chosen, got, want)
		}
	}
}
