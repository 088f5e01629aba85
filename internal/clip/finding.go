package clip

import (
	"fmt"
	"slices"
	"time"

	"ticktap/internal/hint"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

// reach is how long before a finding its first evidence still counts as near.
const reach = 15 * time.Second

// Finding returns the window for the finding that the report gives a number.
func Finding(log *ttap.Log, o replay.Options, number int) (Window, error) {
	s := replay.NewSession(log, o)
	if err := s.PlayTo(log.Horizon()); err != nil {
		return Window{}, err
	}
	var viewers []model.Viewer
	for _, c := range s.Connections() {
		viewers = append(viewers, model.Viewer{World: c.World, Ledger: c.Ledger})
	}
	count := 0
	for v, c := range s.Connections() {
		for _, f := range viewers[v].Among(viewers).Findings() {
			if count++; count == number {
				return windowOf(log, o, c, f)
			}
		}
	}
	return Window{}, hint.With(fmt.Errorf("there is no finding %d: it has %d", number, count), "'ticktap report' numbers the findings")
}

func windowOf(log *ttap.Log, o replay.Options, c *replay.Connection, f model.Finding) (Window, error) {
	w := Window{Conn: c.ID}
	if f.Rule == rule.LateJoinBlend {
		w.Conn = 0 // it takes a second viewer to show
	}
	w.From, w.To = Around(f)
	s := replay.NewSession(log, o)
	s.Observe(func(from *replay.Connection, p *event.Packet) {
		if from.ID == c.ID && p.At >= f.At-reach && slices.Contains(f.Packets, p.Number) {
			w.From = min(w.From, p.At)
		}
	})
	err := s.PlayTo(w.From)
	return w, err
}
