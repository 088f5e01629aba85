// Package blame decides who is to blame for a stall, in every kind of game. An analyser
// gathers [Evidence], and [Decide] returns the verdict of the first row of one table that fits it.
//
// An analyser gives only the evidence that it can see:
//
//	Minecraft, one silence       LinkChanged, Clump, TimedByGame, ServerBehind (by the game time)
//	Minecraft, stop and go       Steady, ServerBehind (by the game time)
//	Snapshots of the whole world all but TimedByGame; ServerBehind is by the stamps
//	Sparse snapshots             LinkChanged, Clump, ServerBehind, ServerTicked, Travelled, StoodStill, SilentAtRest
//	The frames of a real client  SlowFrame, alone with Steady or added to a stall's evidence
//
// A new blame is a [Verdict], the evidence for it, and a row. One that rules the others out goes first.
package blame

// Verdict is the cause of a stall.
type Verdict string

// The verdicts.
const (
	// None means that nothing shows a fault: an entity that pauses looks the same.
	None Verdict = ""
	// Rest means that the server had nothing to send.
	Rest    Verdict = "rest"
	Server  Verdict = "server"
	Network Verdict = "network"
	// Setting is a delay, a duration or an update interval that doesn't suit the others.
	Setting Verdict = "setting"

	// Client is the real client's own slow frames.
	Client Verdict = "client"
	// Link is ticktap's own simulated link being changed.
	Link Verdict = "link"

	// The evidence for these fits two causes.
	ServerOrRest      Verdict = "server or rest"
	ServerOrNetwork   Verdict = "server or network"
	NetworkOrRecorder Verdict = "network or recorder"
)

// IsFault reports whether the verdict calls for a finding.
func (v Verdict) IsFault() bool { return v != None && v != Rest }

// Doubtful reports whether the player may have seen nothing wrong, so that the finding is only info.
func (v Verdict) Doubtful() bool { return v == ServerOrRest || v == NetworkOrRecorder }

// Warns reports whether the finding is a warning: the player saw it, and the game is at fault.
func (v Verdict) Warns() bool { return v.IsFault() && !v.Doubtful() && v != Link }

// LinkFix is the advice for [Link].
const LinkFix = "Nothing in the game is at fault. To leave the change out, start with --lag, or look only at what follows it."

// Blame is the value for a finding's field of that name. It is empty if nobody can be named.
func (v Verdict) Blame() string {
	switch v {
	case Server, ServerOrRest:
		return string(Server)
	case Network, NetworkOrRecorder:
		return string(Network)
	case Setting, Link, Client:
		return string(v)
	}
	return ""
}

// row fits evidence that has all of when, and none of unless.
type row struct {
	when, unless Evidence
	verdict      Verdict
}

// table is read from the top. What no row fits is [None].
var table = []row{
	// A longer lag looks just like a server that lost time.
	{when: LinkChanged, verdict: Link},

	// The client drew nothing while the updates came, or they waited for it.
	{when: SlowFrame | Steady, verdict: Client},
	{when: SlowFrame | Clump, verdict: Client},
	// All that moved was its own player, whose inputs stopped.
	{when: SlowFrame | StoodStill | Alone, unless: ServerBehind, verdict: Client},

	// Updates that come at once were sent in time, and held up on the way.
	{when: Clump | TimedByGame, verdict: NetworkOrRecorder},
	{when: Clump, verdict: Network},
	// The evidence ends too soon to be sure, but it points the same way.
	{when: CutShort | ClumpBegan, unless: Steady, verdict: Network},
	{when: CutShort | SentOnTime | LossyLink, unless: Steady, verdict: Network},

	// Time that is never made up was lost by the server.
	{when: ServerBehind, verdict: Server},
	// Nobody was late, and the motion still ran out.
	{when: Steady, verdict: Setting},
	// An update was late, and nothing after it shows why.
	{when: SentOnTime, verdict: ServerOrNetwork},
	// The game went on, and the server didn't tell.
	{when: Travelled, verdict: Server},

	// The game stood still too. Either the server froze, or there was nothing to send.
	{when: StoodStill | ServerTicked, verdict: Rest},
	{when: StoodStill | SilentAtRest, verdict: Rest},
	// Several entities don't stop and go on together by chance.
	{when: StoodStill, unless: Alone, verdict: Server},
	{when: StoodStill | Alone | SendsOnlyChanges, verdict: Rest},
	// This server would have spoken during a rest.
	{when: StoodStill | Alone | SendsUnchanged | Stamped, verdict: Server},
	{when: StoodStill | Alone | SendsUnchanged, verdict: ServerOrRest},
	{when: StoodStill | Alone | OmitsUnchanged, verdict: Rest},
	{when: StoodStill | Alone | Stamped, verdict: ServerOrRest},
	{when: StoodStill | Alone, verdict: Rest},
}

// Decide names the cause of a stall.
func Decide(e Evidence) Verdict {
	for _, r := range table {
		if r.fits(e) {
			return r.verdict
		}
	}
	return None
}

func (r row) fits(e Evidence) bool { return e&r.when == r.when && e&r.unless == 0 }
