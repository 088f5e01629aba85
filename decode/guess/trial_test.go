package guess_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"ticktap/decode/guess"
	"ticktap/decode/message"
	"ticktap/replay/record"

	"google.golang.org/protobuf/encoding/protowire"
)

func orbit(i int) (x, y float64) {
	return 500 + 200*math.Cos(float64(i)/20), 400 + 90*math.Sin(float64(i)/13)
}

// jumpy is an entity with the names of a position, which is anywhere at all when it jumps.
func jumpy(jumps func(i int) bool) func(int) string {
	random := rand.New(rand.NewPCG(1, 2))
	return func(i int) string {
		x, y := orbit(i)
		if jumps(i) {
			x, y = 1000*random.Float64(), 1000*random.Float64()
		}
		return f(`{"all":[{"id":"a","x":%.2f,"y":%.2f}]}`, x, y)
	}
}

func TestTheTestAndTheConfidence(t *testing.T) {
	never := func(int) bool { return false }
	for name, c := range map[string]struct {
		count int
		every float64
		send  func(int) string
		want  string
	}{
		"one move":                  {2, 50, jumpy(never), "no guess: too few moves"},
		"two moves":                 {3, 50, jumpy(never), "confidence: low"},
		"four kept back":            {14, 50, jumpy(never), "confidence: low"},
		"five kept back":            {15, 50, jumpy(never), "confidence: medium"},
		"fourteen kept back":        {44, 50, jumpy(never), "confidence: medium"},
		"fifteen kept back":         {45, 50, jumpy(never), "confidence: high"},
		"a rare teleport":           {300, 50, jumpy(func(i int) bool { return i%50 == 0 }), "confidence: high"},
		"a very faulty game":        {300, 50, jumpy(func(i int) bool { return i%10 == 0 }), "confidence: medium"},
		"more jumps than steps":     {300, 50, jumpy(func(i int) bool { return i%3 == 0 }), "no guess: its numbers jump about"},
		"noise with the best names": {300, 50, jumpy(func(int) bool { return true }), "no guess: its numbers jump about"},
		"noise in what is kept back": {300, 50, jumpy(func(i int) bool { return i > 210 }),
			"no guess: its numbers move at first"},
		"a path in one burst": {300, 0.1, jumpy(never), "no guess: its numbers change in one burst"},
		"a very fast server":  {300, 8, jumpy(never), "confidence: high"},
		"two pairs that move alike": {300, 50, func(i int) string {
			x, y := orbit(i)
			return f(`{"all":[["a",%.2f,%.2f,"b",%.2f,%.2f]]}`, x, y, x+40, y+40)
		}, "confidence: low"},
	} {
		t.Run(name, func(t *testing.T) {
			g := guess.New()
			for i := range c.count {
				r := recordOf(c.send(i), 0)
				if err := readerFor("").Read(r, func(m *message.Message) { g.Add(1, time.Duration(float64(i)*c.every*1e6), m) }); err != nil {
					t.Fatal(err)
				}
			}
			yaml, ok := g.Guess()
			if expect(t, yaml+strings.Join(g.Shapes(), "\n"), c.want); ok == strings.HasPrefix(c.want, "no guess") {
				t.Errorf("guessed: %v", ok)
			}
		})
	}
}

func TestALiveGuessIsWithdrawnAndMadeAgain(t *testing.T) {
	stored := live(t, 300, jumpy(func(i int) bool { return i > 80 }))
	if len(stored) < 2 {
		t.Fatalf("%d guesses:\n%s", len(stored), strings.Join(stored, "\n"))
	}
	expect(t, stored[0], "pos: [x, y]")
	expect(t, stored[len(stored)-1], "confidence: none", "!pos:")

	stored = live(t, 900, jumpy(func(i int) bool { return i > 80 && i < 160 }))
	expect(t, strings.Join(stored, ""), "confidence: none")
	expect(t, stored[len(stored)-1], "pos: [x, y]")

	if stored = live(t, 300, jumpy(func(int) bool { return true })); len(stored) > 0 {
		t.Error(stored[0])
	}
}

func TestWhatMisledItInRealGames(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	ball := func(template string) func(int) string {
		return func(i int) string {
			x, y := orbit(i)
			nextX, nextY := orbit(i + 1)
			return strings.NewReplacer("VX", f("%.2f", nextX-x), "VY", f("%.2f", nextY-y), "X", f("%.2f", x), "Y", f("%.2f", y), "N", f("%d", i/9)).Replace(template)
		}
	}
	tiles := func(int) string {
		var rows []string
		for range 10 {
			rows = append(rows, f("[%d,%d,%d,%d]", random.IntN(3), random.IntN(3), random.IntN(3), random.IntN(3)))
		}
		return `{"cells":[` + strings.Join(rows, ",") + "]}"
	}
	for name, c := range map[string]struct {
		send func(int) string
		// want is nil for no guess.
		want []string
	}{
		"a velocity with the names of a position": {ball(`{"all":[{"id":1,"x":VX,"y":VY,"c":X,"d":Y}]}`), []string{"pos: [c, d]"}},
		"a velocity between the axes":             {ball(`{"all":[["a",X,VX,Y,VY]]}`), []string{"pos: [1, 3]"}},
		"a score beside a position":               {ball(`{"all":[{"id":1,"x":X,"y":Y,"score-a":N,"s":N,"f":0.N}]}`), []string{"pos: [x, y]", "!rot"}},
		"tiles":                                   {tiles, nil},
		"tiles beside a ball": {func(i int) string {
			if i%20 == 0 {
				return tiles(i)
			}
			return ball(`{"all":[[1,X,Y]]}`)(i)
		}, []string{"entities: all", "!cells"}},
		"spawns along a line": {func(i int) string { return f(`{"type":"coin","id":%d,"x":%d,"y":%d}`, i, 10*i, 7*i) }, nil},
		"a batch of spawns": {func(i int) string {
			if i > 0 {
				return `[9]`
			}
			var all []string
			for n := range 40 {
				all = append(all, f(`[2,%d,5,%d,%d]`, 100+n, 3*n, 50+n%7))
			}
			return "[" + strings.Join(all, ",") + "]"
		}, nil},
		"tuples of one shape that differ by their first number": {func(i int) string {
			x, y := orbit(i + i%3*40)
			if i%2 == 0 {
				return f(`[7,%d,%d,%d]`, 1+i%3, random.IntN(40), random.IntN(100))
			}
			return f(`[4,%d,%.0f,%.0f]`, 1+i%3, x, y)
		}, []string{"when: {0: 4}", "id: 1", "pos: [2, 3]", "!{0: 7}"}},
		"an aim in messages of its own": {func(i int) string {
			x, y := orbit(i + i%3*40)
			if i%2 == 0 {
				return f(`{"t":"look","id":%d,"c":%.2f,"d":%.2f}`, i%3, y/400, x/400)
			}
			return f(`{"t":"move","id":%d,"x":%.2f,"y":%.2f}`, i%3, x, y)
		}, []string{"t: move", "!t: look"}},
		"players in rooms": {ball(`{"rooms":{"r1":{"k9a":{"x":X,"y":Y}},"r2":{"b7c":{"x":Y,"y":X}}}}`), []string{"entities: rooms.*.*", "id: $key"}},
	} {
		t.Run(name, func(t *testing.T) {
			yaml := guessOf(t, 200, 50, c.send)
			if expect(t, yaml, c.want...); c.want == nil && yaml != "" {
				t.Error(yaml)
			}
		})
	}
}

func TestProtobufSignedNumbers(t *testing.T) {
	for _, c := range []struct {
		number func(float64) int
		want   string
	}{
		{func(n float64) int { return int(protowire.EncodeZigZag(int64(n - 450))) }, "zigzag: true"},
		{func(n float64) int { return int(n) }, "!zigzag"},
	} {
		g, reader := guess.New(), message.NewPlain("")
		for i := range 200 {
			x, y := orbit(i)
			r := record.Record{Kind: record.Binary, Data: appendProto(nil, 0, object{{"", 4, object{{"", 1, 7}, {"", 2, c.number(x)}, {"", 3, c.number(y)}}}})}
			if err := reader.Read(&r, func(m *message.Message) { g.Add(1, time.Duration(i)*50*time.Millisecond, m) }); err != nil {
				t.Fatal(err)
			}
		}
		yaml, _ := g.Guess()
		expect(t, yaml, "pos: [2, 3]", c.want)
	}
}

func BenchmarkGuessAFullMemory(b *testing.B) {
	g := guess.New()
	for i := range 400 {
		_ = add(g, crowd(i, 90), i*50)
	}
	for b.Loop() {
		_ = add(g, crowd(400, 1), 20000)
		g.Guess()
	}
}
