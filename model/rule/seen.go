package rule

import "slices"

// The rules on the frames of a real client.
var (
	ModelDiffers = &Rule{
		Name: "model-differs", Severity: Info, Certainty: Heuristic,
		Sees:     "Nothing, but findings that are only modelled may be wrong.",
		Cause:    "The real client reports what it draws, and the assumed client draws something else: it is usually off by over 35 ms of travel, or it freezes where the real one kept moving.",
		Harmless: "A predicted player whose prediction is never sent.",
		Fix:      "Run 'ticktap fit FILE' to find the client that draws what was seen.",
	}
	SeenMismatch = &Rule{
		Name: "seen-mismatch", Severity: Warning, Certainty: Heuristic,
		Sees:     "Nothing, but ticktap can't lay what was seen beside what was sent.",
		Cause:    "The real client's frames have ids that the stream doesn't, or other units, axes or another origin. The finding gives the scale and offset that mend it.",
		Harmless: "What is still drawn just after its removal. Unknown ids in under half of the positions are only info.",
		Fix:      "Report each entity under the server's id, and in the server's units.",
	}
)

var seenRules = []*Rule{ModelDiffers, SeenMismatch}

// RestsOnClient reports whether the rule's findings in a WebSocket game depend on the client that is assumed.
func (r *Rule) RestsOnClient() bool {
	_, showsInPose := claims[r.Name]
	onWire := slices.Contains([]*Rule{RecordingGap, Correction, BadRotation, Orphan, SlowServer}, r)
	return r == Unexplained || showsInPose && !onWire
}
