// Package testenv finds test data that lives outside the repository.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns the path of a file below $TICKTAP_SHARED, the folder of real
// captures and engine vectors. It skips the test when the variable is unset.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("TICKTAP_SHARED")
	if root == "" {
		tb.Skip("TICKTAP_SHARED is unset: it names the folder of real captures")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}
