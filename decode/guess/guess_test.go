package guess_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/decode/guess"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/decode/socketio"
	"ticktap/model/event"
	"ticktap/replay/record"
)

type body struct {
	id                        string
	x, y, vx, vy, angle, turn float64
	hp                        int
}

// scene is a world at 10 Hz. Someone leaves early, and more come and go after a guess is made.
type scene struct {
	tick, ms     int
	bodies, left []*body
	random       *rand.Rand
}

func (s *scene) step() {
	s.ms, s.left = s.tick*100, nil
	for range map[int]int{0: 3, 50: 3}[s.tick] {
		r := s.random
		s.bodies = append(s.bodies, &body{id: f("%d", 100+s.tick+len(s.bodies)), x: r.Float64() * 2000, y: r.Float64() * 2000, angle: r.Float64() * 6, turn: r.Float64()*0.4 - 0.2, hp: 100})
	}
	if s.tick == 12 || s.tick == 70 {
		s.left, s.bodies = []*body{s.bodies[len(s.bodies)-1]}, s.bodies[:len(s.bodies)-1]
	}
	for _, b := range s.bodies {
		b.angle, b.hp = math.Remainder(b.angle+b.turn, 2*math.Pi), b.hp-s.random.IntN(5)/4
		b.vx, b.vy = 200*math.Cos(b.angle), 200*math.Sin(b.angle)
		b.x, b.y = math.Round(b.x*100+b.vx*10)/100, math.Round(b.y*100+b.vy*10)/100
	}
}

func recordOf(text string, ms int) *record.Record {
	r := &record.Record{Kind: record.Text, Time: time.Duration(ms) * time.Millisecond, Data: []byte(strings.TrimPrefix(text, ">"))}
	if strings.HasPrefix(text, ">") {
		r.Dir = record.ToServer
	}
	return r
}

func readerFor(text string) message.Reader {
	if strings.HasPrefix(text, "42") {
		return socketio.NewReader()
	}
	return message.NewPlain("")
}

func add(g *guess.Guesser, text string, ms int) error {
	r := recordOf(text, ms)
	return readerFor(text).Read(r, func(m *message.Message) { g.Add(1, r.Time, m) })
}

func TestGuessFollowsTheSender(t *testing.T) {
	for _, game := range senders() {
		t.Run(game.name, func(t *testing.T) {
			for seed := range uint64(8) {
				follow(t, game, seed)
			}
		})
	}
}

func follow(t *testing.T, game sender, seed uint64) {
	t.Helper()
	g, last := guess.New(), ""
	for s := (&scene{random: rand.New(rand.NewPCG(seed, 1))}); !g.Ready(); s.tick++ {
		if s.step(); s.tick > 35 {
			t.Fatalf("seed %d: not ready: %q", seed, g.Shapes())
		}
		for _, last = range game.send(s) {
			if err := add(g, last, s.ms); err != nil {
				t.Fatal(err)
			}
		}
	}
	yaml, _ := g.Guess()
	m, err := mapping.Parse(yaml)
	if err != nil || slices.ContainsFunc(game.lines, func(line string) bool { return !strings.Contains(yaml, line) }) {
		t.Fatalf("seed %d: error %v, or not all of %q in\n%s", seed, err, game.lines, yaml)
	}
	d, b := mapping.NewDecoder(m, readerFor(last)), &board{}
	for s := (&scene{random: rand.New(rand.NewPCG(seed, 1))}); s.tick < 80; s.tick++ {
		s.step()
		for _, text := range game.send(s) {
			d.Decode(recordOf(text, s.ms), 1, b.apply)
		}
		want := map[string]event.Vec{}
		for _, b := range s.bodies {
			if want[b.id] = (event.Vec{b.x, b.y, 0}); game.upright {
				want[b.id] = event.Vec{b.x, 0, b.y}
			}
		}
		if !maps.Equal(b.pos, want) || (b.self == "100") != game.self {
			t.Fatalf("seed %d, tick %d: self %q, got %v, want %v, from\n%s", seed, s.tick, b.self, b.pos, want, yaml)
		}
	}
}

func TestARandomWalkIsMovementAndNoiseIsNot(t *testing.T) {
	for _, walks := range []bool{true, false} {
		g, random := guess.New(), rand.New(rand.NewPCG(1, 1))
		tiles := [][2]int{{20, 210}, {34, 200}, {45, 226}}
		for i := range 90 {
			tile := &tiles[i%3]
			if *tile = [2]int{tile[0] + random.IntN(7) - 3, tile[1] + random.IntN(7) - 3}; !walks {
				*tile = [2]int{random.IntN(50), random.IntN(50)}
			}
			if err := add(g, f(`[4,%d,%d,%d]`, 701+i%3, tile[0], tile[1]), i*300); err != nil {
				t.Fatal(err)
			}
		}
		if yaml, ok := g.Guess(); ok != walks || ok && !strings.Contains(yaml, "pos: [2, 3]") {
			t.Errorf("walks %v: got %s", walks, yaml)
		}
	}
}

func TestALobbyIsNoMovement(t *testing.T) {
	g := guess.New()
	for i := range 600 {
		for _, text := range []string{
			f(`42["chat",{"id":"p%d","text":"secret %d"}]`, i%3, i), f(`42["count",%d,%d]`, i, 1000+i*100),
			f(`42["board",[{"n":"a","k":%d,"d":%d},{"n":"b","k":%d,"d":%d}]]`, i/2, i/3, i/5, i/4),
		} {
			if err := add(g, text, i*100); err != nil || g.Ready() {
				t.Fatalf("ready at %s, or error %v", text, err)
			}
		}
	}
	if yaml, ok := g.Guess(); ok {
		t.Error(yaml)
	}
	if got, want := g.Shapes()[0], "s2c chat ×600 {id: string, text: string}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzGuessParses(fuzz *testing.F) {
	for _, game := range senders() {
		var lines []string
		for s := (&scene{random: rand.New(rand.NewPCG(1, 1))}); s.tick < 4; s.tick++ {
			s.step()
			lines = append(lines, game.send(s)...)
		}
		fuzz.Add(strings.Join(lines, "\n"))
	}
	fuzz.Fuzz(func(t *testing.T, lines string) {
		g := guess.New()
		for i, text := range strings.Split(lines, "\n") {
			_ = add(g, text, i*100) // what doesn't parse never reaches a guesser
		}
		yaml, ok := g.Guess()
		if _, err := mapping.Parse(yaml); ok && err != nil {
			t.Fatalf("%v in\n%s", err, yaml)
		}
		if again, _ := g.Guess(); again != yaml || strings.ContainsRune(yaml+strings.Join(g.Shapes(), ""), '\x1b') {
			t.Fatalf("unstable or unsafe:\n%s\n%s", yaml, again)
		}
	})
}
