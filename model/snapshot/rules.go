package snapshot

// newRules lists the rules. Each hook is called on them in this order.
// The predicted player's rules, correction and ack-stalled, are in package owner.
func newRules() []detector {
	return []detector{
		counters{},
		&examined{},
		&starved{},
		&starvedSparse{},
		&clockDrift{},
		hardSnap{},
		&unresolvedParent{},
	}
}
