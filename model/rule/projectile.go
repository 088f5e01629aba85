package rule

// VelocityMismatch is about projectiles, which Minecraft's client flies by itself.
var VelocityMismatch = &Rule{
	Name: "velocity-mismatch", Severity: Warning, Certainty: Heuristic,
	Sees:     "A projectile drops or shoots off, then reappears elsewhere.",
	Cause:    "The client flies a projectile by its velocity, and positions come only every 10 or 20 ticks. Raised when one is over 2 blocks, plus 15% of the way, from all that the velocity could reach, or when two in a row cover under half of the way at one pace, or when it flies level though no_gravity wasn't sent. Fireballs, wind charges and tridents are only checked for a missing velocity.",
	Harmless: "A flight that a hit or water cuts short, with or without gravity, and a teleport. One bounce or push that comes with a new velocity is info, and so is a level flight after empty metadata, as older clips have it.",
	Fix:      "Send the velocity that the server moves it by, in blocks a tick, with the spawn and whenever it changes. Before 1.21.9 the unit on the wire is 1/8000.",
}

var projectileRules = []*Rule{VelocityMismatch}
