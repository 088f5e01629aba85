//go:build interop

package minecraft

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"ticktap/replay/record"
)

// misdescribed are the components that minecraft-protocol doesn't always write as the game does. They may be unknown, but never misread.
var misdescribed = []struct {
	first, last int
	components  string
}{
	{766, 775, "can_place_on can_break written_book_content"},
	{766, 767, "food potion_contents instrument"},
	{766, 768, "trim"},
	{768, 768, "custom_model_data banner_patterns"},
	{770, 775, "painting/variant"},
	{773, 775, "bees"},
	{775, 775, "blocks_attacks damage_type damage_resistant instrument provides_trim_material jukebox_playable " +
		"provides_banner_patterns chicken/variant chicken/sound_variant zombie_nautilus/variant"},
}

func isMisdescribed(number int, component string) bool {
	for _, m := range misdescribed {
		if m.first <= number && number <= m.last && slices.Contains(strings.Fields(m.components), component) {
			return true
		}
	}
	return false
}

func TestItemsFromMinecraftProtocol(t *testing.T) {
	node := exec.CommandContext(t.Context(), "node", "encode-items.js")
	node.Dir, node.Stderr = "../../internal/dev/interop/peers", os.Stderr
	out, err := node.Output()
	if err != nil {
		t.Fatalf("encode-items.js (run npm ci beside it): %v", err)
	}
	number := 761
	for line := range bytes.Lines(out) {
		var c struct {
			Protocol int
			Samples  []struct{ Component, Label, Metadata, Equipment string }
		}
		if number++; json.Unmarshal(line, &c) != nil || c.Protocol != number || len(c.Samples) == 0 {
			t.Fatalf("want protocol %d, got %.80s", number, line)
		}
		l, met := withItemDisplay(t, number), map[string]bool{}
		for _, s := range c.Samples {
			l.tb, met[s.Component] = labelledTB{t, fmt.Sprint(number, " ", s.Component, s.Label)}, true
			metadata := l.feed(record.Binary, s2c, unhex(s.Metadata))
			if isMisdescribed(number, s.Component) && metadata[0].events[0]["partial"] == true {
				expect(l.tb, metadata, `{"content":"diamond","interpolation_duration":null,"mismatches":null}`)
				continue
			}
			if s.Component == "" {
				expect(l.tb, metadata, wantLabel(s.Label))
			}
			expect(l.tb, metadata, `{"content":"diamond","interpolation_duration":5,"partial":null,"skipped":null}`)
			expect(l.tb, l.feed(record.Binary, s2c, unhex(s.Equipment)),
				`{"items":[{"slot":"head","item":"diamond"},{"slot":"offhand","item":""}],"partial":null}`)
		}
		for id := int32(0); ; id++ {
			name, _, listed := l.d.version.Component(id)
			if !listed {
				break
			}
			if !met[name] {
				t.Errorf("%d: no item has %s", number, name)
			}
		}
	}
	if number != 775 {
		t.Errorf("the last protocol is %d", number)
	}
}

// labelledTB says which sample failed.
type labelledTB struct {
	testing.TB
	sample string
}

func (t labelledTB) Errorf(format string, args ...any) {
	t.Helper()
	t.TB.Errorf("%s: %s", t.sample, fmt.Sprintf(format, args...))
}
