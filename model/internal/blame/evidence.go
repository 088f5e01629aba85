package blame

import "time"

// Evidence is a set of facts about one stall, joined with |. A fact that is left out is false or unknown.
type Evidence uint32

// The facts.
const (
	// Steady: the updates kept their usual pace, and no gap stood out.
	Steady Evidence = 1 << iota
	// Clump: the updates that were missed then came at once, and that explains the freeze. See [MadeUp].
	Clump
	// ClumpBegan: some of the lateness has been made up, though perhaps too little for a Clump.
	ClumpBegan
	// CutShort: too few updates followed to show that the lateness stays.
	CutShort
	// LossyLink: the network was to blame for an earlier stall.
	LossyLink
	// TimedByGame: arrivals were timed as the game took them, so its own slow frame looks like a clump.
	TimedByGame
	// LinkChanged: the simulated lag was raised just then, by enough to explain the lateness.
	LinkChanged

	// SentOnTime: by its stamp, the late update followed the one before as usual.
	SentOnTime
	// ServerBehind: the server's own clock fell behind, and stayed so. See [LostInStall] and [LostInRun].
	ServerBehind
	// ServerTicked: the server counted its ticks right through the gap.
	ServerTicked

	// Travelled: something went on moving through the gap.
	Travelled
	// StoodStill: everything went on from where it had stopped, after a gap too long for a late timer.
	StoodStill
	// Alone: only one entity was moving.
	Alone

	// Stamped: updates carry the server's time.
	Stamped
	// SilentAtRest: the stream has been seen to fall silent when nothing moves.
	SilentAtRest
	// SendsOnlyChanges: the stream is declared to send nothing else.
	SendsOnlyChanges
	// SendsUnchanged: the stream has been seen to send an update that changed nothing.
	SendsUnchanged
	// OmitsUnchanged: the stream has been seen to leave an entity out.
	OmitsUnchanged

	// SlowFrame: the real client drew no frame for most of the time.
	SlowFrame
)

// If returns e if the condition holds, and otherwise no evidence.
func (e Evidence) If(holds bool) Evidence {
	if holds {
		return e
	}
	return 0
}

const (
	// clumpShare is how much of what was missed must come early. A link that recovers slowly delivers no more at once.
	clumpShare = 0.5
	// stallShare is how much of one freeze the server's lost time must explain. The server makes up some by hurrying.
	stallShare = 0.5
	// runShare is the same for a run of short freezes, which is measured over longer and so more exactly.
	runShare = 0.6
	// leastLostTicks is more than the error in reading a clock that counts whole ticks.
	leastLostTicks = 2
)

// MadeUp reports whether enough came early, after a gap, to be a [Clump]. Both are in one unit: updates or time.
func MadeUp(missed, early float64) bool { return early > 0 && early >= clumpShare*missed }

// LostInStall reports whether the time that the server lost explains one freeze, which is [ServerBehind].
func LostInStall(lost, frozen time.Duration) bool {
	return lost >= time.Duration(stallShare*float64(frozen))
}

// LostInRun reports the same for a run of updates that stood still for so long in all.
func LostInRun(lost, still, tick time.Duration) bool {
	return lost >= leastLostTicks*tick && float64(lost) >= runShare*float64(still)
}
