//go:build interop

package interop_test

import (
	"errors"
	"testing"
	"time"

	reports "ticktap/internal/app/report"
	"ticktap/internal/dev/interop"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// ruleScene is one of the connections that scenes.js prints.
type ruleScene struct {
	Rule, Name string
	// Want is the worst that Rule should raise: "nothing", "info", or "warning" for that or an error.
	Want    string
	Packets []struct {
		Micros int64
		Client bool
		Data   []byte
	}
}

func (s ruleScene) findings(t *testing.T) []reports.Finding {
	t.Helper()
	records := []record.Record{{Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.Minecraft, Source: record.Proxy})}}
	for _, p := range s.Packets {
		r := record.Record{Time: time.Duration(p.Micros) * time.Microsecond, Kind: record.Binary, Data: p.Data}
		if p.Client {
			r.Dir = record.ToServer
		}
		records = append(records, r)
	}
	records = append(records, record.Record{Time: records[len(records)-1].Time, Kind: record.Close})

	log := ttap.NewMemory()
	var err error
	for _, r := range records {
		r.Conn = 1
		err = errors.Join(err, log.Append(r))
	}
	if err := errors.Join(err, log.Finish()); err != nil {
		t.Fatal(err)
	}
	play := func(session *replay.Session) error { return session.PlayTo(log.Horizon()) }
	r, err := reports.New(s.Name, replay.NewSession(log, replay.Options{}), play)
	if err != nil {
		t.Fatal(err)
	}
	return r.Connections[0].Findings
}

func TestRulesOnScenesEncodedByMinecraftProtocol(t *testing.T) {
	t.Parallel()
	scenes := interop.Result[[]ruleScene](interop.Peer(t, "scenes.js"))
	if len(scenes) == 0 {
		t.Fatal("there are no scenes")
	}
	for _, s := range scenes {
		t.Run(s.Rule+"/"+s.Name, func(t *testing.T) {
			got, message := "nothing", ""
			for _, f := range s.findings(t) {
				switch {
				case f.Rule.Name != s.Rule:
					if f.Severity > rule.Info {
						t.Errorf("%s fired too: %s", f.Rule.Name, f.Message)
					}
				case got != "warning":
					got, message = min(f.Severity, rule.Warning).String(), f.Message
				}
			}
			if got != s.Want {
				t.Errorf("got %s, want %s. %s", got, s.Want, message)
			}
		})
	}
}
