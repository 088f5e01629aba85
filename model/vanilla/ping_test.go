package vanilla

import (
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

func TestPingFromKeepAlives(t *testing.T) {
	for name, c := range map[string]struct {
		answers        []time.Duration // in ms
		measured, want model.Measure
	}{
		"captured at the server":         {answers: []time.Duration{95, 80, 400}, want: model.Number(80)},
		"a link that slows down":         {answers: []time.Duration{20, 90, 90, 90, 90}, want: model.Number(90)},
		"a quick answer within a minute": {answers: []time.Duration{20, 90, 90, 90}, want: model.Number(20)},
		"too quick for a link":           {answers: []time.Duration{4, 4}},
		"just slow enough for a link":    {answers: []time.Duration{5, 5}, want: model.Number(5)},
		"captured at the client":         {answers: []time.Duration{1, 0, 40}},
		"one answer from a busy client":  {answers: []time.Duration{700}},
		"the tap has measured it itself": {answers: []time.Duration{80, 80}, measured: model.Number(33), want: model.Number(33)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, 767)
			s.ledger.Ping = c.measured
			for i, answer := range c.answers {
				s.server(&event.Probe{Token: int64(i), KeepAlive: true})
				s.wait(answer * ms)
				s.client(&event.Probe{Token: int64(i), KeepAlive: true, Answer: true})
				s.wait(15 * time.Second)
			}
			if s.ledger.Ping != c.want {
				t.Errorf("ping is %v, want %v", s.ledger.Ping, c.want)
			}
		})
	}
}
