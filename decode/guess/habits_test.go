package guess_test

import (
	"math"
	"strings"
	"testing"

	"ticktap/decode/guess"
)

// feed gives g the messages from one number up to another, which come every so many milliseconds.
func feed(t *testing.T, g *guess.Guesser, from, to int, every float64, send func(i int) string) {
	t.Helper()
	for i := from; i < to; i++ {
		if err := add(g, send(i), int(float64(i)*every)+i*i%7); err != nil {
			t.Fatal(err)
		}
	}
}

func expect(t *testing.T, yaml string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if text, unwanted := strings.CutPrefix(line, "!"); strings.Contains(yaml, text) == unwanted {
			t.Errorf("want %q in\n%s", line, yaml)
		}
	}
}

func guessOf(t *testing.T, count int, every float64, send func(i int) string) string {
	t.Helper()
	g := guess.New()
	feed(t, g, 0, count, every, send)
	yaml, _ := g.Guess()
	return yaml
}

func walker(i int) string { return f(`{"id":"a","x":%d,"y":%d}`, 3*i, 4*i) }

func TestTheTickRateIsTheMeasuredOne(t *testing.T) {
	for rate, want := range map[float64]string{60: "60 ", 61.6: "61.6", 62.5: "62.5", 29.35: "29.3"} {
		expect(t, guessOf(t, 700, 1000/rate, func(i int) string { return f(`{"tick":%d,"all":[%s]}`, i, walker(i)) }), "tick_rate: "+want)
	}
}

func TestAQuantityIsNoID(t *testing.T) {
	for _, template := range []string{
		`{"ball":{"x":X,"y":Y,"dx":WAY},"bat":{"x":10,"y":Y},"score":[0,GOALS]}`,
		`{"ball":{"x":X,"y":Y,"u":WAY},"bat":{"x":10,"y":Y},"s":[0,GOALS]}`,
		`{"ball":{"x":X,"y":Y,"w":8},"bat":{"x":10,"y":Y}}`,
	} {
		expect(t, guessOf(t, 600, 16, func(i int) string {
			x, y := 5*math.Abs(float64(i%100-50)), 200+100*math.Sin(float64(i)/30)
			return strings.NewReplacer("X", f("%v", x), "Y", f("%.2f", y), "WAY", f("%d", i%100/50*10-5), "GOALS", f("%d", i/110)).Replace(template)
		}), "entities: [ball, bat]", "id: $key", "!remove")
	}
}

func TestAListWithoutIDs(t *testing.T) {
	shots := func(i int) string {
		var all []string
		for fired := max(0, i-20); fired <= i; fired++ {
			if fired%5 == 0 {
				all = append(all, f(`{"x":%d,"y":%d}`, 30*(i-fired), fired*37%500))
			}
		}
		return f(`{"shots":[%s]}`, strings.Join(all, ","))
	}
	expect(t, guessOf(t, 200, 50, shots), "full: true", "snap_distance: 500}", "teleport: {past: 100}")
	// Where nothing comes or goes, a jump is a fault.
	expect(t, guessOf(t, 200, 50, func(i int) string { return f(`{"all":[{"x":%d,"y":0},{"x":0,"y":%d}]}`, i, i) }), "full: true", "!teleport")
}

func TestATupleIsNoFlatArray(t *testing.T) {
	expect(t, guessOf(t, 100, 50, func(i int) string { return f(`{"me":[7,%d.5,%d.5,100,3,4]}`, 3*i, 4*i) }), "pos: [1, 2]", "!group")
}

func TestOneFastThingSetsTheSnapDistance(t *testing.T) {
	for last, want := range map[int]string{201: "snap_distance: 50}", 208: "snap_distance: 1000}"} {
		expect(t, guessOf(t, 600, 50, func(i int) string {
			return f(`{"all":[%s,{"id":"b","x":%d,"y":0}]}`, walker(i), 60*(min(max(i, 200), last)-200))
		}), want)
	}
}
