package outfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWriteErrorNamesTheOutput(t *testing.T) {
	o := File{Path: filepath.Join(t.TempDir(), "report.md")}
	err := o.replace(func(f *os.File) error { return f.Close() })
	if err == nil || !strings.Contains(err.Error(), o.Path) || strings.Contains(err.Error(), ".ticktap-") {
		t.Errorf("the error is %v", err)
	}
}
