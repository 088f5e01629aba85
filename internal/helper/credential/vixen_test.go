package credential

import "testing"

func TestVixenSecretsAreMasked(t *testing.T) {
	const greeting, join, welcome = "s\x03\x01\x00\x00\x00", "c\x00\x00\x01\x01hashhash", "s\x00\x00\x02\x01tick"
	// A message starts with its sender. The last of each is compared.
	for name, c := range map[string]struct {
		messages []string
		want     string
	}{
		"a join":              {[]string{greeting, "s\x02\x00", join + "\x07hunter2\x03tok"}, join + "\x07MASKEDM\x03MAS"},
		"a welcome":           {[]string{greeting, welcome + "\x03tok\x03ann"}, welcome + "\x03MAS\x03MAS"},
		"no greeting":         {[]string{join + "\x02pw\x00"}, join + "\x02MA\x00"},
		"a second join":       {[]string{join + "\x00\x00", join + "\x02pw\x00"}, join + "\x02MA\x00"},
		"a cut join":          {[]string{greeting, join + "\x07hun"}, join + "MASK"},
		"a longer welcome":    {[]string{greeting, welcome + "\x01t\x01imore"}, welcome + "\x01M\x01MMASK"},
		"another game":        {[]string{join + "\x07hun"}, join + "\x07hun"},
		"another game, later": {[]string{greeting, "chello", join + "\x02pw\x00"}, join + "\x02pw\x00"},
		"a snapshot":          {[]string{welcome + "\x00\x00", "s\x00\x02\x06\x01tick\x00"}, "s\x00\x02\x06\x01tick\x00"},
	} {
		var v Vixen
		var got string
		for _, m := range c.messages {
			data := []byte(m[1:])
			if got = m[:1] + string(v.Mask(data, m[0] == 'c')); string(data) != m[1:] {
				t.Errorf("%s: the original was changed", name)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
