package stream

import (
	"errors"
	"testing"
	"time"

	"ticktap/replay"
	"ticktap/replay/ttap"
	"ticktap/tap/link"
)

func TestModelCountsTheCorrectionsThatTheClientMade(t *testing.T) {
	const ms = time.Millisecond
	links := []link.Conditions{{}, {Lag: 600 * ms}}
	for seed := range uint64(10) {
		links = append(links, link.Conditions{Lag: 150 * ms, Loss: 0.05, Seed: seed}, link.Conditions{Lag: 300 * ms, Jitter: 80 * ms, Loss: 0.15, Seed: seed})
	}
	for _, c := range links {
		log, client := ttap.NewMemory(), Course().newClient()
		if err := errors.Join(simulate(log, "ws://demo/", Course().newServer(20*time.Second), client, c), log.Finish()); err != nil {
			t.Fatal(err)
		}
		session := replay.NewSession(log, replay.Options{})
		if err := session.PlayTo(log.Horizon()); err != nil {
			t.Fatal(err)
		}
		counted := session.Connections()[0].Ledger.Counters.Corrections
		if client.corrections == 0 || counted != client.corrections {
			t.Errorf("%+v: counted %d corrections, and the client made %d", c, counted, client.corrections)
		}
	}
}
