package outfile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ticktap/replay/ttap"
)

func TestNothingTakesTheFileOfARunningTap(t *testing.T) {
	for name, write := range map[string]func(File) error{
		"a tap": func(o File) error {
			log, _, err := o.CreateLog(time.Now())
			if err != nil {
				return err
			}
			return log.Close()
		},
		"a report": func(o File) error { return o.Write(func(io.Writer) error { return nil }) },
		"a clip":   func(o File) error { return o.WriteLog(func(*ttap.Log) error { return nil }) },
	} {
		t.Setenv("XDG_STATE_HOME", t.TempDir())
		for _, asked := range []string{"", filepath.Join(t.TempDir(), "game.ttap")} {
			log, path, err := File{Path: asked}.CreateLog(time.Now())
			if err != nil {
				t.Fatal(err)
			}
			for _, force := range []bool{false, true} {
				if err := write(File{path, force}); err == nil || !strings.Contains(err.Error(), "still writing to "+path) {
					t.Errorf("%s, force %v: the error is %v", name, force, err)
				}
			}
			if data, err := os.ReadFile(path); err != nil || len(data) == 0 {
				t.Errorf("%s: the recording can't be read meanwhile: %v", name, err)
			}
			if err := log.Close(); err != nil {
				t.Fatal(err)
			}
			if err := write(File{path, true}); err != nil {
				t.Errorf("%s, after the tap: %v", name, err)
			}
		}
	}
}

func TestATapThatStartsDuringAWriteKeepsItsFile(t *testing.T) {
	o := File{Path: filepath.Join(t.TempDir(), "game.ttap"), Force: true}
	err := o.Write(func(io.Writer) error {
		log, _, err := o.CreateLog(time.Now())
		if err == nil {
			t.Cleanup(func() { log.Close() })
		}
		return err
	})
	if left, _ := os.ReadDir(filepath.Dir(o.Path)); err == nil || !strings.Contains(err.Error(), "still writing") || len(left) != 1 {
		t.Errorf("the error is %v, and the folder holds %v", err, left)
	}
}
