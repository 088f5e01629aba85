package serve

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"ticktap/decode/colyseus"
)

// seatRoom says where a Colyseus client is to open its socket.
type seatRoom struct {
	Name      string `json:"name"`
	ProcessID string `json:"processId"`
	RoomID    string `json:"roomId"`
}

// seat has the room twice: clients look for it in "room" up to 0.16, and at the top from 0.17.
type seat struct {
	seatRoom
	Room      seatRoom `json:"room"`
	SessionID string   `json:"sessionId"`
}

func isMatchmaking(r *http.Request) bool {
	return strings.Contains(r.URL.Path, "/matchmake/") && (r.Method == http.MethodPost || r.Method == http.MethodOptions)
}

// matchmake gives any client the recorded player's seat, so that it finds itself in the state.
func (s *Server) matchmake(w http.ResponseWriter, r *http.Request) {
	if origin := r.Header.Get("Origin"); origin != "" {
		// The client sends credentials, for which browsers refuse a wildcard.
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Allow-Credentials", "true")
		w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	}
	if r.Method == http.MethodOptions {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	id, session := colyseus.Address(s.Show.Opening)
	room := seatRoom{Name: path.Base(r.URL.Path), ProcessID: "ticktap", RoomID: id}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(seat{room, room, session}) // a client that has gone needs no seat
}
