package guess_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/tinylib/msgp/msgp"
	"google.golang.org/protobuf/encoding/protowire"

	"ticktap/model/event"
	"ticktap/replay/record"
)

// A message of a made-up game is an int, a float64, a string, a list or an object.
type (
	list   []any
	object []member
	member struct {
		name string
		// number is its field number in protobuf.
		number int
		value  any
	}
)

func appendJSON(b []byte, v any) []byte {
	switch v := v.(type) {
	case list:
		b = append(b, '[')
		for i, item := range v {
			b = appendJSON(append(b, ","[:min(i, 1)]...), item)
		}
		return append(b, ']')
	case object:
		b = append(b, '{')
		for i, m := range v {
			b = appendJSON(append(strconv.AppendQuote(append(b, ","[:min(i, 1)]...), m.name), ':'), m.value)
		}
		return append(b, '}')
	}
	text, _ := json.Marshal(v)
	return append(b, text...)
}

func appendPacked(b []byte, v any) []byte {
	switch v := v.(type) {
	case list:
		b = msgp.AppendArrayHeader(b, uint32(len(v)))
		for _, item := range v {
			b = appendPacked(b, item)
		}
	case object:
		b = msgp.AppendMapHeader(b, uint32(len(v)))
		for _, m := range v {
			b = appendPacked(msgp.AppendString(b, m.name), m.value)
		}
	default:
		b, _ = msgp.AppendIntf(b, v)
	}
	return b
}

// appendProto writes proto3: zeros are left out.
func appendProto(b []byte, number protowire.Number, v any) []byte {
	switch v := v.(type) {
	case int:
		if v != 0 {
			b = protowire.AppendVarint(protowire.AppendTag(b, number, protowire.VarintType), uint64(v))
		}
	case float64:
		if v != 0 {
			b = protowire.AppendFixed32(protowire.AppendTag(b, number, protowire.Fixed32Type), math.Float32bits(float32(v)))
		}
	case string:
		b = protowire.AppendString(protowire.AppendTag(b, number, protowire.BytesType), v)
	case list:
		for _, item := range v {
			b = appendProto(b, number, item)
		}
	case object:
		var inner []byte
		for _, m := range v {
			inner = appendProto(inner, protowire.Number(m.number), m.value)
		}
		if number == 0 {
			return inner
		}
		b = protowire.AppendBytes(protowire.AppendTag(b, number, protowire.BytesType), inner)
	}
	return b
}

// actor is an entity of a made-up game.
type actor struct {
	id                 any
	pos, vel, goal     event.Vec
	heading, turn      float64
	score, health, hue int
}

// part is one or more neighbouring fields of an entity.
type part struct {
	what   string
	names  []string
	values func(*actor) list
}

// madeUp is a game whose every trait comes from a seed.
type madeUp struct {
	*rand.Rand
	codec, layout, gait, naming string
	axes                        int
	// size is the width of the world.
	size float64
	// whole rounds positions, tuples leaves out names, and still leaves out the position, so that nothing moves.
	whole, tuples, still, textIDs bool
	every                         time.Duration
	parts                         []part
	decoys                        []string
	names                         map[string]string

	tick, born int
	actors     []*actor
}

func pick[T any](r *rand.Rand, of ...T) T { return of[r.IntN(len(of))] }

func makeUp(seed uint64) *madeUp {
	r := rand.New(rand.NewPCG(seed, 17))
	g := &madeUp{
		Rand: r, codec: pick(r, "json", "json", "msgpack", "protobuf"), layout: pick(r, "list", "list", "map", "rooms", "events", "batch"),
		gait: pick(r, "steer", "keys", "goal", "drift"), naming: pick(r, "random", "random", "plain", "misleading"), axes: pick(r, 2, 2, 3),
		size: pick(r, 20.0, 200, 2000, 8000), tuples: r.IntN(3) == 0, still: r.IntN(8) == 0, textIDs: r.IntN(3) == 0,
		every: pick[time.Duration](r, 33, 50, 100) * time.Millisecond, names: map[string]string{}, born: pick(r, 0, 1, 700),
	}
	g.whole = g.size >= 2000 && r.IntN(2) == 0
	if g.codec == "protobuf" {
		g.layout, g.tuples = pick(r, "list", "events"), false
	}
	all := g.allParts()
	// A velocity with no position beside it can't be told from one, so a still game has none.
	g.parts = slices.DeleteFunc(all[2:], func(p part) bool { return r.IntN(5) > 1 || g.still && p.what == "velocity" })
	if !g.still {
		g.parts = append(g.parts, all[1])
	}
	r.Shuffle(len(g.parts), func(i, j int) { g.parts[i], g.parts[j] = g.parts[j], g.parts[i] })
	if g.layout != "map" && g.layout != "rooms" {
		g.parts = slices.Insert(g.parts, pick(r, 0, 0, r.IntN(len(g.parts)+1)), all[0])
	}
	g.decoys = slices.DeleteFunc([]string{"tiles", "spawns", "board", "hits"}, func(string) bool { return r.IntN(2) == 0 })
	for range 1 + r.IntN(5) {
		g.join()
	}
	return g
}

func (g *madeUp) allParts() []part {
	one := func(what string, value func(*actor) any) part {
		return part{what, []string{what}, func(a *actor) list { return list{value(a)} }}
	}
	vector := func(what, plain, misleading string, of func(*actor) event.Vec) part {
		p := part{what: what, values: func(a *actor) (l list) {
			v := of(a)
			for _, n := range v[:g.axes] {
				l = append(l, g.number(n))
			}
			return l
		}}
		if g.naming == "misleading" {
			plain = misleading
		}
		for _, axis := range "xyz"[:g.axes] {
			p.names = append(p.names, plain+string(axis))
		}
		return p
	}
	return []part{
		one("id", func(a *actor) any { return a.id }),
		vector("position", "", "r", func(a *actor) event.Vec { return a.pos }),
		vector("velocity", "v", "l", func(a *actor) event.Vec { return a.vel }),
		vector("goal", "t", "p", func(a *actor) event.Vec { return a.goal }),
		one("angle", func(a *actor) any { return math.Round(math.Remainder(a.heading, 2*math.Pi)*1000) / 1000 }),
		one("score", func(a *actor) any { return a.score }),
		one("hp", func(a *actor) any { return a.health }),
		one("hue", func(a *actor) any { return a.hue }),
		one("time", func(*actor) any { return g.tick * int(g.every.Milliseconds()) }),
		one("ping", func(a *actor) any { return a.hue/4 + g.IntN(20) }),
		one("luck", func(*actor) any { return math.Round(g.Float64()*1e4) / 100 }),
	}
}

func (g *madeUp) number(n float64) any {
	if g.whole {
		return int(math.Round(n))
	}
	return math.Round(n*1000) / 1000
}

// name returns what the game calls something.
func (g *madeUp) name(plain string) string {
	if g.naming != "random" {
		return plain
	}
	if g.names[plain] == "" {
		g.names[plain] = string([]rune{rune('a' + g.IntN(26)), rune('a' + len(g.names)%26), rune('a' + g.IntN(26))})
	}
	return g.names[plain]
}

func (g *madeUp) somewhere() (v event.Vec) {
	for i := range g.axes {
		v[i] = g.size * (0.1 + 0.8*g.Float64())
	}
	return v
}

func (g *madeUp) join() {
	a := &actor{id: g.born, pos: g.somewhere(), goal: g.somewhere(), heading: g.Float64() * 6, health: 100, hue: g.IntN(256)}
	if g.born++; g.textIDs {
		a.id = f("u%dK%d", g.born, g.IntN(1e6))
	}
	g.actors = append(g.actors, a)
}

func (g *madeUp) move(a *actor) {
	speed, dt := g.size/12, g.every.Seconds()
	decides := g.tick == 0 || g.Float64() < 1.5*dt
	if decides {
		a.turn = g.Float64()*4 - 2
	}
	if g.Float64() < dt/2 {
		a.goal = g.somewhere()
	}
	last := g.axes - 1
	switch g.gait {
	case "steer":
		a.heading += a.turn * dt
		a.vel[1] = speed * math.Sin(2*a.heading) / 3
		a.vel[0], a.vel[last] = speed*math.Cos(a.heading), speed*math.Sin(a.heading)
	case "keys":
		if decides {
			a.vel[0], a.vel[last] = speed*float64(g.IntN(3)-1), speed*float64(g.IntN(3)-1)
		}
	case "goal":
		to := a.goal.Sub(a.pos)
		a.vel = to.Mul(min(speed/max(to.Len(), 1e-9), 1/dt))
	case "drift":
		for i := range g.axes {
			a.vel[i] += (g.NormFloat64()*speed*4 - a.vel[i]) * dt
		}
	}
	if a.pos = a.pos.Add(a.vel.Mul(dt)); g.gait != "steer" && a.vel.Len() > 0 {
		a.heading = math.Atan2(a.vel[last], a.vel[0])
	}
	a.score += g.IntN(8) / 6 * (1 + g.IntN(3))
	if a.health -= g.IntN(12) / 11 * 7; a.health <= 0 {
		a.health = 100
	}
}

// fields makes an object or a tuple of names and values, which take turns.
func (g *madeUp) fields(pairs ...any) any {
	var o object
	var l list
	for pair := range slices.Chunk(pairs, 2) {
		o, l = append(o, member{g.name(pair[0].(string)), len(o) + 1, pair[1]}), append(l, pair[1])
	}
	if g.tuples {
		return l
	}
	return o
}

func (g *madeUp) state(a *actor) (pairs []any) {
	for _, p := range g.parts {
		for i, v := range p.values(a) {
			pairs = append(pairs, p.names[i], v)
		}
	}
	return pairs
}

// message tags some fields in the way of the codec.
func (g *madeUp) message(kind string, pairs ...any) any {
	code := 1 + slices.Index([]string{"state", "leave", "tiles", "spawns", "board", "hits"}, kind)
	switch {
	case g.codec == "protobuf":
		return object{{"", code, g.fields(pairs...)}}
	case g.tuples:
		return g.fields(append([]any{"type", code}, pairs...)...)
	}
	return g.fields(append([]any{"type", g.name(kind)}, pairs...)...)
}

func (g *madeUp) decoy(kind string) (out list) {
	var rows list
	switch due := g.tick%10 == 0; {
	case kind == "tiles" && g.tick%40 == 0:
		for range 8 {
			var row list
			for range 8 {
				row = append(row, pick(g.Rand, 0, 1, 2, 2, 2, 7))
			}
			rows = append(rows, row)
		}
	case kind == "spawns" && g.tick == 0:
		// Scenery in a line, which is like a path. A guess may place it or not.
		for i := range 20 {
			out = append(out, g.message(kind, "id", firstScenery+i, "x", g.number(g.size*float64(i)/20), "y", g.number(g.size*float64(i+i%2)/30)))
		}
	case kind == "board" && due:
		for i, a := range g.actors {
			rows = append(rows, g.fields("name", f("n%d", i), "kills", a.score, "deaths", g.tick/(20+i)))
		}
	case kind == "hits" && g.tick%4 == 1:
		out = list{g.message(kind, "id", pick(g.Rand, g.actors...).id, "damage", g.IntN(40), "armour", g.IntN(100))}
	}
	if rows != nil {
		out = list{g.message(kind, kind, rows)}
	}
	return out
}

const firstScenery = 9000

// step plays a tick, and returns its records. Someone joins, and later someone leaves, every 30 ticks.
func (g *madeUp) step() (records []record.Record) {
	var out, states list
	apart := g.layout == "events" || g.layout == "batch"
	switch g.tick % 30 {
	case 10:
		g.join()
	case 25:
		if apart {
			out = list{g.message("leave", "id", g.actors[0].id)}
		}
		g.actors = g.actors[1:]
	}
	var byID object
	for _, a := range g.actors {
		if g.move(a); apart {
			out = append(out, g.message("state", g.state(a)...))
		} else {
			states = append(states, g.fields(g.state(a)...))
			byID = append(byID, member{name: f("%v", a.id), value: states[len(states)-1]})
		}
	}
	if all, ok := map[string]any{"list": states, "map": byID, "rooms": object{{name: "room7", value: byID}}}[g.layout]; ok {
		out = append(out, g.message("state", "tick", g.tick, "players", all))
	}
	for _, kind := range g.decoys {
		out = append(out, g.decoy(kind)...)
	}
	if g.layout == "batch" {
		out = list{out}
	}
	at := time.Duration(g.tick)*g.every + time.Duration(g.IntN(8))*time.Millisecond
	for _, m := range out {
		r := record.Record{Kind: record.Binary, Conn: 1, Time: at}
		switch g.codec {
		case "json":
			r.Kind, r.Data = record.Text, appendJSON(nil, m)
		case "msgpack":
			r.Data = appendPacked(nil, m)
		default:
			r.Data = appendProto(nil, 0, m)
		}
		records = append(records, r)
	}
	g.tick++
	return records
}

func (g *madeUp) has(what string) bool {
	return slices.ContainsFunc(g.parts, func(p part) bool { return p.what == what })
}

func (g *madeUp) String() string {
	var parts []string
	for _, p := range g.parts {
		parts = append(parts, p.what)
	}
	return f("%s %s %s %s %dD size=%v whole=%v tuples=%v %v %v", g.codec, g.layout, g.gait, g.naming, g.axes, g.size, g.whole, g.tuples, parts, g.decoys)
}
