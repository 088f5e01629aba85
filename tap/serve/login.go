package serve

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

// Ids of the status and login phases, which are the same in every version.
const (
	statusRequest  = 0
	statusResponse = 0
	loginCompress  = 3
)

// greet takes a client from its handshake to the point where the recorded login succeeds.
func (s *Server) greet(ctx context.Context, w *wire) error {
	if err := w.socket.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	handshake, err := w.read()
	if err != nil {
		return err
	}
	var client protocol.Tracker
	client.Observe(record.ToServer, handshake)
	if phase := client.Phase(record.ToServer); phase == protocol.Status {
		return s.answerStatus(w)
	} else if phase != protocol.Login {
		return nil
	}
	if _, err := w.read(); err != nil { // login start: the client becomes the recorded player, whatever its name
		return err
	}
	if client.Protocol() != s.Show.Version.Number {
		return s.refuse(w, &client)
	}
	if err := w.write(binary.AppendUvarint([]byte{loginCompress}, threshold)); err != nil {
		return err
	}
	w.compressed = true
	if err := w.socket.SetReadDeadline(time.Time{}); err != nil {
		return err
	}
	return s.playMinecraft(ctx, w, client)
}

type chatText struct {
	Text string `json:"text"`
}

type status struct {
	Version struct {
		Name     string `json:"name"`
		Protocol int    `json:"protocol"`
	} `json:"version"`
	Players struct {
		Max    int `json:"max"`
		Online int `json:"online"`
	} `json:"players"`
	Description chatText `json:"description"`
}

func (s *Server) answerStatus(w *wire) error {
	v := s.Show.Version
	reply := status{Description: chatText{"A ticktap recording of Minecraft " + Releases(v)}}
	reply.Version.Name, reply.Version.Protocol, reply.Players.Max = v.Name, v.Number, 1
	request, err := w.read()
	if err == nil && request[0] == statusRequest {
		if err = writeStatus(w, reply); err == nil {
			request, err = w.read()
		}
	}
	if err != nil {
		return err
	}
	return w.write(request) // a pong is the ping's own bytes
}

func (s *Server) refuse(w *wire, client *protocol.Tracker) error {
	has := fmt.Sprintf("protocol %d", client.Protocol())
	if v := client.Version(); v != nil {
		has = Releases(v)
	}
	needs := Releases(s.Show.Version)
	s.Tell(fmt.Sprintf("refused a client of %s: the recording needs Minecraft %s", has, needs))
	return w.write(framing.Disconnect(fmt.Sprintf("This recording needs Minecraft %s, and you joined with %s.", needs, has)))
}

func writeStatus(w *wire, reply status) error {
	text, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return w.write(appendString([]byte{statusResponse}, text))
}

// Releases names the releases that speak a version, as in "1.21 to 1.21.1".
func Releases(v *protocol.Version) string {
	if len(v.Releases) > 1 {
		byAge := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
		return slices.MinFunc(v.Releases, byAge) + " to " + slices.MaxFunc(v.Releases, byAge)
	}
	return v.Name
}
