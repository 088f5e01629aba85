package damage

import (
	"math"
	"math/rand/v2"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// keyframes is a loop through random poses, as an animator makes it: with holds, quick and slow parts, and sometimes easing.
func (s *scene) keyframes(reach float64) func(float64) event.Vec {
	poses, eased := []event.Vec{{}}, s.IntN(2) == 0
	for range 2 + s.IntN(5) {
		poses = append(poses, pick(s, poses[len(poses)-1], event.Vec{s.between(-1, 1)}, event.Vec{s.between(-1, 1), s.between(-1, 1), s.between(-1, 1)}))
	}
	var way []event.Vec
	for i, from := range poses {
		to, length := poses[(i+1)%len(poses)], 2+s.IntN(20)
		for n := range length {
			share := float64(n) / float64(length)
			if eased {
				share = share * share * (3 - 2*share)
			}
			way = append(way, from.Add(to.Sub(from).Mul(share)).Mul(reach))
		}
	}
	return func(n float64) event.Vec { return way[int(n)%len(way)] }
}

// steered is the way of somebody at a keyboard, who stops, turns, sprints and dashes at will.
func (s *scene) steered(speed float64) func(float64) event.Vec {
	way := []event.Vec{{30, 64, 30}}
	for len(way) < sceneTicks {
		sin, cos := math.Sincos(float64(s.IntN(8)) * math.Pi / 4)
		step := event.Vec{sin, 0, cos}.Mul(speed * pick(s, 0, 0.3, 1, 1, 1, 1.3, 2))
		for range 2 + s.IntN(25) {
			way = append(way, way[len(way)-1].Add(step))
		}
	}
	return func(n float64) event.Vec { return way[int(n)] }
}

var livelyScenes = map[string]func(*scene){
	"keyframed bone": func(s *scene) {
		s.minecraft()
		s.display(victim, event.Vec{5, 64, 5}, 0)
		every, place, turn := pick(s, 1, 2, 3), s.keyframes(s.between(0.2, 2)), s.keyframes(1)
		for n := 6; n < sceneTicks; n += every {
			m := &event.Metadata{ID: victim, Set: event.FieldStartDelay | event.FieldDuration | event.FieldTranslation | event.FieldLeftRotation, Duration: int32(every)}
			m.Translation, m.LeftRotation = place(float64(n)), model.Spin(event.NoRotation, turn(float64(n)))
			s.send(n, m)
		}
	},
	"bones that are teleported": func(s *scene) {
		s.minecraft()
		body, every := s.steered(0.2), pick(s, 1, 2, 3)
		for id := int32(victim - 2); id <= victim; id++ {
			limb := s.keyframes(0.4)
			s.glide(id, every, func(n float64) event.Vec { return body(n).Add(limb(n)) })
		}
	},
	"steered player": func(s *scene) {
		s.minecraft()
		s.walk(victim, &event.EntityType{Name: "player", Living: true, Height: 1.8}, 2, s.steered(0.22))
	},
	"steered sprites": func(s *scene) { s.stream(pick(s, "geckos", "vixen", "lerp", "raw"), s.steered) },
}

func TestLivelyMotionGivesNoWarning(t *testing.T) {
	for kind, script := range livelyScenes {
		for seed := *firstSeed; seed < *firstSeed+3**seeds; seed++ {
			s := &scene{Rand: rand.New(rand.NewPCG(seed, 0))}
			script(s)
			_, findings := s.play(seed)
			for _, f := range findings {
				if f.Severity > rule.Info {
					t.Errorf("%s, seed %d: %s: %s", kind, seed, f.Rule.Name, f.Message)
				}
			}
		}
	}
}
