package external

import (
	"bytes"
	"testing"
	"time"

	"ticktap/decode/value"
	"ticktap/replay/ttap"
)

func FuzzEveryAnswerGetsATime(f *testing.F) {
	f.Add([]byte("{\"ticktap\":1}\n{\"tick\":1}\n{\"input\":1}"), uint8(1), uint8(1))
	f.Add([]byte("{\"t\":12.5,\"dir\":\"c2s\"}\n{\"t\":1e300}\nnot JSON"), uint8(2), uint8(0))
	f.Fuzz(func(t *testing.T, output []byte, toClient, toServer uint8) {
		var p process
		var doc value.Doc
		var answers []answer
		for line := range bytes.Lines(output) {
			answers = append(answers, p.read(&doc, line))
		}
		records, err := place(answers, [2][]time.Duration{make([]time.Duration, toClient), make([]time.Duration, toServer)})
		var kept []byte
		for _, r := range records {
			if kept = append(kept, r.Data...); r.Time < 0 || r.Time > ttap.MaxTime {
				t.Errorf("%q is at %v", r.Data, r.Time)
			}
		}
		if err == nil && !bytes.Equal(kept, output) {
			t.Errorf("kept %q", kept)
		}
	})
}
