// Package testlog makes and awaits recordings in tests.
package testlog

import (
	"strings"
	"testing"
	"time"

	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Of returns a finished recording of the records.
func Of(tb testing.TB, records []record.Record) *ttap.Log {
	tb.Helper()
	log := ttap.NewMemory()
	for _, r := range records {
		if err := log.Append(r); err != nil {
			tb.Fatal(err)
		}
	}
	if err := log.Finish(); err != nil {
		tb.Fatal(err)
	}
	return log
}

// AwaitClose waits for the reason of a recorded close, which must start with want.
func AwaitClose(tb testing.TB, reasons <-chan string, want string) {
	tb.Helper()
	select {
	case reason := <-reasons:
		if !strings.HasPrefix(reason, want) {
			tb.Errorf("the recording says %q, want %q", reason, want)
		}
	case <-time.After(15 * time.Second):
		tb.Fatalf("the connection is still open, want %q", want)
	}
}
