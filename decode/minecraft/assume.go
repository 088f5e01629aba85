package minecraft

import (
	"fmt"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
)

const (
	// A few odd packets are a plugin's. misfitCount of them that are also one in misfitShare are the wrong tables.
	misfitCount, misfitShare = 5, 100
)

// fit follows how well an assumed version's tables read the traffic.
type fit struct {
	assumed      bool
	read, failed int
	said         bool
}

// Assume decodes with the tables of v, whatever the handshake says. It must be called before the first record.
func (d *Decoder) Assume(v *protocol.Version) {
	d.tracker.Assume(v)
	d.fit.assumed = true
	d.adoptVersion()
}

// judgeFit takes a packet of play, and says once if too many have failed.
func (d *Decoder) judgeFit() {
	f := &d.fit
	if f.read++; d.r.failed() {
		f.failed++
	}
	if !f.said && f.failed >= misfitCount && f.failed*misfitShare >= f.read {
		f.said = true
		d.trouble(event.UnknownVersion, fmt.Sprintf("the tables of %s don't fit this connection: %d of its first %d packets of play are malformed, so none of its numbers can be trusted",
			d.version.Name, f.failed, f.read))
	}
}
