package rule

import (
	"slices"
	"strings"
	"testing"
)

// Scripts and saved checks depend on these names.
const contract = `unexplained starved step-stutter slow-server stream-stopped stamp-noise clock-drift always-extrapolates time-steps-back correction hard-snap jump-blended ack-stalled move-drift stale-base velocity-mismatch
	unresolved-parent parent-dropped rider-moved pile-up orphan respawn-flicker id-reused late-data head-twisted ghost-replay ghost-retimed teleport-transform-desync
	late-join-blend blend-skipped blend-restarted blend-deforms bad-rotation spin-aliased
	rig-mismatch follower-lag follower-overshoot culled-while-visible
	text-too-long glide-out-of-range bad-metadata redundant-update unknown-entity
	model-differs seen-mismatch undecoded misspelt-key unmapped unused-rule open-bundle unknown-version encrypted recording-gap`

func TestCatalogueHoldsExactlyTheseRules(t *testing.T) {
	var names []string
	for _, r := range All() {
		names = append(names, r.Name)
		if Named(r.Name) != r {
			t.Errorf("%s names another rule", r.Name)
		}
	}
	if want := strings.Fields(contract); !slices.Equal(names, want) {
		t.Errorf("the rules are\n%v, want\n%v", names, want)
	}
	if r := Named("ghost"); r != nil {
		t.Errorf("part of a name gives %s", r.Name)
	}
}

func TestEveryPageIsComplete(t *testing.T) {
	for _, r := range All() {
		if slices.Contains([]string{r.Sees, r.Cause, r.Harmless, r.Applies(), string(r.Certainty), r.Fix}, "") {
			t.Errorf("%s has an empty part: %+v", r.Name, *r)
		}
	}
}
