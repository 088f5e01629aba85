package hint

import "testing"

func TestDidYouMean(t *testing.T) {
	words := []string{"entity_teleport", "entity_look", "ping", "pong"}
	for wrong, want := range map[string]string{
		"entity_telport": "entity_teleport", "EntityTeleport": "entity_teleport", "entity_lok": "entity_look", "pnig": "ping",
		"entity_xxxxport": "", "entity_xxxeport": "entity_teleport", "pack": "", "": "",
	} {
		if want != "" {
			want = `did you mean "` + want + `"? `
		}
		if got := DidYouMean(wrong, words); got != want {
			t.Errorf("%q: %q, want %q", wrong, got, want)
		}
	}
}
