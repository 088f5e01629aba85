package vanilla

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const held, stranger = 40, 7

// stroll is a player on a walk, and a server that moves entities after it.
type stroll struct {
	protocol int
	// path gives the player's pose in each tick. By default it stands, walks 0.25 a tick to x = 15.5, and stands.
	path func(tick int) pose
	// place gives a target from the player's last two poses on the server. By default it is B + lead × (B − A).
	place        func(tick int, a, b pose) vec
	lead         float64
	kind         string
	duration     int32
	ticks, parts int
	// every is the ticks between moves, and spawnAt the tick of the spawn.
	every, spawnAt      int
	ping, jitter, phase time.Duration
	remote, rides       bool
	// repeats sends a target even if it is the last one again.
	repeats bool
	seed    uint64
	// between runs before each packet.
	between func(*scene)
}

func walkTo15(tick int) pose { return pose{pos: vec{0.25 * float64(min(max(tick-20, 0), 62)), 0, 0}} }

func (k stroll) play(t *testing.T) *scene {
	k.protocol, k.ticks, k.phase = cmp.Or(k.protocol, 769), cmp.Or(k.ticks, 130), cmp.Or(k.phase, 20*time.Millisecond)
	if k.path == nil {
		k.path = walkTo15
	}
	if k.place == nil {
		k.place = func(_ int, a, b pose) vec { return b.pos.Add(b.pos.Sub(a.pos).Mul(k.lead)).Add(vec{0.5, 1, 0.25}) }
	}
	s := newScene(t, k.protocol)
	s.ledger.Ping = model.Number(float64((k.ping + k.jitter).Milliseconds()))
	type action struct {
		at time.Duration
		do func()
	}
	var script []action
	random := rand.New(rand.NewPCG(k.seed, 1))
	link := func(last *time.Duration, sent time.Duration) time.Duration {
		*last = max(*last, sent+k.ping/2+time.Duration(random.Float64()*float64(k.jitter)))
		return *last
	}
	var up, down time.Duration
	arrivals := make([]time.Duration, k.ticks)
	for n := range k.ticks {
		at := time.Duration(n+1) * normalTick
		arrivals[n] = link(&up, at)
		script = append(script, action{at, func() {
			if p := k.path(n); !k.remote && p != k.path(n-1) {
				s.client(&event.PlayerMove{HasPos: p.pos != k.path(n-1).pos, HasLook: true, Pos: p.pos, Look: p.Look})
			}
			if k.protocol >= 768 {
				s.client(&event.TickEnd{})
			}
		}})
	}
	if k.remote {
		s.spawn(stranger, "player", k.path(0).pos)
	}
	b, sent, shown := k.path(0), vec{}, k.path(0)
	for n := range k.ticks {
		at := time.Duration(n+1)*normalTick + k.phase
		a := b
		if got, _ := slices.BinarySearch(arrivals, at); got > 0 {
			b = k.path(got - 1)
		}
		now, target := b, k.place(n, a, b)
		script = append(script, action{link(&down, at), func() {
			if k.remote && n%2 == 0 && now != shown {
				shown = now
				s.server(&event.Teleport{ID: stranger, Pos: now.pos, Look: now.Look})
			}
			if n < k.spawnAt || n > k.spawnAt && (target == sent && !k.repeats || n%max(1, k.every) != 0) {
				return
			}
			sent = target
			for i := range int32(max(1, k.parts)) {
				pos := target.Add(vec{0, float64(i) / 256, 0})
				if n > k.spawnAt {
					s.teleport(held+i, pos)
					continue
				}
				s.spawn(held+i, cmp.Or(k.kind, "item_display"), pos)
				if k.kind == "" {
					s.glide(held+i, k.duration)
				}
				if k.rides {
					s.mount(me, held)
				}
			}
		}})
	}
	slices.SortStableFunc(script, func(a, b action) int { return cmp.Compare(a.at, b.at) })
	for _, a := range script {
		if k.between != nil {
			k.between(s)
		}
		s.now = a.at
		a.do()
	}
	s.ticks(1)
	s.world.End()
	return s
}

func (s *scene) onlyFollower() model.Follower {
	s.Helper()
	all := model.FollowersOf(s.world)
	if len(all) != 1 {
		s.Fatalf("want one follower, got %d", len(all))
	}
	return all[0]
}

func (s *scene) about(what string, got, want, slack float64) {
	s.Helper()
	if !(math.Abs(got-want) <= slack) {
		s.Errorf("%s is %v, want %v", what, got, want)
	}
}

// expectFollowerFindings checks the follower rules' findings, each given as "rule severity".
func (s *scene) expectFollowerFindings(want ...string) []model.Finding {
	s.Helper()
	found := slices.DeleteFunc(s.ledger.Findings(), func(f model.Finding) bool {
		return f.Rule != rule.FollowerLag && f.Rule != rule.FollowerOvershoot
	})
	var got, messages []string
	for _, f := range found {
		got, messages = append(got, f.Rule.Name+" "+f.Severity.String()), append(messages, f.Message)
	}
	if !slices.Equal(got, want) {
		s.Fatalf("findings are %q, want %q: %q", got, want, messages)
	}
	return found
}

const lagWarning, overshootInfo = "follower-lag warning", "follower-overshoot info"

func onEveryClient(t *testing.T, test func(*testing.T, stroll)) {
	for _, protocol := range []int{767, 769, 770, 777} {
		for _, phase := range []time.Duration{1, 10, 20, 30, 40, 49} {
			t.Run(fmt.Sprintf("%d at %d ms", protocol, phase), func(t *testing.T) {
				test(t, stroll{protocol: protocol, phase: phase * time.Millisecond, duration: 1})
			})
		}
	}
}
