package tui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/app/query"
	"ticktap/model"
)

func TestDetailsShowAFieldThatTheyHaveNeverHeardOf(t *testing.T) {
	e := struct {
		model.Entity
		Glow  model.Measure `json:"glow"`
		Shade model.Measure `json:"shade"`
	}{Entity: model.Entity{Traffic: model.Traffic{Packets: 3, Bytes: 70}}, Glow: model.Number(0.25)}
	got := ansi.Strip(strings.Join(otherFields(new(theme), query.Fields(&e), 40), "\n"))
	if want := " packets 3\n bytes 70\n glow 0.25"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
