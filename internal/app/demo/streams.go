package demo

import (
	"time"

	"ticktap/internal/app/demo/stream"
	"ticktap/replay/record"
	"ticktap/tap/link"
)

// streamScenes lists the scenes that speak the native stream over WebSocket.
func streamScenes() []Scene {
	const ms = time.Millisecond
	return []Scene{{
		Name: "jitter", Summary: "A lossy link whose stalls starve the snapshot buffer",
		Game: record.WebSocket, Length: 15 * time.Second, stream: stream.Jitter(),
		Link: link.Conditions{Lag: 100 * ms, Jitter: 25 * ms, Loss: 0.01, Seed: 1},
	}, {
		Name: "rider", Summary: "A rider who arrives a second before the horse, and a gunner on a tank",
		Game: record.WebSocket, Length: 12 * time.Second, stream: stream.Rider(),
	}, {
		Name: "crates", Summary: "Spring-corrected crates, one respawned without a teleport count",
		Game: record.WebSocket, Length: 12 * time.Second, stream: stream.Crates(),
	}, {
		Name: "course", Summary: "A predicted player whose vaults and climbs are corrected",
		Game: record.WebSocket, Length: 19 * time.Second, stream: stream.Course(),
		// With this seed no stall is long enough to raise ack-stalled as well.
		Link: link.Conditions{Lag: 150 * ms, Loss: 0.05, Seed: 12},
	}}
}
