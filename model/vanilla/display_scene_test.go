package vanilla

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// prop is the display that most scenes are about.
const prop = 2

// displayVersions lie on each side of every break in how displays behave.
var displayVersions = []int{762, 763, 764, 769, 770, 772, 773, 777}

// showcase is a scene with displays.
type showcase struct {
	*scene
	protocol int
}

// datum sets one field of a metadata packet.
type datum func(*event.Metadata)

func setting(field event.Fields, set func(*event.Metadata)) datum {
	return func(m *event.Metadata) {
		m.Set |= field
		set(m)
	}
}

func startIn(n int32) datum {
	return setting(event.FieldStartDelay, func(m *event.Metadata) { m.StartDelay = n })
}

func lasting(n int32) datum {
	return setting(event.FieldDuration, func(m *event.Metadata) { m.Duration = n })
}

func shifted(v ...float64) datum {
	return setting(event.FieldTranslation, func(m *event.Metadata) { copy(m.Translation[:], v) })
}

func scaled(by float64) datum {
	return setting(event.FieldScale, func(m *event.Metadata) { m.Scale = vec{by, by, by} })
}

func spun(angle float64) datum {
	return setting(event.FieldLeftRotation, func(m *event.Metadata) { m.LeftRotation = model.Spin(event.NoRotation, vec{0, angle, 0}) })
}

func leftIs(q event.Quat) datum {
	return setting(event.FieldLeftRotation, func(m *event.Metadata) { m.LeftRotation = q })
}

func rightIs(q event.Quat) datum {
	return setting(event.FieldRightRotation, func(m *event.Metadata) { m.RightRotation = q })
}

func saying(text string) datum {
	return setting(event.FieldContent, func(m *event.Metadata) { m.Content, m.ContentSize = text, len(text)+3 })
}

func faded(to uint8) datum {
	return setting(event.FieldOpacity, func(m *event.Metadata) { m.Opacity = to })
}

func boxed(width, height float64) datum {
	return setting(event.FieldWidth|event.FieldHeight, func(m *event.Metadata) { m.Width, m.Height = width, height })
}

func ranged(r float64) datum {
	return setting(event.FieldViewRange, func(m *event.Metadata) { m.ViewRange = r })
}

func turnedTo(mode event.Billboard) datum {
	return setting(event.FieldBillboard, func(m *event.Metadata) { m.Billboard = mode })
}

func cutShort(m *event.Metadata) { m.Partial = true }

func (s showcase) data(id int32, data ...datum) {
	m := &event.Metadata{ID: id}
	for _, d := range data {
		d(m)
	}
	s.server(m)
}

func (s showcase) show(id int32, pos vec, data ...datum) {
	s.spawn(id, "item_display", pos)
	s.data(id, append(data, saying("stone"))...)
}

func (s showcase) blendTo(id int32, x float64, ticks int32) {
	s.data(id, startIn(0), lasting(ticks), shifted(x))
}

// newShowcase has the prop at rest at the origin.
func newShowcase(t *testing.T, protocol int) showcase {
	s := showcase{newScene(t, protocol), protocol}
	s.show(prop, vec{})
	s.ticks(10)
	return s
}

func (s showcase) expectShift(x float64) {
	s.Helper()
	if d := s.entity(prop).Display; math.Abs(d.Now.Translation[0]-x) > 1e-6 {
		s.Errorf("at %v the translation is %.4f, want %.4f: %+v", s.now, d.Now.Translation[0], x, d)
	}
}

// displayCase is a bug report or its look-alike.
type displayCase struct {
	name string
	play func(s showcase)
	// raises says in which versions it is a fault, and is nil for a look-alike.
	raises func(protocol int) bool
	// hints says in which versions it is only info.
	hints func(protocol int) bool
	// numbers are expected among the finding's.
	numbers map[string]float64
	since   int
}

// warnsOf ends the scene and reports whether it raised a rule as more than info.
func (s showcase) warnsOf(r *rule.Rule) bool {
	return s.finds(r) && slices.ContainsFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule == r && f.Severity > rule.Info })
}

func inAll(int) bool { return true }

// runDisplayCases checks that each case gives one whole finding of r or none, and no other warning.
func runDisplayCases(t *testing.T, r *rule.Rule, cases ...displayCase) {
	for _, c := range cases {
		for _, protocol := range displayVersions {
			if protocol < c.since {
				continue
			}
			t.Run(c.name+"/"+strconv.Itoa(protocol), func(t *testing.T) {
				s := newShowcase(t, protocol)
				c.play(s)
				s.ticks(60)
				s.world.End()
				found := slices.DeleteFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule != r && f.Severity == rule.Info })
				if c.hints != nil && c.hints(protocol) {
					if len(found) != 1 || found[0].Severity != rule.Info {
						t.Errorf("want %s as info, got %+v", r.Name, found)
					}
					return
				}
				if c.raises == nil || !c.raises(protocol) {
					for _, f := range found {
						t.Errorf("false alarm: %s: %s", f.Rule.Name, f.Message)
					}
					return
				}
				if len(found) != 1 || found[0].Rule != r || found[0].Severity < r.Severity {
					t.Fatalf("want one %s, got %+v", r.Name, found)
				}
				s.expectWhole(found[0], c.numbers)
			})
		}
	}
}

func (s showcase) expectWhole(f model.Finding, numbers map[string]float64) {
	if f.Message == "" || f.Fix == "" || len(f.Packets) == 0 || len(f.Numbers) == 0 {
		s.Errorf("incomplete: %+v", f)
	}
	for name, want := range numbers {
		if !slices.ContainsFunc(f.Numbers, func(n model.Figure) bool { return n.Name == name && math.Abs(n.Value-want) < 1e-3 }) {
			s.Errorf("want %s = %v in %v", name, want, f.Numbers)
		}
	}
	ghosts := 0
	if slices.Contains([]*rule.Rule{rule.GhostReplay, rule.GhostRetimed, rule.TeleportTransformDesync, rule.LateJoinBlend}, f.Rule) {
		ghosts = f.Count
	}
	if got := s.ledger.Counters.Ghosts; got != ghosts {
		s.Errorf("%d ghosts, want %d", got, ghosts)
	}
}
