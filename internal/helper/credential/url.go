package credential

import (
	"net/url"
	"strings"
)

// keySize is the length from which a random query value is taken for a key,
// whatever its name. Room ids and cache busters are shorter.
const keySize = 32

// announcedSize is that length for a path segment that follows a telling one.
const announcedSize = 12

// URL masks the user, the password, secret segments and parameters, and leaves the rest
// as it was written. raw need not parse, so that errors can quote it.
func URL(raw string) string {
	raw, fragment, hasFragment := strings.Cut(raw, "#")
	raw, query, hasQuery := strings.Cut(raw, "?")
	masked := segments(Text(raw))
	if hasQuery {
		masked += "?" + parameters(query)
	}
	if hasFragment {
		masked += "#" + parameters(fragment)
	}
	return masked
}

// segments masks keys as in /token/KEY. Lower-case words, as in /auth/create-account, are routes.
func segments(address string) string {
	parts := strings.Split(address, "/")
	first := 1
	if len(parts) > 2 && strings.HasSuffix(parts[0], ":") && parts[1] == "" {
		first = 4 // a host announces nothing
	}
	for i := len(parts) - 1; i >= first; i-- {
		opaque := len(parts[i]) >= announcedSize && strings.Trim(parts[i], "abcdefghijklmnopqrstuvwxyz-_.") != ""
		if opaque && secretName(unescape(parts[i-1])) {
			parts[i] = Mask
		}
	}
	return strings.Join(parts, "/")
}

func parameters(query string) string {
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, named := strings.Cut(pair, "=")
		switch {
		case secretValue(name):
			pairs[i] = Mask
		case !named, value == "", identifier(name) && Text(value) == value:
		case secretName(unescape(name)), secretValue(value):
			pairs[i] = name + "=" + Mask
		}
	}
	return strings.Join(pairs, "&")
}

// secretValue also looks into values that are themselves a URL or JSON.
func secretValue(value string) bool {
	value = unescape(value)
	return random(value, keySize) || Text(value) != value
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
