package replay_test

import (
	"strings"
	"testing"

	"ticktap/internal/dev/testenv"
	"ticktap/model/rule"
	"ticktap/replay"
)

func TestRawBinaryThatIsNotGuessedIsOneFinding(t *testing.T) {
	for name, want := range map[string]string{
		"ogar":       "s2c 0x10 ×381, size 39 to 1489, 25 a second, smooth: i32 at 7, i32 at 11",
		"nengi":      "s2c 0x00 ×278, size 7 to 99, 19.6 a second",
		"lance-pong": "f32be at 31",
	} {
		rec, err := replay.Open(testenv.Shared(t, "captures/games/"+name+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		o, err := replay.Options{}.For(rec.Log)
		s := replay.NewSession(rec.Log, o)
		if err != nil || s.PlayTo(rec.Log.Horizon()) != nil || rec.Log.Close() != nil {
			t.Fatal(name, err)
		}
		s.End()
		found := s.Connections()[0].Ledger.Findings()
		if len(found) != 1 || found[0].Rule != rule.Unmapped || !strings.Contains(found[0].Message, want) {
			t.Errorf("%s: got %+v\nwant one finding with %s", name, found, want)
		}
	}
}
