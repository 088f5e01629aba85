package rule

// The rules on entities that a server moves after a player.
var (
	FollowerLag = &Rule{
		Name: "follower-lag", Severity: Warning, Certainty: Heuristic,
		Sees: "A held display trails the player, or swims when the view turns.",
		Cause: "A display or armour stand is sent to a player's position plus an offset, and is drawn at least 0.75 ticks behind: the round trip, the age of that position and its glide. " +
			"It is info when it runs ahead of another player, has a lead that matches the ping, or keeps up but is placed from the view angles.",
		Harmless: "Riders, pets that ease after a player, orbits, and whatever passes by.",
		Fix: "Set teleport_duration to 1 (Display#setTeleportDuration) and send it to B + k × (B − A), where A and B are the player's last two positions " +
			"and k is 1 + Player#getPing / 50. Or let it ride the player (Entity#addPassenger).",
	}
	FollowerOvershoot = &Rule{
		Name: "follower-overshoot", Severity: Warning, Certainty: Heuristic,
		Sees:     "A held display runs on when the player stops, and comes back.",
		Cause:    "The server sends a follower further ahead than its glide and the ping call for, and it passes a stop by more than a tick of travel.",
		Harmless: "Up to one tick of travel, the price of 2B − A, is info. So is the overshoot of a lead that matches the ping.",
		Fix:      "Lower the lead to teleport_duration + Player#getPing / 50 ticks, or let it ride the player (Entity#addPassenger).",
	}
)

var followerRules = []*Rule{FollowerLag, FollowerOvershoot}
