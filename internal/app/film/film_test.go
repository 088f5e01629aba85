package film

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image/gif"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"ticktap/internal/app/pose"
	"ticktap/internal/dev/plant"
	"ticktap/internal/dev/testlog"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

var update = flag.Bool("update", false, "rewrite the README's film")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func studioOf(t *testing.T, log *ttap.Log) (*Studio, []replay.NumberedFinding) {
	t.Helper()
	s, err := NewStudio(log, replay.Options{}, MaxBytes)
	must(t, err)
	head, err := s.load(ttap.MaxTime)
	must(t, err)
	return s, head.Findings()
}

func sample(t *testing.T, name string) (*Studio, []replay.NumberedFinding) {
	t.Helper()
	rec, err := replay.Open("sample:" + name)
	must(t, err)
	return studioOf(t, rec.Log)
}

// firstFault returns the picture of a sample's first finding.
func firstFault(t *testing.T, name string) *picture {
	t.Helper()
	s, findings := sample(t, name)
	take, err := shoot(s.timeline, scriptOf(findings[0].Conn, findings[0].Finding))
	must(t, err)
	return newPicture(take)
}

// played returns the pixels that a viewer shows for each frame.
func played(t *testing.T, file []byte) (g *gif.GIF, frames [][]byte) {
	t.Helper()
	g, err := gif.DecodeAll(bytes.NewReader(file))
	must(t, err)
	screen := make([]byte, width*height)
	for _, m := range g.Image {
		for i, pixel := range m.Pix {
			if _, _, _, alpha := m.Palette[pixel].RGBA(); alpha > 0 {
				screen[(m.Rect.Min.Y+i/m.Stride)*width+m.Rect.Min.X+i%m.Stride] = pixel
			}
		}
		frames = append(frames, slices.Clone(screen))
	}
	return g, frames
}

func TestReadmeFilm(t *testing.T) {
	const path = "../../../docs/film.gif"
	p := firstFault(t, "ghost")
	made, err := encode(p, 300_000)
	must(t, err)
	if *update {
		must(t, os.WriteFile(path, made, 0o600))
	}
	kept, err := os.ReadFile(path)
	must(t, err)
	g, frames := played(t, kept)
	if g.LoopCount != 0 || len(frames) != len(p.frames) || g.Delay[0] != 5 {
		t.Fatalf("%d frames of %d, with delay %d and loop count %d; -update rewrites it", len(frames), len(p.frames), g.Delay[0], g.LoopCount)
	}
	want := blank()
	for i, got := range frames {
		p.draw(want, i)
		wrong := 0
		for at := range got {
			if got[at] != want.Pix[at] {
				wrong++
			}
		}
		if wrong > 50 { // processors round differently
			t.Fatalf("frame %d differs in %d pixels; -update rewrites it", i, wrong)
		}
	}
}

func TestTheCulpritIsAlwaysInView(t *testing.T) {
	for _, name := range []string{"rig", "ghost", "follower", "rotation", "crates", "jitter", "nametag", "rubberband", "desync"} {
		p := firstFault(t, name)
		if !p.blamed() || !slices.ContainsFunc(p.frames, func(f frame) bool { return f.at == p.finding.EntityAt() }) {
			t.Errorf("%s is about %q, or misses the moment", name, p.subject)
		}
		widest := 0.0
		for i := range p.frames {
			orbit := p.orbitAt(i)
			for _, box := range p.frames[i].framed() {
				for _, corner := range box.Corners() {
					at, seen := orbit.Camera().Locate(corner, width, stageHeight)
					if widest = max(widest, math.Abs(at.X/width-0.5), math.Abs(at.Y/stageHeight-0.5)); !seen {
						t.Fatalf("%s: frame %d doesn't show %v", name, i, corner)
					}
				}
			}
		}
		if widest < 0.35 {
			t.Errorf("%s reaches only %.2f from the middle", name, widest)
		}
	}
}

func TestMotionIsSeenFromTheSide(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		way := event.Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		side := bestSide(pose.Bounds{}, []event.Vec{way})
		if shown := way.Cross(side.Camera().Ahead).Len() / way.Len(); shown < 0.9 {
			t.Errorf("%+v shows %.2f of %v", side, shown, way)
		}
	}
}

func TestOnlyAJumpGetsAnArrow(t *testing.T) {
	for name, want := range map[string]int{"ghost": 1, "rubberband": 1, "rotation": 0, "follower": 0} {
		p, jumps := firstFault(t, name), 0
		for i := 1; i < len(p.path); i++ {
			if p.jumps(i) {
				jumps++
			}
		}
		if jumps != want {
			t.Errorf("%s has %d jumps, want %d", name, jumps, want)
		}
	}
}

func TestAStepInEachTickIsNoJump(t *testing.T) {
	var p picture
	for frame := range 30 {
		p.path = append(p.path, model.At(event.Vec{float64(frame / 3)}))
	}
	for i := range p.path {
		if p.jumps(i) {
			t.Errorf("frame %d jumps", i)
		}
	}
}

func TestAFollowerIsItsLagFromItsPlace(t *testing.T) {
	p := firstFault(t, "follower")
	walking, resting := p.frames[len(p.frames)/2].gap().Len(), p.frames[len(p.frames)-1].gap().Len()
	if math.Abs(walking-0.278) > 0.005 || resting > 0.005 {
		t.Errorf("the gap is %v at a walk, and %v at rest", walking, resting)
	}
}

func TestTheSentTurnGoesTheOtherWayToTheSameEnd(t *testing.T) {
	p := firstFault(t, "rotation")
	middle, end := p.path[len(p.path)*2/3], p.path[len(p.path)-1]
	if len(p.sent) == 0 || p.sent[len(p.sent)-1].Sub(end.Vec).Len() > 0.2 {
		t.Fatalf("%v doesn't end at %v", p.sent, end)
	}
	if slices.ContainsFunc(p.sent, func(v event.Vec) bool { return v.Sub(middle.Vec).Len() < 0.5 }) {
		t.Error("it goes the way of the trail")
	}
}

func TestAFilmIsTheSameWhateverTheGameSays(t *testing.T) {
	others := plant.Recordings(t, "qyothers")
	for name, records := range plant.Recordings(t, "qzmarker") {
		one, findings := studioOf(t, testlog.Of(t, records))
		other, twins := studioOf(t, testlog.Of(t, others[name]))
		filmed := 0
		for i, f := range findings {
			a, errA := one.Finding(f.Conn, f.Finding)
			b, errB := other.Finding(twins[i].Conn, twins[i].Finding)
			if errA == nil {
				filmed++
			}
			if !bytes.Equal(a.GIF, b.GIF) || !errors.Is(errA, ErrEmpty) && errors.Join(errA, errB) != nil {
				t.Errorf("%s: the films of %s differ: %v, %v", name, f.Rule.Name, errA, errB)
			}
		}
		if hasShapes := name != "unreal"; filmed > 0 != hasShapes {
			t.Errorf("%s has %d films", name, filmed)
		}
	}
}

func TestAFindingWithoutAnEntityShowsWhatMovesMost(t *testing.T) {
	s, findings := sample(t, "ghost")
	f := model.Finding{Rule: rule.Unexplained, At: findings[0].At}
	take, err := shoot(s.timeline, scriptOf(1, f))
	if err != nil || take.subject != findings[0].Entity || take.blamed() {
		t.Errorf("%+v, %v", take, err)
	}
	if _, err := s.Finding(2, f); !errors.Is(err, ErrEmpty) {
		t.Errorf("a connection that isn't there gives %v", err)
	}
}

// noise is a stage of boxes that are anywhere at each look, which no GIF can pack.
type noise struct {
	model.Stage
	number func() float64
}

func (n noise) Solids(dst []model.Solid) []model.Solid {
	vec := func() event.Vec { return event.Vec{n.number(), n.number(), n.number()} }
	for i := range 3 * maxSolids {
		dst = append(dst, model.Solid{ID: fmt.Sprint(i), Origin: vec(), Box: model.Box{Corner: vec(), Edges: [3]event.Vec{vec(), vec(), vec()}}})
	}
	return dst
}

func (noise) Blend(string) (from, to model.Box, ok bool) { return from, to, false }

func TestAnySceneFitsItsLimit(t *testing.T) {
	const frames, limit = 20, 150_000
	random, odd := rand.New(rand.NewPCG(3, 4)), []float64{0, 1e-300, 0.5, -3, 1e9, -1e30, 1e307}
	for name, number := range map[string]func() float64{
		"noise": random.Float64, "points": func() float64 { return 0 }, "odd": func() float64 { return odd[random.IntN(len(odd))] },
	} {
		take := &take{script: script{to: frames * screenFrame}, subject: "7", frames: make([]frame, frames)}
		for i := range take.frames {
			f := &take.frames[i]
			f.at = time.Duration(i) * screenFrame
			if f.scene.Take(&nearby{Stage: noise{number: number}, id: "7"}, "7"); len(f.scene.Solids) != maxSolids || f.subject() == nil {
				t.Fatalf("%s: %d entities, and the subject is %v", name, len(f.scene.Solids), f.subject())
			}
		}
		made, err := encode(newPicture(take), limit)
		must(t, err)
		if _, shown := played(t, made); len(made) >= limit || name == "noise" && len(shown) == frames {
			t.Errorf("%s has %d bytes in %d frames", name, len(made), len(shown))
		}
	}
}
