package kind

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"ticktap/decode"
	"ticktap/model"
	"ticktap/replay/record"
)

func TestEveryKindIsComplete(t *testing.T) {
	for _, k := range all {
		if Of(k.Game) != k {
			t.Errorf("%s is listed twice", k.Game)
		}
		setup := Setup{Opening: record.Opening{Game: k.Game}, Ledger: model.NewLedger(), Earlier: slices.Values([]decode.Any{})}
		_, world := k.Start(setup)
		if names := []string{k.Games, k.Title(setup.Opening, world.Status()), k.Label(world.Status())}; slices.Contains(names, "") {
			t.Errorf("%s lacks a name: %q", k.Game, names)
		}
	}
}

func TestAnUnknownKindCanDoNothing(t *testing.T) {
	k := *Of("telnet")
	if title := k.Title(record.Opening{}, model.Status{}); !strings.Contains(title, "telnet") {
		t.Errorf("its title is %q", title)
	}
	if k.Game, k.Games, k.Title, k.Label = "", "", nil, nil; !reflect.ValueOf(k).IsZero() {
		t.Errorf("it has %+v", k)
	}
}
