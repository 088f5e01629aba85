//go:build interop

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestCommittedTablesAreFresh(t *testing.T) {
	out := t.TempDir()
	if err := generate("../../../../internal/dev/interop/peers", out); err != nil {
		t.Fatal(err)
	}
	committed, err := os.ReadDir("../generated")
	if err != nil || len(committed) != len(releases) {
		t.Fatalf("%d files for %d protocols: %v", len(committed), len(releases), err)
	}
	for _, file := range committed {
		got, _ := os.ReadFile(filepath.Join("../generated", file.Name()))
		want, err := os.ReadFile(filepath.Join(out, file.Name()))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate ./decode/minecraft/protocol", file.Name())
		}
	}
}
