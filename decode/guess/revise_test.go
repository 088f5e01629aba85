package guess_test

import (
	"strings"
	"testing"

	"ticktap/decode/guess"
	"ticktap/decode/mapping"
)

// live returns the guesses that a tap would store.
func live(t *testing.T, count int, send func(i int) string) (stored []string) {
	t.Helper()
	g := guess.New()
	for i := range count {
		feed(t, g, i, i+1, 50, send)
		if yaml, ok := g.Next(i == count-1); ok {
			if _, err := mapping.Parse(yaml); err != nil {
				t.Fatal(err)
			}
			stored = append(stored, yaml)
		}
	}
	return stored
}

func cursor(i int) string { return f(`{"type":"cursor","id":"c","x":%d,"y":%d}`, 2*i, 3*i) }

func crowd(i, size int) string {
	all := make([]string, size)
	for n := range all {
		all[n] = f(`{"id":%d,"x":%d,"y":%d}`, n, 100*n+3*i, 4*i)
	}
	return f(`{"type":"state","tick":%d,"ships":[%s]}`, i, strings.Join(all, ","))
}

func TestRevisions(t *testing.T) {
	for name, c := range map[string]struct {
		count, stored int
		last          []string
		send          func(i int) string
	}{
		"a steady game has none": {500, 1, nil, func(i int) string { return crowd(i, 90) }},
		"a game after a lobby": {300, 2, []string{"type: cursor", "entities: ships", "!events"}, func(i int) string {
			if i < 150 {
				return cursor(i)
			}
			return crowd(i, 3)
		}},
		"a lobby after a game that is forgotten": {500, 2, []string{"type: cursor", "entities: ships", "tick_rate: 20", "!events"}, func(i int) string {
			switch {
			case i < 100:
				return crowd(max(i, 10), 3)
			case i < 400:
				return `{"type":"chat","lines":[` + strings.Repeat(`{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1},`, 90) + `{}]}`
			}
			return cursor(i)
		}},
		"shots after walking": {300, 2, []string{"snap_distance: 1000}"}, func(i int) string {
			shot := ""
			if i > 150 {
				shot = f(`{"id":"s%d","x":%d,"y":0}`, i/10, i%10*60)
			}
			return f(`{"players":[%s],"shots":[%s]}`, walker(i), shot)
		}},
		"early jumps": {600, 2, []string{"snap_distance: 50}"}, func(i int) string {
			return f(`{"all":[%s]}`, walker(i+100*min(i/10, 4)))
		}},
		"a rate that the first seconds got wrong": {1000, 3, []string{"tick_rate: 20 "}, func(i int) string {
			return f(`{"tick":%d,"all":[%s]}`, i+min(i, 40)/20, walker(i))
		}},
		"a game that never stops changing": {1500, 17, nil, func(i int) string {
			return f(`{"type":"k%d","all":[%s]}`, i/60, walker(i))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			stored := live(t, c.count, c.send)
			if len(stored) != c.stored {
				t.Fatalf("%d guesses, want %d:\n%s", len(stored), c.stored, strings.Join(stored, "\n"))
			}
			expect(t, stored[len(stored)-1], c.last...)
		})
	}
}
