package replay

import (
	"time"

	"ticktap/replay/record"
)

// WindowStart is where a clip's window begins. It is 0 for any other recording.
func (r *Recording) WindowStart() time.Duration {
	s := NewSession(r.Log, Options{})
	// A clip says that it is one at time 0, so that no other recording is played further.
	if s.PlayTo(0) != nil || !s.hasSetting(record.ClipRedactedKey) || s.PlayTo(r.Log.Horizon()) != nil {
		return 0
	}
	return s.From()
}

func (s *Session) hasSetting(key string) bool {
	for _, setting := range s.settings {
		if setting.Key == key {
			return true
		}
	}
	return false
}
