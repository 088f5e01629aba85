package record

import (
	"encoding/json"
	"fmt"
	"time"
)

// Game is the family of protocols that a connection speaks.
type Game string

// The games.
const (
	// Minecraft is Java Edition over TCP.
	Minecraft Game = "minecraft"
	// WebSocket is any game whose messages are text or binary frames.
	WebSocket Game = "websocket"
	// Unreal is one client in one play session of that engine's log. Its messages are those of the log.
	Unreal Game = "unreal"
)

// Source is what captured a connection.
type Source string

// The sources of a connection.
const (
	Proxy Source = "proxy"
	Pcap  Source = "pcap"
	// Direct is ticktap itself as the client.
	Direct    Source = "connect"
	JSONLines Source = "jsonl"
	// HAR files from a browser have times that include the page's own stalls.
	HAR Source = "har"
	// ReplayMod files hold the server's packets only, start in the login phase,
	// and describe the local player with packets that the mod made up.
	ReplayMod Source = "mcpr"
	// EngineLog files hold what an engine says of its traffic, and not the traffic.
	EngineLog Source = "log"
)

// Opening describes a connection.
type Opening struct {
	Game   Game   `json:"game"`
	Source Source `json:"source"`
	Server string `json:"server,omitempty"`
	Client string `json:"client,omitempty"`
	// Protocol is Minecraft's version number, for sources that hold no handshake.
	Protocol int `json:"protocol,omitempty"`
	// MidConnection is true for a capture that begins in play. Its Protocol is the user's word.
	MidConnection bool `json:"mid_connection,omitempty"`

	// InPlay is true for an old replay, which has no login and starts with the join.
	InPlay bool `json:"in_play,omitempty"`
	// URL, Headers and Subprotocol are those of a WebSocket's request, with credentials masked.
	URL         string   `json:"url,omitempty"`
	Headers     []Header `json:"headers,omitempty"`
	Subprotocol string   `json:"subprotocol,omitempty"`
	// External is true when the connection's meaning is in its [Derived] records.
	External bool `json:"external,omitempty"`
}

// Header is one line of an HTTP request's header.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Ping is the client's round trip: the simulated lag plus the upstream socket's.
type Ping struct {
	Micros int64 `json:"us"`
}

// KeyValue is one setting, such as the simulated lag.
type KeyValue struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// NewSetting returns the record of a setting for all connections.
func NewSetting(at time.Duration, key, value string) Record {
	return Record{Time: at, Kind: Setting, Data: Marshal(KeyValue{Key: key, Value: value})}
}

// The settings that say how to read a WebSocket game.
const (
	// MappingKey holds the text of a mapping file.
	MappingKey = "mapping"
	// ShapesKey holds the shapes of the messages, a line each, while no mapping has been found.
	ShapesKey = "shapes"
	// ComponentsKey holds the text of a Vixen game's components file.
	ComponentsKey = "components"
	// ProtoKey holds the compiled types of a .proto file.
	ProtoKey = "proto"
	// TickRatesKey holds the tick rates that a live tap has fitted to Vixen connections.
	TickRatesKey = "tick_rates"
	// ClientKey holds the client that was fitted: a preset and its settings, joined by commas.
	ClientKey = "client"
)

// The settings that make a recording a clip.
const (
	// ClipFromKey stands at the start of the window. What comes before only sets the scene.
	ClipFromKey = "clip.from"
	// ClipToKey stands at its end.
	ClipToKey = "clip.to"
	// ClipRedactedKey is "true" if the messages were written anew, with only what the model needs.
	ClipRedactedKey = "clip.redacted"
)

// Payload is the content of a record that isn't traffic. Payloads are stored
// as JSON so that they can gain fields.
type Payload interface {
	Opening | Loss | Ping | KeyValue
}

// Marshal returns the Data of a record that holds p.
func Marshal[P Payload](p P) []byte {
	data, err := json.Marshal(p)
	if err != nil {
		panic(err) // payloads hold only strings and integers
	}
	return data
}

// Unmarshal reads the Data of a record that holds a P.
func Unmarshal[P Payload](data []byte) (P, error) {
	var p P
	if err := json.Unmarshal(data, &p); err != nil {
		return p, fmt.Errorf("unreadable %T: %w", p, err)
	}
	return p, nil
}

// SaysHowToRead reports whether r holds a mapping, or the shapes that stand in for one.
func (r *Record) SaysHowToRead() bool { return r.Sets(MappingKey) || r.Sets(ShapesKey) }

// Sets reports whether r is the setting of that key.
func (r *Record) Sets(key string) bool {
	if r.Kind != Setting {
		return false
	}
	setting, err := Unmarshal[KeyValue](r.Data)
	return err == nil && setting.Key == key
}
