package pcap

import (
	"bufio"
	"bytes"
	"maps"
	"net/http"
	"slices"
	"strings"

	"ticktap/internal/helper/wsrecord"
	"ticktap/replay/record"
)

const headerEnd = "\r\n\r\n"

// upgrade is the HTTP exchange that opened a WebSocket.
type upgrade struct {
	opening record.Opening
	// size is that of the request and of the response, by direction.
	size [2]int
}

// classifyHTTP tells a flow that starts with a request by what its two sides have sent.
func classifyHTTP(asked, answered []byte) (verdict, upgrade) {
	if !bytes.Contains(asked, []byte(headerEnd)) {
		return undecided, upgrade{}
	}
	request, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(asked)))
	switch {
	case err != nil:
		return other, upgrade{}
	case request.URL.Query().Has("EIO") && request.URL.Query().Get("transport") == "polling":
		return polling, upgrade{}
	case !strings.EqualFold(request.Header.Get("Upgrade"), "websocket"):
		return other, upgrade{}
	case !bytes.Contains(answered, []byte(headerEnd)):
		return undecided, upgrade{}
	}
	response, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(answered)), request)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusSwitchingProtocols {
		return other, upgrade{}
	}
	u := upgrade{opening: record.Opening{
		Game: record.WebSocket, Source: record.Pcap,
		URL: "ws://" + request.Host + request.URL.RequestURI(), Subprotocol: response.Header.Get("Sec-WebSocket-Protocol"),
	}}
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		u.opening.Headers = append(u.opening.Headers, record.Header{Name: name, Value: strings.Join(request.Header[name], ", ")})
	}
	u.opening = wsrecord.Masked(u.opening)
	u.size[record.ToServer] = bytes.Index(asked, []byte(headerEnd)) + len(headerEnd)
	u.size[record.ToClient] = bytes.Index(answered, []byte(headerEnd)) + len(headerEnd)
	return webSocket, u
}

func isRequest(sent []byte) bool {
	return bytes.HasPrefix(sent, []byte("GET /")) || bytes.HasPrefix(sent, []byte("POST /"))
}

// isTLS reports whether sent starts with the header of a TLS record: a handshake, or data.
func isTLS(sent []byte) bool {
	if len(sent) < 3 {
		return false
	}
	kind := sent[0] == 0x16 || sent[0] == 0x17
	version := sent[1] == 3 && sent[2] >= 1 && sent[2] <= 3
	return kind && version
}
