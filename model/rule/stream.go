package rule

// The rules on the pace and the clock of a server's updates.
var (
	SlowServer = &Rule{
		Name: "slow-server", Severity: Warning, Certainty: Modelled,
		Sees:     "Slow motion, or motion that stops and goes.",
		Cause:    "The server makes fewer ticks than it should, for seconds on end.\nIn Minecraft: its game time runs at under 90% of the tick rate for 3 s, besides its worst second. A link whose delay grows by over 2 s looks the same.\nIn WebSocket games: for 3 s, under 85% of the declared tick rate, or of the pace that it had kept before. Tick numbers or stamps show it, or else arrivals.",
		Harmless: "One stall, which is starved, and a link that delivers late but loses no time.\nIn Minecraft: /tick rate, /tick freeze and a paused single player.\nIn WebSocket games: a server that sends only every second or third tick, or nothing while nothing moves.",
		Fix:      "Profile the server's tick, and make it fit its time. No setting of the client helps.\nIn WebSocket games: time each tick from when it was due, and not from the end of the last. If the rate is meant, declare it.",
	}
	StreamStopped = &Rule{
		Name: "stream-stopped", Severity: Warning, Certainty: Heuristic,
		Sees:     "Everything freezes for good.",
		Cause:    "The updates end in mid-motion, and the connection stays open for seconds more.\nIn Minecraft: no game time and no motion for the last 5 s, or no packet for 20 s from a server without a game time. While the connection is open it is raised after 10 s, and it becomes info if the server goes on.",
		Harmless: "A world at rest, and a recording or connection that ends with the updates. A silence that ends is starved.\nIn Minecraft: even a world at rest must send its game time. It is info if other packets still come and nothing was moving, or if the client fell silent too.",
		Fix:      "Look in the server's log at that time for an exception, a deadlock or an endless loop in its tick. Let the client time out and say so.",
	}
	StampNoise = &Rule{
		Name: "stamp-noise", Severity: Warning, Certainty: Heuristic,
		Sees:     "Small jerks.",
		Cause:    "The stamps are not the times of the positions. Entities take even steps from one snapshot to the next while the stamps are uneven, or the reverse, so the client draws a speed that keeps changing.",
		Harmless: "Uneven stamps with steps to match, stamps that are only rounded, and steps that only one or two entities take unevenly. It is info if it lasts under 80 snapshots, or the client doesn't read the stamps.",
		Fix:      "Stamp each snapshot with the time of the simulation step that made its positions, and not with the time of sending.",
	}
	AlwaysExtrapolates = &Rule{
		Name: "always-extrapolates", Severity: Warning, Certainty: Modelled,
		Sees:     "Things overshoot at every turn and stop, and rotations move in steps.",
		Cause:    "Vixen's client takes the server's present tick from its pings, and its delay leaves out the time that a snapshot takes to arrive. On a slow link it draws past its newest sample for over 90% of the time, through 60 snapshots of motion.",
		Harmless: "A stall, which is starved, and the ticks after the world has come to rest.",
		Fix:      "Add the one-way time, which is half the round trip, to the client's delay.",
	}
	TimeStepsBack = &Rule{
		Name: "time-steps-back", Severity: Warning, Certainty: Modelled,
		Sees:     "Everything jumps back, and makes the same move again.",
		Cause:    "Each answer to a ping sets the clock of Vixen's client, and changes its delay. A late one moves the render time back by two ticks or more.",
		Harmless: "A step of one tick, which rounding makes on any link, and a step while nothing moves.",
		Fix:      "Give the client a fixed delay, and a clock that a late answer doesn't set back.",
	}
)

var streamRules = []*Rule{SlowServer, StreamStopped, StampNoise, AlwaysExtrapolates, TimeStepsBack}
