package rule

// The rules on how Minecraft entities move and ride.
var (
	StepStutter = &Rule{
		Name: "step-stutter", Severity: Warning, Certainty: Modelled,
		Sees:  "Players and mobs freeze for a tick and then hurry, on 26.3.",
		Cause: "MC-311974: the client's step queue empties just as the next step is due, so a slightly late packet freezes a living entity.",
		Fix:   "The client has the fault, and 26.4 Snapshot 7 mends it. Until then, give each step one tick more than its interval, as ViaVersion does for players.",
	}
	MoveDrift = &Rule{
		Name: "move-drift", Severity: Warning, Certainty: Heuristic,
		Sees:  "An entity is off its true place, and lurches back now and then.",
		Cause: "A living entity on the ground lands over 1 block further from its relative moves than its last step explains, and under 8.",
		Fix:   "Compute each delta from the last position sent, as round(new × 4096) − round(old × 4096), and send every move to every viewer.",
	}
	StaleBase = &Rule{
		Name: "stale-base", Severity: Warning, Certainty: Modelled,
		Sees:  "An entity jumps back to where it was before a teleport.",
		Cause: "From 1.21.2 a teleport leaves the base of relative moves alone, so the next relative move starts from the old place.",
		Fix:   "Send ClientboundEntityPositionSyncPacket in place of ClientboundTeleportEntityPacket, or never follow a teleport with a relative move.",
	}
	ParentDropped = &Rule{
		Name: "parent-dropped", Severity: Warning, Certainty: Heuristic,
		Sees:  "A name tag comes off and hangs in the air.",
		Cause: "A passenger list left out a display or armour stand that was riding. Each list replaces the one before, and the server's own doesn't know of entities that a plugin faked.",
		Fix:   "Mount a real entity with Entity#addPassenger, or add your ids to every ClientboundSetPassengersPacket for that vehicle.",
	}
	Orphan = &Rule{
		Name: "orphan", Severity: Warning, Certainty: Heuristic,
		Sees:  "A ghost entity stays where its owner was.",
		Cause: "A display still gets data 2 s after its vehicle was removed, and has neither moved nor been remounted.",
		Fix:   "Remove the display with its vehicle, for each viewer: see PlayerUntrackEntityEvent and EntityRemoveFromWorldEvent.",
	}
	RespawnFlicker = &Rule{
		Name: "respawn-flicker", Severity: Warning, Certainty: Heuristic,
		Sees:  "An entity blinks.",
		Cause: "The same type was removed and spawned in the same place within 5 ticks, three times in 10 s.",
		Fix:   "Keep the entity and change its data (TextDisplay#text, Display#setTransformation). At the edge of a range, remove it some blocks further out than you spawn it.",
	}
	UnknownEntity = &Rule{
		Name: "unknown-entity", Severity: Info, Certainty: Exact,
		Sees:  "Nothing.",
		Cause: "Packets came for an id that the client doesn't have. It drops them.",
		Fix:   "Send updates only to the players that have been sent the spawn (Entity#getTrackedBy).",
	}
)
