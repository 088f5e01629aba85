package rule

// The rules on what an entity is told, and when.
var (
	IDReused = &Rule{
		Name: "id-reused", Severity: Warning, Certainty: Heuristic,
		Sees:     "An entity vanishes or turns into another, or the player is kicked.",
		Cause:    "The id of an entity that the client still has is given to another entity, which takes its place.\nIn Minecraft: the spawn has another type or UUID. Or a teleport of the player repeats the id of the one before, so the server can't tell their confirms apart.",
		Harmless: "An id that is used again after its entity was removed, and the same entity sent again.\nIn Minecraft: a teleport id that starts again after a join, a respawn or a change of server, and a server that never numbers its teleports.",
		Fix:      "Take every id from one counter, and remove an entity before its id is used again.\nIn Minecraft: take the ids of faked entities from the server's own counter (UnsafeValues#nextEntityId), and give each teleport a new id.",
	}
	HeadTwisted = &Rule{
		Name: "head-twisted", Severity: Warning, Certainty: Modelled,
		Sees:     "A player or mob faces the wrong way, or its head faces backwards.",
		Cause:    "Moves and teleports turn only the body. The head stayed over 90° from it for half a second, and no head rotation came in that time.",
		Harmless: "Armour stands, riders, invisible entities, a mob that looks back as it walks, and types that are drawn without a head yaw, such as squid and shulkers.",
		Fix:      "Send ClientboundRotateHeadPacket with every change of yaw, and put the head yaw in the spawn.",
	}
	LateData = &Rule{
		Name: "late-data", Severity: Warning, Certainty: Modelled,
		Sees:     "An entity flashes or pops as it appears, or never shows at all.",
		Cause:    "The data that hides, sizes or poses an entity came 1 to 5 ticks after its spawn, so it was first drawn without. Or its data came up to 5 ticks before the spawn, and the client dropped it.",
		Harmless: "Data in the spawn's own tick, a value that the spawn's data had already set, a blend, and dropped data that is sent again with the spawn. A display that only appears late is info.",
		Fix:      "Send the spawn, then its metadata and equipment, in one bundle. Set a real entity up in the function that World#spawn takes.",
	}
)

var entityRules = []*Rule{IDReused, HeadTwisted, LateData}
