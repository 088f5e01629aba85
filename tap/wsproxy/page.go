package wsproxy

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/hint"
	"ticktap/tap/internal/probe"
)

// passPage adds the probe to the answer, if that is a page.
func (s *server) passPage(w http.ResponseWriter, r *http.Request) {
	r = r.Clone(r.Context())
	offerInflatable(r.Header)
	probe.AskAfresh(r.Header)
	s.passHTTP(w, r, func(response *http.Response) { s.probe.Inject(response, r.Host) })
}

// ParseOrigin returns the origin of a page's URL, as a browser writes it.
func ParseOrigin(raw string) (string, error) {
	u, err := url.Parse(strings.ToLower(raw))
	if err == nil && u.Hostname() != "" {
		if usualPort, isWeb := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]; isWeb {
			return u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort), nil
		}
	}
	return "", hint.With(fmt.Errorf("%q is not the origin of a page", credential.URL(raw)), "write it as http://localhost:5173")
}
