//go:build interop

package interop_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ticktap/internal/dev/interop"
	"ticktap/internal/dev/testenv"
)

func TestOurReplayIsReadByMinecraftProtocol(t *testing.T) {
	t.Run("sample", func(t *testing.T) { readReplay(t, "sample:village") })
	t.Run("capture", func(t *testing.T) { readReplay(t, testenv.Shared(t, "captures/vanilla-1.21.pcapng")) })
}

func readReplay(t *testing.T, source string) {
	t.Helper()
	file, dir := filepath.Join(t.TempDir(), "out.mcpr"), t.TempDir()
	ticktap(t, "convert", source, "-o", file).Wait()
	archive, err := zip.OpenReader(file)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if err := os.CopyFS(dir, archive); err != nil {
		t.Fatal(err)
	}
	reader := interop.Peer(t, "read-replay.js", filepath.Join(dir, "metaData.json"), filepath.Join(dir, "recording.tmcpr"))
	names := interop.Next[struct{ Names []string }](reader).Names
	if !slices.Contains(names, "play spawn_entity") || names[0] != "login success" {
		t.Errorf("want a login success first and then spawns, got %q", names)
	}
}
