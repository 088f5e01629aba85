package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/model/event"
	"ticktap/model/rule"
)

// Display is a display entity's transform as the client blends it. Changes that
// have arrived show only once the entity has ticked.
type Display struct {
	// Shown is false before the display's first tick, out of its view range, and at a view range of 0.
	Shown bool `json:"shown"`
	// Partial is true when values may have been missed: in lost traffic, or behind one that couldn't be read.
	Partial bool `json:"partial,omitempty"`

	// Now lies between From and To, at Progress from 0 to 1.
	From     Transform `json:"from"`
	To       Transform `json:"to"`
	Now      Transform `json:"now"`
	Progress float64   `json:"progress"`
	// Duration, Delay and TeleportDuration are in ticks.
	Duration         int             `json:"interpolation_duration"`
	Delay            int             `json:"start_interpolation"`
	TeleportDuration int             `json:"teleport_duration"`
	Billboard        event.Billboard `json:"billboard"`

	// Width and Height are the culling box, which is off if either is 0.
	Width  Measure `json:"width"`
	Height Measure `json:"height"`
	// ViewRange is in units of 64 blocks.
	ViewRange Measure `json:"view_range"`

	// Origin is where the model's origin is drawn in the world: the entity's
	// position plus the translation, turned by its angles or its billboard.
	Origin Point `json:"origin"`

	Packets DisplayPackets `json:"packets"`
}

// Blending reports whether the transform is on its way, or waiting out its delay.
func (d *Display) Blending() bool { return d.Progress < 1 && d.From != d.To }

// DisplayPackets are the numbers of the packets that last set each value, or 0 for a default.
type DisplayPackets struct {
	Delay            int `json:"start_interpolation,omitempty"`
	Duration         int `json:"interpolation_duration,omitempty"`
	TeleportDuration int `json:"teleport_duration,omitempty"`
	Translation      int `json:"translation,omitempty"`
	Scale            int `json:"scale,omitempty"`
	LeftRotation     int `json:"left_rotation,omitempty"`
	RightRotation    int `json:"right_rotation,omitempty"`
	Billboard        int `json:"billboard,omitempty"`
	// Box is the width or the height.
	Box       int `json:"box,omitempty"`
	ViewRange int `json:"view_range,omitempty"`
	Content   int `json:"content,omitempty"`
}

// Transform is an [event.Transform] whose JSON has null for a number that isn't finite.
type Transform event.Transform

// MarshalJSON implements [json.Marshaler].
func (t Transform) MarshalJSON() ([]byte, error) {
	measures := func(values []float64) []Measure {
		all := make([]Measure, len(values))
		for i, v := range values {
			all[i] = Number(v)
		}
		return all
	}
	return json.Marshal(struct {
		Translation   []Measure `json:"translation"`
		Scale         []Measure `json:"scale"`
		LeftRotation  []Measure `json:"left_rotation"`
		RightRotation []Measure `json:"right_rotation"`
	}{measures(t.Translation[:]), measures(t.Scale[:]), measures(t.LeftRotation[:]), measures(t.RightRotation[:])})
}

// LongBlend is a blend that lasts long enough for a viewer to arrive during it.
type LongBlend struct {
	UUID   uuid.UUID
	Entity string
	// Target is a hash of the pose at which it ends.
	Target    uint64
	At, Until time.Duration
	Packet    int
}

// BlendWitness is a [World] that remembers long blends.
type BlendWitness interface {
	// LongBlends returns the latest that the client played, and the latest of
	// which it got only the end, as spawn data. The caller must not change them.
	LongBlends() (played, joined []LongBlend)
}

// Viewer is one connection of a recording.
type Viewer struct {
	// Name is how a message calls it, such as "connection 2".
	Name   string
	World  World
	Ledger *Ledger
}

// JoinedMidBlend reports whether w was given only the end of a long blend.
// If not, [Viewer.ComparedWith] has nothing to add.
func JoinedMidBlend(w World) bool { return len(joinedBlends(w)) > 0 }

func joinedBlends(w World) (joined []LongBlend) {
	if witness, ok := w.(BlendWitness); ok {
		_, joined = witness.LongBlends()
	}
	return joined
}

// Among is [Viewer.ComparedWith].
//
// Deprecated: Use [Viewer.ComparedWith].
func (v Viewer) Among(all []Viewer) *Ledger { return v.ComparedWith(all) }

// ComparedWith returns v's ledger after a comparison with all the viewers, which may include
// v. Where v was given only the end of a blend that another was still playing,
// that is a copy with a late-join-blend warning; otherwise it is v.Ledger.
func (v Viewer) ComparedWith(all []Viewer) *Ledger {
	joined := joinedBlends(v.World)
	if len(joined) == 0 {
		return v.Ledger
	}
	joins := map[uuid.UUID][]LongBlend{}
	for _, j := range joined {
		joins[j.UUID] = append(joins[j.UUID], j)
	}
	ledger, proved := v.Ledger, map[LongBlend]bool{}
	for _, other := range all {
		witness, ok := other.World.(BlendWitness)
		if !ok || other.Ledger == v.Ledger {
			continue
		}
		played, _ := witness.LongBlends()
		for _, b := range played {
			for _, j := range joins[b.UUID] {
				stillPlaying := j.At >= b.At-viewerSkew && j.At < b.Until-viewerSkew
				if proved[j] || j.Target != b.Target || !stillPlaying {
					continue
				}
				if ledger == v.Ledger {
					ledger = ledger.Clone()
				}
				proved[j] = true
				ledger.proveLateJoin(j, other.Name, b.Until-j.At)
			}
		}
	}
	return ledger
}

// viewerSkew is how far two clients' ticks and links may put one moment apart.
const viewerSkew = 100 * time.Millisecond

// proveLateJoin turns the hint about j into a warning, or raises one if there was no hint.
func (l *Ledger) proveLateJoin(j LongBlend, other string, left time.Duration) {
	var f *Finding
	if i := slices.IndexFunc(l.findings, func(f *Finding) bool {
		coversJoin := f.At <= j.At && j.At <= f.Until
		return f.Rule == rule.LateJoinBlend && f.affects(j.Entity) && coversJoin
	}); i >= 0 {
		f = l.own(i)
	} else {
		l.Counters.Ghosts++
		f = l.Raise(Sighting{Rule: rule.LateJoinBlend, Group: "proved", Entity: j.Entity, At: j.At, Size: left.Seconds(), Packets: [3]int{j.Packet}})
		// Playing this connection never raises it, so it has no number to wait for.
		if l.Sightings--; f != nil && f.Count == 1 {
			f.Sighting = 0
		}
	}
	if f != nil {
		f.Severity = rule.Warning
		f.Message = fmt.Sprintf("display %s appears in its end pose while %s watches it blend for another %d ms", j.Entity, other, left.Milliseconds())
		f.Numbers = []Figure{{Name: "disagree_ms", Value: float64(left.Milliseconds())}}
	}
}
