package replay

import (
	"time"

	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// WindowStart is where a clip's window begins. It is 0 for any other recording.
func (r *Recording) WindowStart() time.Duration {
	cursor := r.Log.Cursor(ttap.Position{})
	var rec record.Record
	// A clip says that it is one in its first record, so no other recording is read further.
	for isClip := false; ; {
		if more, _ := cursor.Next(&rec, ttap.MaxTime); !more { // playing it will tell of an error
			return 0
		}
		var setting record.KeyValue
		if rec.Kind == record.Setting {
			setting, _ = record.Unmarshal[record.KeyValue](rec.Data)
		}
		if isClip = isClip || setting.Key == record.ClipRedactedKey; !isClip {
			return 0
		}
		if setting.Key == record.ClipFromKey {
			return rec.Time
		}
	}
}
