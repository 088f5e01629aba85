package blame

import (
	"slices"
	"testing"
	"time"
)

var stalls = []struct {
	story    string
	evidence Evidence
	want     Verdict
}{
	{"the lag was raised", LinkChanged | SentOnTime | ServerBehind, Link},
	{"a busy page", SlowFrame | Steady, Client},
	{"snapshots waited for a busy page", SlowFrame | Clump | SentOnTime, Client},
	{"a busy page sent no inputs", SlowFrame | StoodStill | Alone | Stamped, Client},
	{"a page draws only what a stalled server sends", SlowFrame | ServerBehind | StoodStill | Alone, Server},
	{"a clump in a replay", Clump | TimedByGame, NetworkOrRecorder},
	{"a clump that also held up the game time", Clump | ServerBehind, Network},
	{"a clump too small to stand out", Clump | Steady | SentOnTime, Network},
	{"the file ends in a clump", CutShort | ClumpBegan | SentOnTime | ServerBehind, Network},
	{"the file ends late on a lossy link", CutShort | SentOnTime | LossyLink | ServerBehind, Network},
	{"a short delay on a lossy link", Steady | CutShort | ClumpBegan | SentOnTime | LossyLink, Setting},
	{"a tick that overran on a lossy link", SentOnTime | ServerBehind | LossyLink | ClumpBegan, Server},
	{"a slow server", Steady | ServerBehind, Server},
	{"a slow server in a replay", ServerBehind | TimedByGame, Server},
	{"a duration that is too short", Steady, Setting},
	{"the last snapshot is late", SentOnTime | CutShort | Travelled, ServerOrNetwork},
	{"snapshots were skipped", Travelled | ServerTicked | SilentAtRest | CutShort | LossyLink, Server},
	{"an entity pauses", 0, None},
	{"a timer is late", Alone | ServerTicked | SilentAtRest | SendsUnchanged | Stamped, None},
	{"ticks went by with nothing to send", StoodStill | ServerTicked, Rest},
	{"a stream that is known to fall silent", StoodStill | SilentAtRest, Rest},
	{"two stop and go together", StoodStill | SendsOnlyChanges | OmitsUnchanged, Server},
	{"one rests in a stream of changes", StoodStill | Alone | SendsOnlyChanges | SendsUnchanged | Stamped, Rest},
	{"one stops in a stream that sends what is still", StoodStill | Alone | SendsUnchanged | OmitsUnchanged | Stamped, Server},
	{"the same without stamps", StoodStill | Alone | SendsUnchanged | OmitsUnchanged, ServerOrRest},
	{"one stops in a stream that omits what is still", StoodStill | Alone | OmitsUnchanged | Stamped, Rest},
	{"one stops, and nothing tells", StoodStill | Alone | Stamped, ServerOrRest},
	{"one stops in a stream without stamps", StoodStill | Alone, Rest},
}

func TestDecide(t *testing.T) {
	for _, c := range stalls {
		if got := Decide(c.evidence); got != c.want {
			t.Errorf("%s: %q, want %q", c.story, got, c.want)
		}
	}
}

func TestEveryRowDecidesAStall(t *testing.T) {
	used := map[int]bool{}
	for _, c := range stalls {
		used[slices.IndexFunc(table, func(r row) bool { return r.fits(c.evidence) })] = true
	}
	for i, r := range table {
		if !used[i] {
			t.Errorf("row %d, for %q, has no case, or an earlier row hides it", i, r.verdict)
		}
	}
}

func TestWhatAVerdictMeansForAFinding(t *testing.T) {
	type meaning struct {
		fault, doubtful bool
		blame           string
	}
	for v, want := range map[Verdict]meaning{
		None: {}, Rest: {}, Server: {true, false, "server"}, Network: {true, false, "network"}, Setting: {true, false, "setting"},
		ServerOrRest: {true, true, "server"}, NetworkOrRecorder: {true, true, "network"}, ServerOrNetwork: {true, false, ""}, Link: {true, false, "link"},
	} {
		if got := (meaning{v.IsFault(), v.Doubtful(), v.Blame()}); got != want {
			t.Errorf("%q: %+v, want %+v", v, got, want)
		}
	}
}

func TestThresholds(t *testing.T) {
	const ms, tick = time.Millisecond, 50 * time.Millisecond
	for name, c := range map[string]struct{ under, over bool }{
		"half is made up":          {MadeUp(100, 49), MadeUp(100, 50)},
		"something came early":     {MadeUp(0, 0), MadeUp(0, 1)},
		"half of a stall was lost": {LostInStall(499*ms, time.Second), LostInStall(500*ms, time.Second)},
		"most of a run was lost":   {LostInRun(599*ms, time.Second, tick), LostInRun(600*ms, time.Second, tick)},
		"two ticks were lost":      {LostInRun(99*ms, tick, tick), LostInRun(100*ms, tick, tick)},
		"a fact holds":             {Clump.If(false) != 0, Clump.If(true) == Clump},
	} {
		if c.under || !c.over {
			t.Errorf("%s: %+v", name, c)
		}
	}
}
