package rule

// The rules on entities that ride, or are left over.
var (
	RiderMoved = &Rule{
		Name: "rider-moved", Severity: Warning, Certainty: Modelled,
		Sees:     "A rider bobs or shakes on its seat.",
		Cause:    "A rider is also sent positions, 3 or more, at most 10 s apart. It is a warning when the client draws it 0.05 blocks off its seat. It is info for one that glides, because the seat overrules a glide before it is drawn.",
		Harmless: "Angles alone, which is all that the game's own server sends for a rider. A position that comes with a mount or a dismount.",
		Fix:      "Send a rider no moves or teleports. Put its offset from the seat in transformation.translation (Display#setTransformation).",
	}
	PileUp = &Rule{
		Name: "pile-up", Severity: Warning, Certainty: Heuristic,
		Sees:     "Text gets bolder, and frames get slower.",
		Cause:    "Entities of one type keep being spawned in one place, and the earlier ones are never removed. Or a shot, which flies one way from its spawn on, is still there after 20 s, and so are 25 later ones of its type.\nIn Minecraft: 4 or more over at least 3 s, with the same transform, in one place or on one vehicle. Hidden displays and mobs without a name are info. Items count only if they have no gravity and no velocity.\nIn WebSocket games: 10 snapshots or more, over at least 5 s, have each spawned one at the same position, and none has moved or gone.",
		Harmless: "The parts of a model, which are spawned together. Entities that wander off, or are removed as fast as they come.",
		Fix:      "Keep one entity and change its data, or remove the old one whenever a new one is spawned.\nIn WebSocket games: keep the id when only the data changes, and list each id that is no longer used as removed.",
	}
)

var riderRules = []*Rule{RiderMoved, PileUp}
