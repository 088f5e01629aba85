package safetext

import "testing"

func TestLine(t *testing.T) {
	if got, want := Line("a\x1b[2J\u009b\u202e\xff\n豚"), "a\ufffd[2J\ufffd\ufffd\ufffd 豚"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSON(t *testing.T) {
	if got, want := string(JSON([]byte("\"é\u009b2J\x7f\"\n"))), "\"é\\u009b2J\\u007f\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
