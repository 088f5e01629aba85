package mcproxy

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"time"

	"ticktap/replay/record"
	"ticktap/tap/link"
)

func TestLagFallsBetweenTheStamps(t *testing.T) {
	const lag = 100 * time.Millisecond
	r := newRig(t, nil, 0)
	r.network.Set(link.Conditions{Lag: lag})
	client, server := r.join(t)
	question, answer := pack(-1, 0x70, []byte("question")), pack(-1, 0x70, []byte("answer"))
	must(client.Write(question))
	expect(t, server, question)
	must(server.Write(answer))
	expect(t, client, answer)
	r.stop()

	find := func(match func(record.Record) bool) record.Record {
		i := slices.IndexFunc(r.records, match)
		if i < 0 {
			t.Fatalf("a record is missing from %v", r.records)
		}
		return r.records[i]
	}
	asked := find(func(rec record.Record) bool { return bytes.HasSuffix(rec.Data, []byte("question")) })
	answered := find(func(rec record.Record) bool { return bytes.HasSuffix(rec.Data, []byte("answer")) })
	if took := answered.Time - asked.Time; took < lag {
		t.Errorf("the answer is stamped %v after the question, which is less than the lag", took)
	}
	sample := find(func(rec record.Record) bool { return rec.Kind == record.RoundTrip })
	if ping := must(record.Unmarshal[record.Ping](sample.Data)); ping.Micros < lag.Microseconds() {
		t.Errorf("a ping of %d µs leaves out the lag", ping.Micros)
	}
}

func TestBadLinkKeepsEveryByteAheadOfTheClose(t *testing.T) {
	r := newRig(t, func(record.Record) {}, 0)
	r.network.Set(link.Conditions{Lag: 20 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02})
	client, server := r.join(t)
	sent := make([]byte, 10<<20) // more than the link holds
	for i := range sent {
		sent[i] = byte(i % 251)
	}
	go func() {
		must(server.Write(sent))
		server.Close()
	}()
	if got, err := io.ReadAll(client); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("got %d of %d bytes, or other ones: %v", len(got), len(sent), err)
	}
}
