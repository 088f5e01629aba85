package rule

import (
	"slices"
	"sync"
)

const (
	everyGame = "Minecraft and WebSocket games"
	webSocket = "WebSocket games"
	minecraft = "Minecraft"
	unreal    = "Unreal"
	// andLogs follows the games of a rule that a log can raise too.
	andLogs = ", and " + unreal + "'s logs"
)

type entry struct{ name, applies string }

// contents gives the order of the manual, and the games and client versions that each rule runs on.
var contents = []entry{
	{"unexplained", everyGame},
	{"starved", everyGame},
	{"step-stutter", "Minecraft 26.3"},
	{"slow-server", everyGame},
	{"stream-stopped", everyGame},
	{"stamp-noise", webSocket},
	{"clock-drift", webSocket},
	{"always-extrapolates", webSocket},
	{"time-steps-back", webSocket},
	{"correction", everyGame + andLogs},
	{"hard-snap", webSocket + andLogs},
	{"jump-blended", webSocket},
	{"ack-stalled", everyGame + andLogs},
	{"move-drift", minecraft},
	{"stale-base", "Minecraft 1.21.2 and later"},
	{"velocity-mismatch", minecraft},
	{"unresolved-parent", everyGame},
	{"parent-dropped", minecraft},
	{"rider-moved", minecraft},
	{"pile-up", everyGame},
	{"orphan", everyGame},
	{"respawn-flicker", everyGame},
	{"id-reused", everyGame},
	{"late-data", minecraft},
	{"head-twisted", minecraft},
	{"ghost-replay", minecraft},
	{"ghost-retimed", "Minecraft 1.19.4"},
	{"teleport-transform-desync", "Minecraft 1.21.5 and later"},
	{"late-join-blend", minecraft},
	{"blend-skipped", minecraft},
	{"blend-restarted", minecraft},
	{"blend-deforms", minecraft},
	{"bad-rotation", everyGame},
	{"spin-aliased", everyGame},
	{"rig-mismatch", minecraft},
	{"follower-lag", minecraft},
	{"follower-overshoot", minecraft},
	{"culled-while-visible", minecraft},
	{"text-too-long", minecraft},
	{"glide-out-of-range", minecraft},
	{"bad-metadata", minecraft},
	{"redundant-update", minecraft},
	{"unknown-entity", minecraft},
	{"model-differs", webSocket},
	{"seen-mismatch", webSocket},
	{"undecoded", everyGame + andLogs},
	{"misspelt-key", webSocket},
	{"unmapped", webSocket},
	{"unused-rule", webSocket},
	{"open-bundle", minecraft},
	{"unknown-version", minecraft},
	{"encrypted", minecraft},
	{"recording-gap", everyGame + andLogs},
}

func (r *Rule) place() int {
	return slices.IndexFunc(contents, func(e entry) bool { return e.name == r.Name })
}

// Applies names the games and client versions that the rule runs on.
func (r *Rule) Applies() string {
	if i := r.place(); i >= 0 {
		return contents[i].applies
	}
	return ""
}

// All returns every rule, with related ones together.
func All() []*Rule { return slices.Clone(inOrder()) }

var inOrder = sync.OnceValue(func() []*Rule {
	all := slices.Concat(motionRules, entityRules, streamRules, minecraftRules, projectileRules, displayRules, followerRules, riderRules, seenRules, healthRules)
	slices.SortStableFunc(all, func(a, b *Rule) int { return a.place() - b.place() })
	return all
})

// Named returns the rule with the given name, or nil.
func Named(name string) *Rule {
	for _, r := range inOrder() {
		if r.Name == name {
			return r
		}
	}
	return nil
}
