//go:build interop

package interop_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ticktap/internal/dev/interop"
)

// binary is the path of the real program, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "ticktap-interop")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "ticktap")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "ticktap").CombinedOutput(); err != nil {
		return fmt.Errorf("building ticktap: %w\n%s", err, out)
	}
	m.Run() // the test binary exits with its result
	return nil
}

func ticktap(t *testing.T, args ...string) *interop.Process {
	t.Helper()
	return interop.Start(t, binary, args...)
}
