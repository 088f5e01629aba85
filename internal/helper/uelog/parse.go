// Package uelog reads the messages about movement in Unreal Engine's log. It is pure, like the packages in decode.
package uelog

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"ticktap/model/event"
)

// Warning stands before a message that was logged at that level.
const Warning = "Warning: "

// Variables are the console variables that turn messages on.
var Variables = []struct {
	Name string
	What event.LoggedKind
}{
	{"p.NetShowCorrections", event.LogsCorrections},
	{"np.PrintReconciles", event.LogsRollbacks},
	{"p.LogPhysicsReplicationHardSnaps", event.LogsSnaps},
}

// LinkKeys gives the setting for each value of the network emulation that delays or drops packets.
var LinkKeys = map[string]string{
	"PktLag": "lag", "PktLagMin": "lag_min", "PktLagMax": "lag_max", "PktLagVariance": "lag_variance", "PktJitter": "jitter",
	"PktIncomingLagMin": "incoming_lag_min", "PktIncomingLagMax": "incoming_lag_max",
	"PktLoss": "loss", "PktIncomingLoss": "incoming_loss",
}

// forms tells each message by how it starts. read takes the rest, and reports whether it has what that message must have.
var forms = []struct {
	start string
	what  event.LoggedKind
	read  func(e *event.Logged, rest string) bool
}{
	{"*** Client: Error for ", event.ClientError, readError},
	{"*** Server: Error for ", event.ServerError, readError},
	{"ClientMove Time ", event.ClientMove, readMove},
	{"ServerMove Time ", event.ServerMove, readMove},
	{"Reconcile required due to ", event.Rollback, readRollback},
	{"Simulated HARD SNAP", event.PhysicsSnap, readSnap},
	{"CreateSavedMove: Hit limit of ", event.MovesFull, readLimit},
	{"ServerMove: TimeStamp expired", event.MoveExpired, readExpired},
	{"AdvanceToNextMode: ", event.ModeChange, readMode},
	{"Engine Version: ", event.EngineVersion, readVersion},
}

// KindOf tells a message by its start, or returns "". It is quick, because every line of a log comes here.
func KindOf(message []byte) event.LoggedKind {
	for i := range forms {
		if start := forms[i].start; len(message) >= len(start) && message[0] == start[0] && string(message[:len(start)]) == start {
			return forms[i].what
		}
	}
	return ""
}

// Parse reads a message without its time and category. If it is known but can't be read, only What is of use.
func Parse(message string) (e event.Logged, ok bool) {
	message, warned := strings.CutPrefix(message, Warning)
	for _, f := range forms {
		if rest, found := strings.CutPrefix(message, f.start); found {
			e.What, e.Warning = f.what, warned && f.what == event.MoveExpired
			ok = f.read(&e, rest)
			return e, ok
		}
	}
	for _, v := range Variables {
		if value, found := strings.CutPrefix(message, v.Name+" = "); found {
			return event.Logged{What: v.What, On: value != `"0"`}, true
		}
	}
	return e, false
}

// between returns the text from the end of one label to the next label, or to the end.
func between(text, from, to string) string {
	_, text, _ = strings.Cut(text, from)
	text, _, _ = strings.Cut(text, to)
	return text
}

// number reads the first word. It is nil for -nan(ind), inf and the like.
func number(text string) *float64 {
	if end := strings.IndexAny(text, " ,)\n"); end >= 0 {
		text = text[:end]
	}
	if v, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(v) <= event.MaxNumber {
		return &v
	}
	return nil
}

// vector reads the "X=1 Y=2 Z=3" that follows a label.
func vector(text, label string) *event.Vec {
	var v event.Vec
	_, text, _ = strings.Cut(text, label)
	for i, axis := range [...]string{"X=", "Y=", "Z="} {
		value, found := strings.CutPrefix(strings.TrimLeft(text, " "), axis)
		n := number(value)
		if !found || n == nil {
			return nil
		}
		v[i] = *n
		_, text, _ = strings.Cut(value, " ")
	}
	return &v
}

func distance(a, b *event.Vec) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(a.Sub(*b).Len())
}

// longestName is in bytes, and is more than any name that a person gave.
const longestName = 100

// Name cuts a name to a length that a table can hold.
func Name(text string) string {
	text = strings.TrimSpace(text)
	return strings.ToValidUTF8(text[:min(len(text), longestName)], "")
}

// object returns an object's own name, without the path of its level. It is empty for None.
func object(path string) string {
	path = path[strings.LastIndexAny(path, `/\:`)+1:]
	if path = Name(strings.Trim(strings.TrimPrefix(path, "PersistentLevel."), `'" `)); path != "None" {
		return path
	}
	return ""
}

func readError(e *event.Logged, text string) bool {
	actor, text, named := strings.Cut(text, " at Time=")
	_, size, sized := strings.Cut(text, " is ")
	e.Actor, e.Stamp, e.Distance = object(actor), number(text), number(size)
	e.Client, e.Server = vector(text, "ClientLoc("), vector(text, "ServerLoc(")
	if e.Distance == nil || *e.Distance < 0 {
		e.Distance = distance(e.Client, e.Server)
	}
	if e.What == event.ClientError {
		e.Base, e.SavedMoves = object(between(text, " NewBase: ", " NewBone:")), number(between(text, " SavedMoves ", " "))
	} else {
		e.Base = object(between(text, " Base: ", " Bone:"))
	}
	return named && sized
}

func readMove(e *event.Logged, text string) bool {
	e.Stamp, e.Mode = number(text), object(between(text, " Mode ", " MovementBase"))
	if pos := vector(text, " Position "); e.What == event.ClientMove {
		e.Client = pos
	} else {
		e.Server = pos
	}
	return strings.Contains(text, " Position ")
}

// readRollback takes the mismatches of one frame, which share a rollback. The largest describes it.
func readRollback(e *event.Logged, text string) bool {
	for mismatch := range strings.SplitSeq(text, "\nReconcile required") {
		received, local := between(mismatch, "\nReceived:", "\nLocal:"), between(mismatch, "\nLocal:", "\nReceived:")
		client, server := vector(local, "\nLoc:"), vector(received, "\nLoc:")
		if d := distance(client, server); e.Distance == nil || d != nil && *d > *e.Distance {
			e.Client, e.Server, e.Distance, e.Mode = client, server, d, object(between(local, "\nMovementMode:", "\n"))
		}
	}
	return true
}

func readSnap(e *event.Logged, text string) bool {
	e.Client, e.Server = vector(text, "Current Pos - "), vector(text, "Target Pos - ")
	e.Distance = distance(e.Client, e.Server)
	return true
}

func readLimit(e *event.Logged, text string) bool {
	e.SavedMoves = number(text)
	return true
}

// graveDelay is the seconds behind from which the engine warns of an expired stamp. A log may lack the levels.
const graveDelay = 1

func readExpired(e *event.Logged, text string) bool {
	e.Actor, e.Stamp = object(between(text, "Character: ", "\n")), number(strings.TrimLeft(text, ":. "))
	if current := number(between(text, "CurrentTimeStamp: ", ",")); current != nil && e.Stamp != nil {
		e.Late = new(*current - *e.Stamp)
		e.Warning = e.Warning || *e.Late > graveDelay
	}
	return true
}

func readMode(e *event.Logged, text string) bool {
	who, change, _ := strings.Cut(text, " from ")
	who, _, _ = strings.Cut(who, " (")
	_, mode, found := strings.Cut(change, " to ")
	e.Actor, e.Mode = object(who), object(mode)
	return found
}

// release leaves out the branch, which in a studio's own build names the studio.
var release = regexp.MustCompile(`^\d{1,2}\.\d{1,2}(\.\d{1,2})?`)

// IsVersion reports whether text is only the number of a release.
func IsVersion(text string) bool { return release.FindString(text) == text }

func readVersion(e *event.Logged, text string) bool {
	e.Version = release.FindString(text)
	return e.Version != ""
}
