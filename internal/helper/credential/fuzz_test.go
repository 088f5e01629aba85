package credential_test

import (
	"bytes"
	"net/url"
	"strings"
	"testing"

	"ticktap/internal/helper/credential"
)

func FuzzSecretsAreMaskedInAnyCompany(f *testing.F) {
	for _, seed := range []string{"", "room=1", "a=%zz&b", "x=eyJhbGciOiJIUzI1NiJ9.e30.c2ln", "\x0a\x03abc\x06schema", "ws://a:b@c/;d=e"} {
		f.Add(seed)
	}
	const secret = "hunter2hunter2"
	f.Fuzz(func(t *testing.T, noise string) {
		if strings.Contains(noise, "hunter2") {
			return
		}
		for _, masked := range []string{
			credential.URL("ws://game.test/?" + noise + "&token=" + secret),
			credential.URL("ws://game.test/?token=" + secret + "&" + noise),
			credential.URL("ws://" + url.UserPassword(noise, secret).String() + "@game.test/" + noise),
			credential.Header("Cookie", noise+"; session="+secret),
			credential.Header("Authorization", "Bearer "+secret+noise),
			credential.Text(noise + "\n(Bearer " + secret + ")"),
			credential.Subprotocol(noise, noise),
		} {
			if strings.Contains(masked, secret) {
				t.Errorf("the secret shows in %q", masked)
			}
		}
		data := []byte(noise)
		if masked := credential.ColyseusJoin(data); len(masked) != len(data) || !bytes.Equal(data, []byte(noise)) {
			t.Errorf("%q became %q, and its copy %q", noise, data, masked)
		}
	})
}
