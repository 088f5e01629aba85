package replay_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"ticktap/internal/dev/testenv"
	"ticktap/replay"
)

// unrealLog gives each line a frame of its own, 50 ms after the last. One that starts with + is in the same frame, and one with | has no prefix.
func unrealLog(lines ...string) string {
	text, frame := "Log file open, 01/02/24 03:04:05\n", 0
	for line := range strings.SplitSeq(strings.Join(lines, "\n"), "\n") {
		if bare, ok := strings.CutPrefix(line, "|"); ok {
			text += bare + "\n"
			continue
		}
		line, same := strings.CutPrefix(line, "+")
		if !same {
			frame++
		}
		text += fmt.Sprintf("[2024.01.02-03.04.%02d:%03d][%3d]%s\n", frame/20, frame%20*50, frame, line)
	}
	return text
}

const (
	pieStart  = "PIE: New page: PIE session: Map (today)\nPIE: Server logged in"
	pieClient = "PIE: Client logged in"
	piePlay   = pieStart + "\n" + pieClient
	pieEnd    = "LogPlayLevel: Display: Shutting down PIE online subsystems"
	echoOn    = `p.netshowcorrections = "1"`
	hardSnap  = "LogTemp: Warning: Simulated HARD SNAP - \n|Current Pos - X=0.000 Y=0.000 Z=0.000, Target Pos - X=300.000 Y=400.000 Z=0.000\n" +
		"| CurrentState.LinVel - X=1 Y=1 Z=1\n+LogTemp: Warning: Hard snap due to linear difference error"
)

func errorLine(side, pawn string, stamp, size float64) string {
	line := fmt.Sprintf("LogNetPlayerMovement: Warning: *** %s: Error for %s at Time=%.3f is %.3f LocDiff(X=0.000 Y=0.000 Z=0.000) "+
		"ClientLoc(X=%.3f Y=2.000 Z=3.000) ServerLoc(X=%.3f Y=2.000 Z=3.000) ", side, pawn, stamp, size, stamp+size, stamp)
	if side == "Server" {
		return line + "Base: None Bone: None Accel(X=0.000 Y=0.000 Z=0.000) Velocity(X=0.000 Y=0.000 Z=0.000)"
	}
	return line + "NewBase: /Game/Secret/UEDPIE_1_Map.Map:PersistentLevel.Lift_2.Mesh NewBone: None ClientVel(X=0.000 Y=0.000 Z=0.000) ServerVel(X=0.000 Y=0.000 Z=0.000) SavedMoves 12"
}

func byServer(stamp, size float64) string { return errorLine("Server", "Hero_1", stamp, size) }
func byClient(stamp, size float64) string { return errorLine("Client", "Hero_0", stamp, size) }

func mismatch(size int, mode string) string {
	state := "+\n|[CharacterDefaultInputs]\n|SuggestedMovementMode: Flying\n|\n|MovementMode: %s\n|Loc: X=%d.00 Y=0.00 Z=0.00"
	return "LogNetworkPrediction: Warning: Reconcile required due to Sync/Aux mismatch. LocalFrame: 7. Recv Frame: 9. Offset: 2. Idx: 0\n" +
		"+LogNetworkPrediction: Warning: Received:\n" + fmt.Sprintf(state, "Swimming", 0) + "\n+LogNetworkPrediction: Warning: Local:\n" + fmt.Sprintf(state, mode, size)
}

func modeLine(who, to string) string {
	return "LogMover: Verbose: AdvanceToNextMode: " + who + " from Other to " + to
}

func moveLine(side string, stamp float64, mode string) string {
	return fmt.Sprintf("LogNetPlayerMovement: VeryVerbose: %sMove Time %f Acceleration X=0 Y=0 Z=0 Velocity X=0 Y=0 Z=0 Position X=1 Y=2 Z=3 "+
		"Rotation R(Y=9.00, P=1.00) DeltaTime 0.016 Mode %s MovementBase None.None (Dynamic:0)", side, stamp, mode)
}

func playUnreal(t *testing.T, content string) (*replay.Recording, []*replay.Connection) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	rec, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rec.Log.Close() })
	s := replay.NewSession(rec.Log, replay.Options{})
	if err := rec.Play(s); err != nil {
		t.Fatal(err)
	}
	return rec, s.Results()
}

// inBrief gives, for each connection, its corrections or "?", their sizes, and then segments, settings and other findings.
func inBrief(conns []*replay.Connection) string {
	var all []string
	for _, c := range conns {
		words := []string{"?"}
		if c.Ledger.Knows("corrections") {
			words[0] = fmt.Sprint(c.Ledger.Counters.Corrections)
		}
		for _, k := range c.Ledger.Corrections() {
			size, _ := k.Distance.MarshalJSON()
			words = append(words, string(size)+"cm")
		}
		for _, s := range c.Ledger.Segments() {
			words = append(words, fmt.Sprintf("%s=%d/%d", s.Name, s.Corrections, s.Runs))
		}
		for _, kv := range c.Settings {
			words = append(words, kv.Key+":"+kv.Value)
		}
		for _, f := range c.Ledger.Findings() {
			if f.Rule.Name != "correction" || words[0] == "?" {
				words = append(words, fmt.Sprintf("%s(%s)x%d", f.Rule.Name, f.Severity, f.Count))
			}
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, "; ")
}

func TestUnrealScenes(t *testing.T) {
	const expired, printed = "ServerMove: TimeStamp expired: 17.0, CurrentTimeStamp: %s, Character: Hero_1", "LogBlueprintUserMessages: [Hero_0] "
	for name, scene := range map[string]struct {
		lines []string
		want  string
	}{
		"a burst is one":    {[]string{piePlay, byServer(1, 2), byClient(1, 2), byServer(1.1, 4), byClient(1.1, 0), byServer(1.2, 6)}, "1 2cm"},
		"the least size":    {[]string{byClient(1, 0.001), byClient(2, 0)}, "1 0.001cm"},
		"healthy":           {[]string{piePlay, echoOn, pieEnd}, "0"},
		"not logged":        {[]string{piePlay, `p.NetShowCorrections = "0"      LastSetBy: Constructor`, pieEnd}, "?"},
		"no session":        {[]string{"LogInit: Hello"}, "?"},
		"no client":         {[]string{echoOn, pieStart, modeLine("Hero", "Walking"), pieEnd}, ""},
		"from an ini":       {[]string{"LogConfig: Set CVar [[p.NetShowCorrections:1]]", piePlay}, "0"},
		"on, then off":      {[]string{piePlay, pieEnd, echoOn, piePlay, pieEnd, piePlay, pieEnd, "Cmd: p.NetShowCorrections 0", piePlay}, "?; 0; 0; ?"},
		"a restart forgets": {[]string{echoOn, "LogNet: PktLag set to 9", piePlay, "|Log file open, 01/02/24 03:09:05", piePlay}, "0 lag:9ms; ?"},
		"a packaged client": {[]string{"LogNet: Welcomed by server (x)", byClient(1, 2), "LogNet: Welcomed by server (x)"}, "1 2cm; 0"},
		"only the server":   {[]string{byServer(1, 2), byServer(1.49, 3), byServer(2, 4), byServer(0.1, 4)}, "? correction(warning)x3"},
		"a respawn":         {[]string{piePlay, byServer(1, 2), byClient(1, 2), errorLine("Server", "Hero_2", 5, 3), errorLine("Client", "Hero_1", 5, 3)}, "2 2cm 3cm"},
		"two of one name": {[]string{
			piePlay, pieClient, byServer(1, 2), errorLine("Server", "Hero_2", 1.5, 3), byClient(1.5, 3), byClient(1, 2), byServer(3, 4), byClient(3, 4),
		}, "2 2cm 4cm; 1 3cm"},
		"emulation": {[]string{
			piePlay, "LogNet: PktLag set to 150", "LogNet: PktLoss set to 5", "LogNet: PktLossMaxSize set to 900", "LogNet: PktLagMax set to 70", pieEnd, piePlay, "Cmd: NetEmulation.Off",
		}, "? lag:150ms loss:5% lag_max:70ms; ? lag:0ms loss:0% lag_max:0ms profile:off"},
		"marks": {[]string{
			piePlay, printed + "Client 1: ticktap mark vault", printed + "Server: ticktap mark vault", byServer(1, 2), "LogTemp: ticktap mark wall run", byClient(1, 2),
			byClient(2, 3), "Cmd: ticktap mark", byClient(3, 4), `LogInit: Command Line: -ExecCmds="ticktap mark no"`,
		}, "3 2cm 3cm 4cm vault=1/1 wall run=1/1"},
		"the mode of the move": {[]string{
			piePlay, moveLine("Client", 1.0004, "Walking"), moveLine("Client", 1.1, "Falling"), moveLine("Server", 1.0004, "Walking"), moveLine("Client", 1.2, "Falling"), byClient(1, 2),
		}, "1 2cm Walking=1/1 Falling=0/1"},
		"rollbacks": {[]string{
			piePlay, mismatch(3, "Walking"), "+" + mismatch(5, "Falling"), mismatch(4, "Falling"), "LogNetworkPrediction: Warning: Reconcile activated due to ForceReconcile",
		}, "2 5cm 4cm Falling=2/1"},
		"modes are replayed": {[]string{
			piePlay, modeLine("Hero_1 (ROLE_Authority)", "Flying"), modeLine("Hero_0 (ROLE_AutonomousProxy)", "Falling"), modeLine("Hero_0 (ROLE_AutonomousProxy)", "Walking"),
			modeLine("Npc (ROLE_SimulatedProxy)", "Flying"), mismatch(3, "Falling"), "+" + modeLine("Hero_0 (ROLE_AutonomousProxy)", "Falling"), "+" + modeLine("Hero_0 (ROLE_AutonomousProxy)", "Walking"),
		}, "1 3cm Falling=1/1 Walking=0/1"},
		"hard snaps":  {[]string{piePlay, hardSnap, hardSnap}, "? hard-snap(warning)x2"},
		"saved moves": {[]string{piePlay, "LogNetPlayerMovement: Warning: CreateSavedMove: Hit limit of 96 saved moves (timing out or very bad ping?)"}, "? ack-stalled(warning)x1"},
		"expired":     {[]string{piePlay, fmt.Sprintf(expired, "18.0"), fmt.Sprintf(expired, "18.1")}, "? ack-stalled(info)x1 ack-stalled(warning)x1"},
		"no number":   {[]string{strings.NewReplacer("is 2.000", "is -nan(ind)", "(X=3.000", "(X=-nan(ind)").Replace(byClient(1, 2))}, "1 nullcm"},
		"a new form":  {[]string{echoOn, byClient(1, 2), "LogNetPlayerMovement: Warning: *** Client: Error for somebody"}, "1 2cm undecoded(warning)x1"},
	} {
		if _, conns := playUnreal(t, unrealLog(scene.lines...)); inBrief(conns) != scene.want {
			t.Errorf("%s: got %q, want %q", name, inBrief(conns), scene.want)
		}
	}
}

func TestUnrealLogsInEveryForm(t *testing.T) {
	lines := []string{piePlay, byServer(1, 2), byClient(1, 2)}
	plain, bare, long := unrealLog(lines...), strings.Join(lines, "\n"), strings.Repeat("x", 3<<20)+"\n"
	var wide, zipped bytes.Buffer
	for _, unit := range utf16.Encode([]rune("\ufeff" + plain)) {
		wide.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	z := zip.NewWriter(&zipped)
	for name, content := range map[string]string{"Logs/Game.log": plain, "notes.txt": "it jumps"} {
		w, _ := z.Create(name)
		fmt.Fprint(w, content)
	}
	z.Close()
	for name, content := range map[string]string{
		"mark": "\ufeff" + plain, "UTF-16": wide.String(), "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"), "ZIP": zipped.String(),
		"no times, and no last newline": bare, "no categories": strings.ReplaceAll(bare, "LogNetPlayerMovement: ", ""),
		"early UE4": strings.ReplaceAll(plain, ": Warning", ":Warning"),
		"seconds":   "[0012.34][  1]" + strings.ReplaceAll(bare, "\n", "\n[0012.50][  2]"), "timecode": "[01:02:03:04][  1]" + strings.ReplaceAll(bare, "\n", "\n[01:02:04:00][  2]"),
		"long line": unrealLog(piePlay, "LogTemp: "+long+byClient(1, 2)), "long first line": long + plain,
		"half a line": plain + "[2024.01.02-03.0", "half a correction": plain + byClient(2, 5)[:150],
	} {
		rec, conns := playUnreal(t, content)
		if got := inBrief(conns); got != "1 2cm" || (rec.Incomplete != "") != (name == "half a correction") {
			t.Errorf("%s: got %q, incomplete %q", name, got, rec.Incomplete)
		} else if c := conns[0].Ledger.Corrections()[0]; c.Base != "Lift_2.Mesh" || c.Depth.Value != 12 || c.From.Vec[0] != 3 || c.To.Vec[0] != 1 {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

func TestTheRealUnrealLogHasOneCorrection(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(testenv.Shared(t, "captures"), "unreal", "ue5.0-pie-burst.log"))
	if err != nil {
		t.Fatal(err)
	}
	_, conns := playUnreal(t, string(content))
	if got, want := inBrief(conns), "1 2.812cm lag:200ms; 0 lag:200ms"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
	if e := conns[0].World.Entities(nil); len(e) != 1 || e[0].Drawn.Known || e[0].Wire.Known {
		t.Errorf("long after the correction, the entities are %+v", e)
	}
}
