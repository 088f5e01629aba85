package rule

// The rules that apply to every kind of game.
var (
	Starved = &Rule{
		Name: "starved", Severity: Warning, Certainty: Modelled,
		Sees:  "Stutter: something that moves stops for a moment, then catches up.",
		Cause: "The client ran out of positions during motion. The finding blames the server (its stamps stretch), the network (stamps are even but arrivals clump) or the setting (the delay is too short).",
		Fix:   "Remove the stall, or raise the interpolation delay to the one that the finding gives.",
	}
	ClockDrift = &Rule{
		Name: "clock-drift", Severity: Warning, Certainty: Exact,
		Sees:  "Motion is smooth, but ever later.",
		Cause: "The smallest arrival time minus stamp over 5 s has moved by more than the interpolation delay.",
		Fix:   "Stamp snapshots from a clock that keeps real time, check the declared tick rate, and let the client steer its clock.",
	}
	Correction = &Rule{
		Name: "correction", Severity: Warning, Certainty: Heuristic,
		Sees:  "Rubber-banding.",
		Cause: "The server moved the player, or its vehicle, away from where the client had it.",
		Fix:   "Make the client predict what the server does during this move.",
	}
	HardSnap = &Rule{
		Name: "hard-snap", Severity: Warning, Certainty: Modelled,
		Sees:  "A pop.",
		Cause: "An entity's error passed a snap limit, and no teleport was declared.",
		Fix:   "If the jump is meant, raise the entity's teleport count with it. If not, send updates more often or raise the limit.",
	}
	AckStalled = &Rule{
		Name: "ack-stalled", Severity: Warning, Certainty: Exact,
		Sees:  "Growing rollbacks, or a kick.",
		Cause: "An input or teleport has gone unacknowledged for 1 s more than the ping.",
		Fix:   "If snapshots kept coming, make each acknowledge the last input applied. If they stalled too, the link or the server did: bound how far the client predicts.",
	}
	UnresolvedParent = &Rule{
		Name: "unresolved-parent", Severity: Warning, Certainty: Modelled,
		Sees:  "A rider is left behind.",
		Cause: "An entity's parent never came, came too late, is gone, or is part of a cycle.",
		Fix:   "Send a parent to every client that gets its child, no later than the child, and detach children before removing it.",
	}
)
