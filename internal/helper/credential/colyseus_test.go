package credential

import "testing"

func TestColyseusJoin(t *testing.T) {
	for name, c := range map[string]struct{ in, want string }{
		"a room with state":     {"\x0a\x09hunter2-x\x06schema\x80\x01", "\x0a\x09MASKEDMAS\x06schema\x80\x01"},
		"a room without state":  {"\x0a\x03abc\x04none", "\x0a\x03MAS\x04none"},
		"the client's answer":   {"\x0a", "\x0a"},
		"a patch":               {"\x0f\x03abc\x04none", "\x0f\x03abc\x04none"},
		"protocol buffers":      {"\x0a\x03ann\x10\x01", "\x0a\x03ann\x10\x01"},
		"a length past the end": {"\x0a\xffabc", "\x0a\xffabc"},
		"nothing":               {"", ""},
	} {
		data := []byte(c.in)
		if got := string(ColyseusJoin(data)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if string(data) != c.in {
			t.Errorf("%s: the argument became %q", name, data)
		}
	}
}
