// Package wsrecord keeps credentials out of the records of a WebSocket, whichever source they come from.
package wsrecord

import (
	"strings"

	"ticktap/decode/socketio"
	"ticktap/internal/helper/credential"
	"ticktap/replay/record"
)

const protocolHeader = "Sec-WebSocket-Protocol"

// Masked returns o with the secrets in its URL, headers and subprotocol masked.
func Masked(o record.Opening) record.Opening {
	var offer []string
	headers := o.Headers
	o.URL, o.Headers = credential.URL(o.URL), nil
	for _, h := range headers {
		if strings.EqualFold(h.Name, protocolHeader) {
			offer = append(offer, h.Value)
		}
		o.Headers = append(o.Headers, record.Header{Name: h.Name, Value: credential.Header(h.Name, h.Value)})
	}
	if o.Subprotocol != "" {
		o.Subprotocol = credential.Subprotocol(o.Subprotocol, strings.Join(offer, ", "))
	}
	return o
}

// Messages masks the secrets in one connection's messages.
type Messages struct {
	Opening  record.Opening
	started  [2]bool
	socketIO bool
	vixen    credential.Vixen
}

// Mask gives the next message a copy of its data if that holds a secret.
func (m *Messages) Mask(r *record.Record) {
	if !m.started[r.Dir] {
		m.started[r.Dir] = true
		m.socketIO = m.socketIO || socketio.Recognise(m.Opening, r)
	}
	switch {
	case m.socketIO:
		r.Data = socketio.Mask(r.Data, r.Kind == record.Text)
	case r.Kind == record.Binary && r.Dir == record.ToClient:
		r.Data = credential.ColyseusJoin(m.vixen.Mask(r.Data, false))
	case r.Kind == record.Binary:
		r.Data = m.vixen.Mask(r.Data, true)
	}
}
