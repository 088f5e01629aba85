package credential

import (
	"net/url"
	"strings"
)

// keySize is the length from which a random query value is taken for a key,
// whatever its name. Room ids and cache busters are shorter.
const keySize = 32

// URL masks the user, the password and secret parameters, and leaves the rest
// as it was written. raw need not parse, so that errors can quote it.
func URL(raw string) string {
	raw, fragment, hasFragment := strings.Cut(raw, "#")
	raw, query, hasQuery := strings.Cut(raw, "?")
	masked := Text(raw)
	if hasQuery {
		masked += "?" + parameters(query)
	}
	if hasFragment {
		masked += "#" + parameters(fragment)
	}
	return masked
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
