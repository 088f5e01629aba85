package serve

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// line is a packet from the server, in a recording or as a client got it.
type line struct {
	ms   int
	name string
	body string
}

const self, other = "\x07", "\x08"

var prelude = []line{{0, "login_plugin_request", ""}, {0, "success", ""}, {500, "finish_configuration", ""}, {1000, "login", "\x00\x00\x00" + self}}

func setting(at time.Duration, key string) record.Record {
	return record.Record{Time: at, Kind: record.Setting, Data: record.Marshal(record.KeyValue{Key: key, Value: "true"})}
}

// replayOf returns a ReplayMod recording of the prelude and lines.
func replayOf(t *testing.T, lines []line, extra ...record.Record) *Show {
	t.Helper()
	v := protocol.Newest()
	opening := record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Protocol: v.Number}
	records, tracker := []record.Record{{Conn: 1, Kind: record.Open, Data: record.Marshal(opening)}}, trackerFor(opening)
	for _, l := range slices.Concat(prelude, lines) {
		id, ok := v.PacketID(tracker.Phase(record.ToClient), record.ToClient, l.name)
		if !ok {
			t.Fatalf("no packet %s", l.name)
		}
		data := append(binary.AppendUvarint(nil, uint64(id)), l.body...)
		tracker.Observe(record.ToClient, data)
		records = append(records, record.Record{Time: time.Duration(l.ms) * time.Millisecond, Conn: 1, Kind: record.Binary, Data: data})
	}
	records = append(records, extra...)
	slices.SortStableFunc(records, func(a, b record.Record) int { return int(a.Time - b.Time) })
	log := ttap.NewMemory()
	t.Cleanup(func() { log.Close() })
	for _, r := range records {
		check(t, log.Append(r))
	}
	check(t, log.Finish())
	show, err := Choose(log, 0)
	check(t, err)
	return show
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// watch joins as a client that takes 100 ms to answer, and returns what comes before the first keep-alive.
func watch(t *testing.T, show *Show, speed float64) (got []line) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer near.Close()
		server := Server{Show: show, Speed: speed, Tell: func(string) {}}
		tracker := protocol.StartAtLogin(show.Version.Number)
		go func(client protocol.Tracker) {
			if err := server.playMinecraft(context.Background(), &wire{socket: far, in: bufio.NewReader(far)}, client); !errors.Is(err, context.Canceled) {
				t.Errorf("the show ended with %v before the client left", err)
			}
		}(tracker)
		client, start := wire{socket: near, in: bufio.NewReader(near)}, time.Now()
		for {
			data, err := client.read()
			check(t, err)
			p := identify(&tracker, record.ToClient, data)
			if p.name == "keep_alive" {
				return
			}
			got = append(got, line{int(time.Since(start).Milliseconds()), p.name, string(p.body)})
			if id, ok := show.Version.PacketID(p.phase, record.ToServer, answerTo(p, show.Version)); ok {
				<-time.After(100 * time.Millisecond)
				check(t, client.write([]byte{byte(id)}))
			}
		}
	})
	return got
}

func TestPlaying(t *testing.T) {
	join := prelude[3].body
	rate := func(r float32) string {
		return string(binary.BigEndian.AppendUint32(nil, math.Float32bits(r))) + "\x00"
	}
	for name, c := range map[string]struct {
		recorded, want []line
		extra          []record.Record
		speed          float64
	}{
		"timing counts from the join": {
			recorded: []line{{1050, "rel_entity_move", other}, {1400, "rel_entity_move", other}},
			want:     []line{{250, "rel_entity_move", other}, {600, "rel_entity_move", other}}, speed: 1,
		},
		"slow motion slows the client too": {
			recorded: []line{{1400, "set_ticking_state", rate(10)}},
			want:     []line{{200, "set_ticking_state", rate(10)}, {1000, "set_ticking_state", rate(5)}}, speed: 0.5,
		},
		"a clip hurries to its window": {
			recorded: []line{{5000, "spawn_entity", other}, {60300, "rel_entity_move", other}}, extra: []record.Record{setting(time.Minute, record.ClipFromKey)},
			want: []line{{200, "spawn_entity", other}, {500, "rel_entity_move", other}}, speed: 1,
		},
		"the world is left standing": {
			recorded: []line{{1000, "spawn_entity", self}, {1000, "transfer", ""}, {1000, "kick_disconnect", ""}, {1000, "start_configuration", ""}}, speed: 1,
		},
		"a cut bundle is closed": {
			recorded: []line{{1000, "bundle_delimiter", ""}},
			want:     []line{{200, "bundle_delimiter", ""}, {200, "bundle_delimiter", ""}}, speed: 1,
		},
		"a slow reconfiguration delays what follows": {
			recorded: []line{{1000, "start_configuration", ""}, {1010, "finish_configuration", ""}, {1020, "login", join}},
			want:     []line{{200, "start_configuration", ""}, {310, "finish_configuration", ""}, {420, "login", join}}, speed: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := append([]line{{0, "success", ""}, {100, "finish_configuration", ""}, {200, "login", join}}, c.want...)
			if got := watch(t, replayOf(t, c.recorded, c.extra...), c.speed); !slices.Equal(got, want) {
				t.Errorf("got %#v, want %#v", got, want)
			}
		})
	}
}

func TestARedactedClipIsRefused(t *testing.T) {
	check(t, replayOf(t, nil).Playable())
	if err := replayOf(t, nil, setting(0, record.ClipRedactedKey)).Playable(); err == nil || !strings.Contains(err.Error(), "redacted clip") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTrustedPagesGetASeat(t *testing.T) {
	s := Server{Show: &Show{Opening: record.Opening{URL: "ws://game/p/room?sessionId=me"}, colyseus: true}, Tell: func(string) {}}
	for origin, allowed := range map[string]bool{"http://localhost:5173": true, "https://other.example": false} {
		for _, method := range []string{http.MethodOptions, http.MethodPost} {
			w, r := httptest.NewRecorder(), httptest.NewRequest(method, "/matchmake/join/arena", nil)
			r.Header.Set("Origin", origin)
			s.upgrade(t.Context(), w, r)
			seated := strings.Contains(w.Body.String(), `"sessionId":"me"`)
			if (w.Header().Get("Access-Control-Allow-Origin") == origin) != allowed || seated != (allowed && method == http.MethodPost) {
				t.Errorf("%s from %s: %d %v %s", method, origin, w.Code, w.Header(), w.Body)
			}
		}
	}
}

func TestOnlyTrustedPagesMayJoin(t *testing.T) {
	s := Server{Show: &Show{}, Origins: []string{"https://given.example"}}
	s.Show.Opening.Headers = []record.Header{{Name: "origin", Value: "https://game.example"}}
	for origin, want := range map[string]bool{
		"": true, "http://localhost:5173": true, "http://[::1]": true, "https://game.example": true, "https://given.example": true,
		"https://other.example": false, "http://localhost.example": false, "null": false,
	} {
		if s.trusts(origin) != want {
			t.Errorf("trusts(%q) is %v", origin, !want)
		}
	}
}
