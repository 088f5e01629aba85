package replay

import (
	"reflect"
	"testing"
)

func TestAPreparedSeekEqualsAPlainOne(t *testing.T) {
	rec, err := Open("sample:jitter")
	if err != nil {
		t.Fatal(err)
	}
	load := func(line *Timeline) *Timeline {
		if _, err := line.Load(1 << 30); err != nil {
			t.Fatal(err)
		}
		return line
	}
	plain, prepared := load(NewTimeline(rec.Log, Options{})), load(NewTimeline(rec.Log, Options{}))
	for _, restart := range []bool{false, true} {
		ready, err := prepared.PrepareSeek(1, 100)(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if restart {
			prepared.Restart(Options{})
			load(prepared)
		}
		ready()
		offered := prepared.view
		got, _ := prepared.SeekPacket(1, 100)
		want, _ := plain.SeekPacket(1, 100)
		if used := got == offered; used == restart {
			t.Errorf("after a restart: %v, but the prepared session was used: %v", restart, used)
		}
		if got.Now() != want.Now() || !reflect.DeepEqual(got.Connection(1).World.Entities(nil), want.Connection(1).World.Entities(nil)) {
			t.Errorf("another world at %v than at %v", got.Now(), want.Now())
		}
	}
}
