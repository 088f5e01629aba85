package clip

import (
	"reflect"
	"strings"
	"testing"

	"ticktap/internal/dev/plant"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const marker = "qzmarker"

func newRedactor(how Redaction, keep ...string) *redactor {
	f := newFiller()
	r := &redactor{filler: f, names: newNames(f, policy{how, keep})}
	r.redact(&event.Handshake{Protocol: 767})
	return r
}

// marked returns the fields within v that hold the marker.
func marked(v reflect.Value, field string) (fields []string) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.String:
		if strings.Contains(v.String(), marker) {
			return []string{field}
		}
	case reflect.Struct:
		for i := range v.NumField() {
			fields = append(fields, marked(v.Field(i), v.Type().Name()+"."+v.Type().Field(i).Name)...)
		}
	case reflect.Slice, reflect.Array:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return marked(reflect.ValueOf(string(v.Bytes())), field)
		}
		for i := range v.Len() {
			fields = append(fields, marked(v.Index(i), field)...)
		}
	default:
	}
	return fields
}

func TestNoStringPassesTheRedactor(t *testing.T) {
	type unforeseen struct {
		Text   string
		Nested []*struct{ Texts [2]string }
		Bytes  []byte
	}
	values := []any{&record.Opening{}, &record.Loss{}, &record.Ping{}, &record.KeyValue{}, &event.Metadata{ContentSize: 1}, &unforeseen{}}
	for _, e := range plant.Events() {
		values = append(values, e)
	}
	planted := map[string]bool{}
	for _, v := range values {
		for _, field := range marked(reflect.ValueOf(plant.Fill(v, marker)), "") {
			planted[field] = true
		}
		newRedactor(Redact).redact(v)
		if left := marked(reflect.ValueOf(v), ""); len(left) > 0 {
			t.Errorf("the marker is still in %v", left)
		}
	}
	for field := range treatments {
		if !planted[field] {
			t.Errorf("%s has a treatment, but is no string of an event or record", field)
		}
	}
}

// The redactor writes into an event's lists, and decoders reuse theirs.
func TestACloneSharesNothingThatIsRedacted(t *testing.T) {
	for _, e := range plant.Events() {
		want := marked(reflect.ValueOf(plant.Fill(e, marker)), "")
		if c := clone(e); c != nil {
			newRedactor(Redact).redact(c)
		}
		if got := marked(reflect.ValueOf(e), ""); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the original has the marker in %v, want %v", e.Kind(), got, want)
		}
	}
}

func TestOnlyOrdinaryNamesStay(t *testing.T) {
	for stays, names := range map[bool][]string{
		true: {"7", "-1", "a", "p1", "crate_7", "redFlag", "NPC2", "players/3", "tile_3_4", "123456789", "big red fast car", "dragon", "crate", "Vouched"},
		false: {
			"bob", "ZZalice", "player_bob", "j_d", "crate!", "crate\n", "ящик", "_", "1234567890", "1.2.3", "10.0.0.1", "my big red fast car",
			"Wolf", "wolf_2", "pet_red_dragon", "redDragon7", "vouched",
		},
	} {
		for _, name := range names {
			r := newRedactor(Redact, "Vouched")
			for _, u := range []event.Update{{Label: "WOLF"}, {Label: "Red Dragon"}, {Label: "7"}, {Label: "Crate", Type: "crate"}} {
				u.Set = event.PartLabel
				r.names.learn(&event.Snapshot{Entities: []event.Update{u}})
			}
			u := event.Update{ID: name, Type: name, Mode: name}
			if r.redact(&u); u.ID == name != stays || u.Type == name != stays || u.Mode == name != stays {
				t.Errorf("%q: got %+v", name, u)
			}
		}
	}
}

func TestHidingIDsKeepsOrdinaryTypes(t *testing.T) {
	u := event.Update{ID: "7", Parent: "8", Type: "crate"}
	if newRedactor(RedactIDs, "8").redact(&u); u.ID == "7" || u.Parent != "8" || u.Type != "crate" {
		t.Errorf("got %+v", u)
	}
}

func TestFillerNeverTakesANameThatStays(t *testing.T) {
	r := newRedactor(Redact, "xxxx")
	if hidden, kept := r.id("bob"), r.id("xxxx"); hidden == kept {
		t.Errorf("both are %q", kept)
	}
}

func TestNamesFromTheGamesTablesStay(t *testing.T) {
	for _, e := range []event.Event{
		&event.Spawn{Type: &event.EntityType{Name: "pig"}}, &event.Spawn{Type: &event.EntityType{Name: "unknown_900"}},
		&event.Metadata{Content: "stick"}, &event.Metadata{Content: "water"}, &event.Join{Dimension: "minecraft:the_end"},
		&event.Hello{Client: "geckos", Settings: "delay=50ms,clock=min", Unit: "metres"},
	} {
		got := clone(e)
		if newRedactor(Redact).redact(got); !reflect.DeepEqual(got, e) {
			t.Errorf("got %+v, want %+v", got, e)
		}
	}
}
