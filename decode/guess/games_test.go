package guess_test

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"
)

var f = fmt.Sprintf

// each fills a template for some bodies, and joins the results with commas.
func each(bodies []*body, template string) string {
	var parts []string
	for _, b := range bodies {
		parts = append(parts, b.fill(template))
	}
	return strings.Join(parts, ",")
}

func (b *body) fill(template string) string {
	return strings.NewReplacer("ID", f("%q", b.id), "NUM", b.id, "VX", f("%.2f", b.vx), "VY", f("%.2f", b.vy),
		"X", f("%v", b.x), "Y", f("%v", b.y), "ANG", f("%.3f", b.angle), "HP", f("%d", b.hp)).Replace(template)
}

// apart sends a message for each body, and one for each that left.
func (s *scene) apart(move, leave string) (out []string) {
	for _, b := range s.bodies {
		out = append(out, b.fill(move))
	}
	for _, b := range s.left {
		out = append(out, b.fill(leave))
	}
	return out
}

func (s *scene) first(text string) []string {
	if s.tick > 0 {
		return nil
	}
	return []string{s.bodies[0].fill(text)}
}

// sender is one shape of game. A message that starts with 42 is a Socket.IO event.
type sender struct {
	name string
	// self is true if the stream names the first body as the player. upright puts the bodies' y on the z axis.
	self, upright bool
	lines         []string
	send          func(*scene) []string
}

func senders() []sender {
	return []sender{
		{"io-game with late bullets", true, false, []string{"time: t", "radians: direction", "full: true"}, func(s *scene) []string {
			const player = `{"id":ID,"x":X,"y":Y,"direction":ANG,"hp":HP}`
			n := min(3, len(s.bodies))
			return []string{f(`42["update",{"t":%d,"me":%s,"others":[%s],"bullets":[%s],"leaderboard":[{"username":"a","score":%d}]}]`,
				17e11+s.ms, s.bodies[0].fill(player), each(s.bodies[1:n], player), each(s.bodies[n:], `{"id":ID,"x":X,"y":Y}`), s.tick)}
		}},
		{"several arguments", true, false, nil, func(s *scene) []string {
			return []string{f(`42["move",%s,[%s],[]]`, s.bodies[0].fill(`{"x":X,"y":Y,"id":ID,"massTotal":HP}`), each(s.bodies, `{"x":X,"y":Y,"id":ID}`))}
		}},
		{"radians that are never wrapped", false, false, []string{"radians: a"}, func(s *scene) []string {
			var out []string
			for _, b := range s.bodies {
				out = append(out, b.fill(f(`{"id":ID,"x":X,"y":Y,"a":%.3f}`, b.angle+20*math.Pi)))
			}
			return []string{`{"players":[` + strings.Join(out, ",") + `]}`}
		}},
		{"columns and rows", false, false, []string{"pos: [col, row]"}, func(s *scene) []string {
			return []string{`{"players":[` + each(s.bodies, `{"id":ID,"row":Y,"col":X}`) + `]}`}
		}},
		{"one axis at a time", false, false, []string{"pos: [x, y]"}, func(s *scene) []string {
			return append(s.apart(`{"t":"set","id":ID,"x":X}`, `{"t":"remove","id":ID}`), s.apart(`{"t":"set","id":ID,"y":Y}`, `{"t":"remove","id":ID}`)...)
		}},
		{"SignalR", false, false, nil, func(s *scene) []string {
			return []string{`{"type":6}` + "\x1e" + `{"type":1,"target":"State","arguments":[[` + each(s.bodies, `{"id":ID,"x":X,"y":Y}`) + "]]}\x1e"}
		}},
		{"two kinds with their own keys", false, false, nil, func(s *scene) []string {
			players, props := scene{bodies: s.bodies[:1]}, scene{bodies: s.bodies[1:], left: s.left}
			return append(players.apart(`[7,{"id":ID,"p":[X,Y]}]`, ""), props.apart(`[7,{"id":ID,"position":[X,Y]}]`, `[9,ID]`)...)
		}},
		{"tuples in batches", true, false, []string{"batch: $", "updates: events"}, func(s *scene) []string {
			return append(s.first(`[1,NUM,"ann",X,Y,80]`), "["+strings.Join(s.apart(`[4,NUM,X,Y]`, `[3,NUM]`), ",")+"]")
		}},
		{"two levels of tags", false, false, nil, func(s *scene) []string {
			return []string{"[" + strings.Join(s.apart(`[11,4,{"instance":ID,"x":X,"y":Y}]`, `[13,{"instance":ID}]`), ",") + "]"}
		}},
		{"numbered components", false, true, []string{"euler_degrees: components.1", "parent: parent"}, func(s *scene) []string {
			return s.apart(`42["broadcast",{"from":"c","type":"u","data":{"networkId":ID,"parent":null,"components":{"0":{"x":X,"y":0,"z":Y},"1":{"x":0,"y":HP,"z":0}}}}]`,
				`42["broadcast",{"from":"c","type":"r","data":{"networkId":ID}}]`)
		}},
		{"packet and data", true, true, []string{"rot: q"}, func(s *scene) []string {
			return append(s.first(`[0,{"id":ID,"serverTime":5}]`), s.apart(`[7,{"id":ID,"p":[X,0,Y],"q":[0,0.6,0,0.8]}]`, `[9,ID]`)...)
		}},
		{"map by id, with acks", true, false, []string{"ack: lastInput", "input: seq"}, func(s *scene) []string {
			return append(s.first(`{"type":"welcome","id":ID}`), f(`>{"seq":%d,"left":true}`, s.tick+3),
				f(`{"type":"state","players":{%s}}`, each(s.bodies, f(`ID:{"vx":VX,"vy":VY,"x":X,"y":Y,"lastInput":%d}`, s.tick))))
		}},
		{"Nakama", false, false, []string{"unwrap: match_data.data"}, func(s *scene) (out []string) {
			for _, b := range s.bodies {
				out = append(out, b.fill(`{"match_data":{"match_id":"m.","presence":{"user_id":ID,"username":"u"},"op_code":"1","data":"`)+
					base64.StdEncoding.EncodeToString([]byte(b.fill(`{"x":X,"y":Y}`)))+`"}}`)
			}
			for _, b := range s.left {
				out = append(out, b.fill(`{"match_presence_event":{"leaves":[{"user_id":ID}]}}`))
			}
			return out
		}},
		{"meaningless names", false, false, []string{"tick: k", "tick_rate: 10", "radians: f"}, func(s *scene) []string {
			return []string{f(`{"k":%d,"o":[%s]}`, s.tick, each(s.bodies, `{"h":HP,"n":NUM,"u":VX,"w":VY,"c":X,"d":Y,"f":ANG}`))}
		}},
		{"rows", false, false, []string{"seconds: 1"}, func(s *scene) []string {
			return []string{f(`["s",%.3f,[%s]]`, float64(s.ms)/1000, each(s.bodies, `[NUM,X,Y,VX,VY,HP]`))}
		}},
		{"a flat array", false, false, []string{"group: 4", "full: true"}, func(s *scene) []string {
			return []string{f(`[7,[%s]]`, each(s.bodies, `NUM,X,Y,HP`))}
		}},
		{"an array for each field", false, false, []string{"columns: [ids, xs, ys]", "tick: n"}, func(s *scene) []string {
			return []string{f(`{"n":%d,"ids":[%s],"xs":[%s],"ys":[%s]}`, s.tick, each(s.bodies, "ID"), each(s.bodies, "X"), each(s.bodies, "Y"))}
		}},
		{"plain arguments", false, false, nil, func(s *scene) []string {
			return s.apart(`42["m",ID,X,Y]`, `42["playerLeft",ID]`)
		}},
		{"keys that are YAML", false, false, nil, func(s *scene) []string {
			return []string{f(`{"a.b: #[é]":[%s]}`, each(s.bodies, `{"$id":ID,"*":{"x":X,"y":Y}}`))}
		}},
	}
}
