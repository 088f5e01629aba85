package replay

import (
	"fmt"
	"time"

	"ticktap/decode/minecraft"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla"
	"ticktap/replay/record"
)

// Connection is the analysis of one client's traffic.
type Connection struct {
	ID       int
	Opening  record.Opening
	OpenedAt time.Duration
	// Closed is true once the connection has ended. Its world stays as last seen.
	Closed bool
	World  model.World
	Ledger *model.Ledger

	decoder *minecraft.Decoder
	// emit hands decoded packets to the world. It is kept so that no packet allocates a closure.
	emit func(*event.Packet)
}

func newConnection(r *record.Record) (*Connection, error) {
	opening, err := record.Unmarshal[record.Opening](r.Data)
	if err != nil {
		return nil, err
	}
	if opening.Game != record.Minecraft {
		return nil, fmt.Errorf("connection %d is of the kind %q, which this ticktap doesn't know", r.Conn, opening.Game)
	}
	c := &Connection{ID: r.Conn, Opening: opening, OpenedAt: r.Time, Ledger: model.NewLedger()}
	c.decoder = minecraft.New(opening)
	c.World = vanilla.New(c.Ledger, vanilla.Options{ReplayMod: opening.Source == record.ReplayMod})
	c.emit = c.World.Apply
	return c, nil
}

func (c *Connection) clone() *Connection {
	if c.Closed {
		return c // it never changes again
	}
	twin := *c
	twin.Ledger = c.Ledger.Clone()
	twin.World = c.World.Clone(twin.Ledger)
	twin.decoder = c.decoder.Clone()
	twin.emit = twin.World.Apply
	return &twin
}

func (c *Connection) apply(r *record.Record) error {
	switch r.Kind {
	case record.Binary, record.Text:
		c.Ledger.Counters.Packets++
		c.decoder.Decode(r, c.Ledger.Counters.Packets, c.emit)
	case record.Opaque:
		c.decoder.Decode(r, 0, c.emit)
	case record.Gap:
		return c.gap(r)
	case record.RoundTrip:
		ping, err := record.Unmarshal[record.Ping](r.Data)
		c.Ledger.Ping = model.Number(float64(ping.Micros) / 1000)
		return err
	case record.Close:
		c.decoder.Decode(r, 0, c.emit)
		c.World.Advance(r.Time)
		c.Closed = true
	}
	return nil
}

func (c *Connection) gap(r *record.Record) error {
	loss, err := record.Unmarshal[record.Loss](r.Data)
	if err != nil {
		return err
	}
	c.decoder.Decode(r, 0, c.emit)
	c.World.Advance(r.Time)
	c.World.Forget()
	if f := c.Ledger.Raise(model.Sighting{Rule: rule.RecordingGap, At: r.Time, Size: float64(loss.Bytes)}); f != nil {
		f.Message = "traffic is missing: " + loss.Reason
		if loss.Bytes > 0 {
			f.Message = fmt.Sprintf("%d bytes of %s", loss.Bytes, f.Message)
		}
	}
	return nil
}
