// Package credential masks the secrets that can be recognised in URLs and HTTP
// headers, before they are recorded or shown. When in doubt, it masks.
package credential

import (
	"regexp"
	"slices"
	"strings"
)

// Mask stands in for a secret. It needs no escaping in a URL or a header.
const Mask = "MASKED"

var (
	// A signed or encrypted JSON Web Token starts with `{"` in base64.
	jwt    = regexp.MustCompile(`eyJ[\w-]{4,}(?:\.[\w-]*){2,4}`)
	scheme = regexp.MustCompile(`(?i)\b(bearer|basic)([ +])[\w.~+/=-]+`)
	// A name in JSON, a query or a list of parameters, up to where its value starts.
	assignment = regexp.MustCompile(`([\w.\[\]-]+)(?:"\s*:\s*"?|="?)`)
	userinfo   = regexp.MustCompile(`://[^/?#\s]*@`)

	word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// Long stems count anywhere in a name. Short ones count only as words, or
	// "monkey" and "design" would match.
	secretStem = regexp.MustCompile(`(?i)token|secret|passw|passphrase|passcode|credential|signature|session|sessid|cookie|bearer|ticket|jwt|[cx]srf|` +
		`(api|access|private|server|app)key|auth($|[^o]|ori[sz])`)
	secretWord = regexp.MustCompile(`(?i)^(key|pass|pwd?|sig|code|otp|pin|hmac|assertion)$`)
	encoded    = regexp.MustCompile(`^[\w+/=-]+$`)
)

// secretName reports whether a header or a parameter of this name holds a secret.
func secretName(name string) bool {
	return secretStem.MatchString(name) || slices.ContainsFunc(word.FindAllString(name, -1), secretWord.MatchString)
}

// identifier reports whether a parameter names the player to Colyseus or the
// connection to Socket.IO. Decoding needs both.
func identifier(name string) bool { return name == "sessionId" || name == "sid" }

// random reports whether value looks like a generated key of at least size characters.
func random(value string, size int) bool {
	return len(value) >= size && encoded.MatchString(value) && strings.ContainsAny(value, "0123456789")
}

// Text masks what marks itself as a secret in free text: JSON Web Tokens, bearer
// tokens, a URL's user and password, and values with a telling name.
func Text(text string) string {
	text = jwt.ReplaceAllString(text, Mask)
	text = scheme.ReplaceAllString(text, "${1}${2}"+Mask)
	text = userinfo.ReplaceAllString(text, "://"+Mask+"@")
	var out strings.Builder
	for {
		match := assignment.FindStringSubmatchIndex(text)
		if match == nil {
			return out.String() + text
		}
		name, head := text[match[2]:match[3]], text[:match[1]]
		out.WriteString(head)
		text = text[len(head):]
		if secretName(name) && !identifier(name) {
			out.WriteString(Mask)
			text = text[valueLength(text, strings.HasSuffix(head, `"`)):]
		}
	}
}

// valueLength measures the value that text starts with.
func valueLength(text string, quoted bool) int {
	if !quoted && (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) {
		return len(text) // any part of a nested value may be the secret
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case quoted && c == '"', !quoted && strings.IndexByte("&;,} ", c) >= 0:
			return i
		}
	}
	return len(text)
}
