package credential

import (
	"slices"
	"strings"
)

// protocolKeySize is the length from which a random subprotocol is taken for a
// key. Browsers can't set headers on a WebSocket, so pages send keys this way.
const protocolKeySize = 20

// Header returns the value of an HTTP header with its secrets masked.
func Header(name, value string) string {
	switch lower := strings.ToLower(name); {
	case lower == "sec-websocket-protocol":
		return strings.Join(maskProtocols(splitList(value)), ", ")
	case secretName(name):
		return Mask
	case lower == "referer", strings.HasSuffix(lower, "-url"), strings.HasSuffix(lower, "-uri"):
		return URL(value)
	}
	return Text(value)
}

// Subprotocol masks the server's choice as [Header] masks it in the client's offer.
func Subprotocol(chosen, offer string) string {
	offered := append(splitList(offer), chosen)
	return maskProtocols(offered)[slices.Index(offered, chosen)]
}

func splitList(list string) []string {
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}

// maskProtocols knows three habits: a key alone, a key joined to a label as in
// "bearer.KEY", and a key after a label as in "access_token, KEY".
func maskProtocols(offered []string) []string {
	masked := slices.Clone(offered)
	for i, protocol := range offered {
		switch {
		case protocol == "":
		case i > 0 && label(offered[i-1]),
			secretName(protocol) && !label(protocol),
			Text(protocol) != protocol,
			slices.ContainsFunc(strings.Split(protocol, "."), func(part string) bool { return random(part, protocolKeySize) }):
			masked[i] = Mask
		}
	}
	return masked
}

// label reports whether protocol only announces a secret.
func label(protocol string) bool {
	return slices.Contains([]string{
		"accesstoken", "apikey", "auth", "authorization", "authtoken", "basic", "bearer", "jwt", "key", "password", "session", "ticket", "token",
	}, strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(protocol)))
}
