package replay_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/replay"
)

// The game counts partly in 32-bit floats, and its frames were written rounded.
const tolerance, degreeTolerance = 0.001, 0.05

// drawnFrame is one entity in one frame, as Minecraft's own classes drew it.
type drawnFrame struct {
	ID, Kind, Parent string
	At               float64 `json:"at_ms"`
	Drawn            event.Vec
	Yaw, Pitch       *float64
	// Pose is nil unless a display was drawn.
	Pose *struct {
		Translation, Scale event.Vec
		Left               event.Quat `json:"left_rotation"`
		Right              event.Quat `json:"right_rotation"`
	}
}

func TestClientDrawsWhatTheGameDraws(t *testing.T) {
	for _, set := range []string{"minimal", "random"} {
		for _, version := range []string{"1.19.4", "1.20.1", "1.21.1", "1.21.3", "1.21.7", "1.21.10", "26.1.2", "26.3"} {
			t.Run(set+"/"+version, func(t *testing.T) {
				folder := testenv.Shared(t, "vectors/client/"+set+"/"+version)
				scenes, err := filepath.Glob(filepath.Join(folder, "*.pcap.gz"))
				if err != nil || len(scenes) == 0 {
					t.Fatalf("no scenes in %s: %v", folder, err)
				}
				for _, scene := range scenes {
					compareScene(t, scene)
				}
			})
		}
	}
}

// compareScene reports the first frame of each entity that differs.
func compareScene(t *testing.T, scene string) {
	name := strings.TrimSuffix(filepath.Base(scene), ".gz")
	capture := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(capture, unzipped(t, scene), 0o600); err != nil {
		t.Fatal(err)
	}
	recording, err := replay.Open(capture)
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Log.Close()
	s := replay.NewSession(recording.Log, replay.Options{})

	differs := map[string]bool{}
	for _, want := range framesOf(t, strings.TrimSuffix(scene, ".pcap.gz")+".expected.jsonl.gz") {
		at := time.Duration(want.At * float64(time.Millisecond))
		if err := s.PlayTo(at); err != nil || s.Now() != at || len(s.Connections()) != 1 {
			t.Fatalf("%s: want one connection at %v, got %d at %v: %v", name, at, len(s.Connections()), s.Now(), err)
		}
		fault := "it is missing"
		if got, ok := s.Connections()[0].World.Entity(want.ID); ok {
			fault = want.difference(&got)
		}
		if fault != "" && !differs[want.ID] {
			differs[want.ID] = true
			t.Errorf("%s: %s %s at %v: %s", name, want.Kind, want.ID, at, fault)
		}
	}
}

// framesOf returns a file's frames in order of time. It has at least one.
func framesOf(t *testing.T, path string) (frames []drawnFrame) {
	for line := range bytes.Lines(unzipped(t, path)) {
		var f drawnFrame
		if err := json.Unmarshal(line, &f); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		frames = append(frames, f)
	}
	if len(frames) == 0 {
		t.Fatalf("no frames in %s", path)
	}
	slices.SortStableFunc(frames, func(a, b drawnFrame) int { return cmp.Compare(a.At, b.At) })
	return frames
}

// difference describes the first thing in which got differs, or is empty.
func (f *drawnFrame) difference(got *model.Entity) string {
	shown := got.Display != nil && got.Display.Shown
	switch {
	case !got.Drawn.Known || !within(got.Drawn.Vec[:], f.Drawn[:], 1):
		return fmt.Sprintf("drawn at %v, want %v", got.Drawn, f.Drawn)
	case !sameAngle(got.Yaw, f.Yaw):
		return fmt.Sprintf("yaw %v, want %v", got.Yaw, *f.Yaw)
	case !sameAngle(got.Pitch, f.Pitch):
		return fmt.Sprintf("pitch %v, want %v", got.Pitch, *f.Pitch)
	case got.Parent != f.Parent:
		return fmt.Sprintf("parent %q, want %q", got.Parent, f.Parent)
	case shown != (f.Pose != nil):
		return fmt.Sprintf("shown is %t", shown)
	case !shown:
		return ""
	}
	now, want := got.Display.Now, f.Pose
	placed := within(now.Translation[:], want.Translation[:], 1) && within(now.Scale[:], want.Scale[:], 1)
	if !placed || !sameRotation(now.LeftRotation, want.Left) || !sameRotation(now.RightRotation, want.Right) {
		return fmt.Sprintf("pose %.4f, want %.4f", now, *want)
	}
	return ""
}

// within reports whether got is near sign × want in every part. NaN is near nothing.
func within(got, want []float64, sign float64) bool {
	for i := range got {
		if !(math.Abs(got[i]-sign*want[i]) <= tolerance) {
			return false
		}
	}
	return true
}

// sameRotation allows for q and −q being one rotation.
func sameRotation(got, want event.Quat) bool {
	return within(got[:], want[:], 1) || within(got[:], want[:], -1)
}

func sameAngle(got model.Measure, want *float64) bool {
	return want == nil || got.Known && math.Abs(math.Remainder(got.Value-*want, 360)) <= degreeTolerance
}

func unzipped(t *testing.T, path string) []byte {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	r, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
