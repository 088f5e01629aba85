package vanilla

// newDetectors lists every rule. Each hook calls them in this order.
func newDetectors() []detector {
	return []detector{
		new(examined),
		new(badMetadata),
		new(textTooLong),
		new(glideOutOfRange),
		new(redundantUpdate),
		new(culledWhileVisible),
		new(blendSkipped),
		new(lateJoinBlend),
		new(ghostRetimed),
		new(ghostReplay),
		new(blendRestarted),
		new(teleportTransformDesync),
		new(rigMismatch),
		new(correction),
		new(ackStalled),
		new(followerSearch),
		new(followerLag),
		new(followerOvershoot),
		new(moveDrift),
		new(staleBase),
		new(stepStutter),
		new(starved),
		new(unresolvedParent),
		new(parentDropped),
		new(orphan),
		new(respawnFlicker),
		new(idReused),
		new(lateData),
		new(headTwisted),
		new(openBundle),
		new(unknownEntity),
		new(unexplained), // last, so that the others have given their verdicts
	}
}
