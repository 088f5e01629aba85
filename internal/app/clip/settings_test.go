package clip

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/snapshot"
)

func TestATypesClientFollowsItsNameIntoAClip(t *testing.T) {
	const private = "ann@example.com 5f3a9c1e7b2d4a68"
	r, hello := newRedactor(Redact), &event.Hello{Settings: "ball:client=bend," + snapshot.ForType(private, "client=tween")}
	update := &event.Snapshot{Entities: []event.Update{{Type: private}}}
	r.redact(hello)
	r.redact(update)
	if kind := update.Entities[0].Type; kind == private || hello.Settings != "ball:client=bend,"+snapshot.ForType(kind, "client=tween") {
		t.Errorf("the type is %q, and the settings are %q", kind, hello.Settings)
	}
}
