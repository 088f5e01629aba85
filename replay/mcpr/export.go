package mcpr

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zip"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	// formatVersion is the first whose packets start in the login phase.
	formatVersion = 14
	loginSuccess  = 0x02
	generator     = "ticktap"
)

// Export writes what the server sent on one Minecraft connection of log as a
// replay. Times stay those of the log, cut to milliseconds.
func Export(w io.Writer, log *ttap.Log, conn int) error {
	z := zip.NewWriter(w)
	packets, err := z.Create(packetsName)
	if err != nil {
		return err
	}
	ex := exporter{conn: conn, packets: packets, markers: []writtenMarker{}}
	if err := log.Each(ex.take); err != nil {
		return err
	}
	if !ex.loggedIn {
		return hint.With(fmt.Errorf("connection %d holds no Minecraft login, which a replay starts with", conn), "start recording before the player joins")
	}
	if !ex.closed {
		ex.millis = int32(min(log.Horizon().Milliseconds(), math.MaxInt32))
	}
	meta := writtenMetadata{
		ServerName: ex.server, Duration: ex.millis, Date: max(log.Start().UnixMilli(), 0), Protocol: ex.tracker.Protocol(),
		Format: "MCPR", FormatVersion: formatVersion, Generator: generator, SelfID: -1, Players: []string{}, Closed: ex.closed,
	}
	if ex.inPlay {
		meta.FormatVersion = formatVersion - 1
	}
	if v := ex.tracker.Version(); v != nil {
		meta.Release = v.Name
	}
	return errors.Join(writeJSON(z, metadataName, meta), writeJSON(z, markersName, ex.markers), z.Close())
}

type writtenMetadata struct {
	Singleplayer  bool     `json:"singleplayer"`
	ServerName    string   `json:"serverName"`
	Duration      int32    `json:"duration"`
	Date          int64    `json:"date"`
	Release       string   `json:"mcversion,omitempty"`
	Format        string   `json:"fileFormat"`
	FormatVersion int      `json:"fileFormatVersion"`
	Protocol      int      `json:"protocol"`
	Generator     string   `json:"generator"`
	SelfID        int      `json:"selfId"`
	Players       []string `json:"players"`
	// Closed is our own: the connection ended at Duration.
	Closed bool `json:"closed,omitempty"`
}

type writtenMarker struct {
	Millis int32 `json:"realTimestamp"`
	Value  struct {
		Name string `json:"name"`
		// Camera is required by ReplayMod. A mark has none, so it is the origin.
		Camera struct {
			X     float64 `json:"x"`
			Y     float64 `json:"y"`
			Z     float64 `json:"z"`
			Yaw   float64 `json:"yaw"`
			Pitch float64 `json:"pitch"`
			Roll  float64 `json:"roll"`
		} `json:"position"`
	} `json:"value"`
}

func writeJSON[T writtenMetadata | []writtenMarker](z *zip.Writer, name string, v T) error {
	w, err := z.Create(name)
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(v)
}

type exporter struct {
	conn             int
	packets          io.Writer
	tracker          protocol.Tracker
	server           string
	markers          []writtenMarker
	loggedIn, closed bool
	// inPlay is true for an old replay, which has no login. hasPacks is true once this configuration has its dimension types.
	inPlay, hasPacks bool
	// millis is the time of the connection's latest record.
	millis int32
	entry  []byte
}

func (ex *exporter) take(r *record.Record) error {
	unrelated := r.Conn != ex.conn && (r.Conn != 0 || r.Kind != record.Mark)
	if ex.closed || unrelated {
		return nil
	}
	if r.Time.Milliseconds() > math.MaxInt32 {
		return hint.With(errors.New("a replay can't last over 24 days"), "write a .ttap file instead")
	}
	ex.millis = int32(r.Time.Milliseconds())
	switch {
	case r.Kind == record.Open:
		o, err := record.Unmarshal[record.Opening](r.Data)
		if ex.server = o.Server; o.Source == record.ReplayMod {
			ex.tracker = protocol.StartAtLogin(o.Protocol)
		}
		if ex.inPlay = o.InPlay; o.InPlay {
			ex.tracker = protocol.StartInPlay(o.Protocol, false)
		}
		return err
	case r.Kind == record.Close:
		ex.closed = true
	case r.Kind == record.Mark && len(r.Data) > 0:
		m := writtenMarker{Millis: ex.millis}
		m.Value.Name = string(r.Data)
		ex.markers = append(ex.markers, m)
	case r.Kind == record.Binary && r.Dir <= record.ToServer:
		return ex.packet(r)
	}
	return nil
}

func (ex *exporter) packet(r *record.Record) error {
	phase := ex.tracker.Phase(r.Dir)
	ex.tracker.Observe(r.Dir, r.Data)
	id, n := protocol.VarInt(r.Data)
	beforeLoginSuccess := phase < protocol.Login || phase == protocol.Login && id != loginSuccess
	// The rest of a login sets up the socket, which a replay lacks.
	if r.Dir != record.ToClient || n == 0 || beforeLoginSuccess {
		return nil
	}
	ex.loggedIn = true
	if phase == protocol.Configuration {
		if err := ex.configure(id, r.Data[n:]); err != nil {
			return err
		}
	}
	return ex.write(r.Data)
}

// configure adds the dimension types before the end of a configuration that lacks them.
func (ex *exporter) configure(id int32, body []byte) error {
	v := ex.tracker.Version()
	if v == nil || v.Number < knownPacksSince {
		return nil
	}
	payloadID, _ := v.PacketID(protocol.Configuration, record.ToClient, "custom_payload")
	ex.hasPacks = ex.hasPacks || id == payloadID && isPacksData(body)
	if ends := ex.tracker.Phase(record.ToClient) == protocol.Play; !ends {
		return nil
	}
	if ex.hasPacks {
		ex.hasPacks = false
		return nil
	}
	packet, err := packsData(payloadID)
	if err != nil {
		return err
	}
	return ex.write(packet)
}

func (ex *exporter) write(packet []byte) error {
	ex.entry = binary.BigEndian.AppendUint32(ex.entry[:0], uint32(ex.millis))
	ex.entry = append(binary.BigEndian.AppendUint32(ex.entry, uint32(len(packet))), packet...)
	_, err := ex.packets.Write(ex.entry)
	return err
}
