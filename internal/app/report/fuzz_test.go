package report_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/internal/app/report"
	"ticktap/model/snapshot"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Random bytes seldom get past a decoder, so these targets edit the samples
// instead. An edit is its kind, a record (two bytes), a place in it and a value.
const editSize = 5

// A splicer returns a message with an awkward value at some place in it.
type splicer func(data []byte, place, value int) []byte

func splicePacket(data []byte, place, value int) []byte {
	awkward := []string{
		"\x7f\xf8", "\x7f\xc0", // NaN as a double and a float
		"\x7f\xf0\x00\x00\x00\x00\x00\x00", "\xff\x80\x00\x00", // infinity
		"\x7f\xef", "\xff\xef", "\x7f\x7f", "\x5f\xe0", // huge
		"\x00\x00\x00\x00\x00\x00\x00\x01", string(make([]byte, 16)),
	}
	varInts := []string{"\xff\xff\xff\xff\x07", "\xff\xff\xff\xff\x0f", "\x80\x80\x80\x80\x08"}
	place %= len(data)
	switch data = bytes.Clone(data); {
	case value < 128:
		data[place] = byte(value)
	case value < 224:
		copy(data[place:], awkward[value%len(awkward)])
	default:
		data = slices.Replace(data, place, place+1, []byte(varInts[value%len(varInts)])...)
	}
	return data
}

func spliceJSON() splicer {
	scalar := regexp.MustCompile(`[:,\[](-?\d[\d.e+-]*|"[^"]*"[,}\]]|true|null)`)
	numbers := []string{"0", "-1", "1", "1000", "1e-320", "1e-9", "9e14", "-9e14", "1e308", "2147483648", "9223372036854775807", "null"}
	members := []string{`"parent":"me"`, `"parent":null`, `"body":true`, `"teleport":9e14`, `"ack":9e14`, `"time":9e14`,
		`"rot":[0,0,0,0]`, `"vel":[9e14,0,0]`, `"angvel":[9e14,0,1e-320]`, `"mode":""`, `"mark":"a"`, `"removed":["me"]`,
		`"correction":{"id":"me","from":[9e14,0,0],"to":[0,0,0]}`}
	return func(data []byte, place, value int) []byte {
		found := scalar.FindAllSubmatchIndex(data, 256)
		if found == nil {
			return data
		}
		start, end := found[place%len(found)][2], found[place%len(found)][3]
		with := numbers[value%len(numbers)]
		if data[start] == '"' {
			end--
			// An id makes a parent of itself, or is followed by another member.
			with = string(data[start:end]) + `,"parent":` + string(data[start:end])
			if value >= 32 {
				with = string(data[start:end]) + "," + members[value%len(members)]
			}
		}
		return slices.Concat(data[:start], []byte(with), data[end:])
	}
}

func edit(records []record.Record, e []byte, splice splicer) []record.Record {
	i := 1 + (int(e[1])<<8|int(e[2]))%(len(records)-1) // the first opens the connection
	r, place, value := records[i], int(e[3]), int(e[4])
	switch e[0] % 12 {
	case 0: // a silence, from a microsecond to months
		for j := i; j < len(records); j++ {
			records[j].Time = min(records[j].Time+time.Microsecond<<(value%45), ttap.MaxTime)
		}
	case 1: // a clump
		for j := i; j < min(i+value, len(records)); j++ {
			records[j].Time = r.Time
		}
	case 2: // a loss
		records = slices.Delete(records, i, min(i+1+value%8, len(records)-1))
	case 3: // an echo
		records = slices.Insert(records, min(i+value, len(records)), r)
	case 4:
		others := []record.Record{
			{Kind: record.Gap, Data: record.Marshal(record.Loss{Reason: "lost"})},
			{Kind: record.RoundTrip, Data: record.Marshal(record.Ping{Micros: 1 << (place % 64)})},
			{Kind: record.Setting, Data: record.Marshal(record.KeyValue{Key: record.ClipFromKey})},
			{Kind: record.Mark, Data: []byte("a")},
			{Kind: record.Close},
		}
		other := others[value%len(others)]
		other.Time, other.Conn = r.Time, r.Conn
		records = slices.Insert(records, i, other)
	default: // one message, or a run of those like it
		for j := i; j < min(i+1+int(e[0])/12*10, len(records)); j++ {
			if o := &records[j]; (o.Kind == record.Binary || o.Kind == record.Text) && len(o.Data) > 0 && len(r.Data) > 0 && o.Data[0] == r.Data[0] {
				o.Data = splice(o.Data, place, value)
			}
		}
	}
	return records
}

// opening returns the start of a sample: enough to show its fault, and quick to play.
func opening(f *testing.F, name string) (records []record.Record) {
	rec, err := replay.Open("sample:" + name)
	if err != nil {
		f.Fatal(err)
	}
	defer rec.Log.Close()
	size := 0
	err = rec.Log.Each(func(r *record.Record) error {
		if size += min(len(r.Data), 2000); len(records) < 400 && size < 30_000 {
			own := *r
			own.Data = bytes.Clone(r.Data)
			records = append(records, own)
		}
		return nil
	})
	if err != nil {
		f.Fatal(err)
	}
	return records
}

func fuzzSamples(f *testing.F, splice splicer, names ...string) {
	var samples [][]record.Record
	for i, name := range names {
		samples = append(samples, opening(f, name))
		n := byte(i)
		f.Add(n, n, n, []byte{0, 0, 200, 0, 20, 251, 0, 60 + n, 3, 130 + n, 3, 0, 90, 0, 9, 125, 0, 100, n, 6, 4, 1, 0, 62, n})
	}
	presets := append(snapshot.Presets(), "")
	f.Fuzz(func(t *testing.T, sample, preset, format uint8, edits []byte) {
		records := slices.Clone(samples[int(sample)%len(samples)])
		for e := range slices.Chunk(edits[:min(len(edits)/editSize, 32)*editSize], editSize) {
			records = edit(records, e, splice)
		}
		log := ttap.NewMemory()
		defer log.Close()
		for _, r := range records {
			if err := log.Append(r); err != nil {
				t.Fatal(err)
			}
		}
		client, err := snapshot.Choose(presets[int(preset)%len(presets)], nil)
		if err != nil || log.Finish() != nil {
			t.Fatal(err, log.Err())
		}
		write(t, log, replay.Options{Client: client}, []string{"text", "md", "html"}[format%3])
	})
}

// write fails unless the state, the JSON and one more format can be written, and show only numbers that are numbers.
func write(t *testing.T, log *ttap.Log, o replay.Options, other string) {
	s := replay.NewSession(log, o)
	r, err := report.New("fuzzed", s, func(s *replay.Session) error { return s.PlayTo(log.Horizon()) })
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := report.NewState(s).Write(&out); err != nil || !json.Valid(out.Bytes()) {
		t.Fatalf("state: %v", err)
	}
	for _, format := range []string{"json", other} {
		out.Reset()
		write, err := report.Writer(format)
		if err == nil {
			err = write(&out, r, report.Source{Path: "fuzzed.ttap", Log: log, Options: o})
		}
		if err != nil {
			t.Fatalf("%s: %v", format, err)
		}
		out = *bytes.NewBuffer(filmData.ReplaceAll(out.Bytes(), nil))
		for _, word := range []string{"NaN", "+Inf", "-Inf", "%!"} {
			if i := bytes.Index(out.Bytes(), []byte(word)); i >= 0 && !bytes.Contains(out.Bytes(), []byte("bad-metadata")) {
				t.Fatalf("%s shows %q", format, out.Bytes()[max(0, i-100):min(i+60, out.Len())])
			}
		}
	}
}

func FuzzMinecraftToReport(f *testing.F) {
	fuzzSamples(f, splicePacket, "desync", "follower", "ghost", "nametag", "rig", "rubberband", "steps", "stutter", "village")
}

func FuzzNativeStreamToReport(f *testing.F) {
	fuzzSamples(f, spliceJSON(), "course", "crates", "jitter", "rider")
}

func FuzzClientSettings(f *testing.F) {
	for i, seed := range []string{"delay=100ms", "delay=0 capacity=2", "delay=NaN", "extrapolate=1e4 clock=min", "=", "fps=0 share=0", "fps=1e-300 speed=0", "position_strength=0 hard_snap_distance=inf spring=critical"} {
		f.Add(uint8(i), seed)
	}
	log := ttap.NewMemory()
	for _, r := range opening(f, "course") {
		if err := log.Append(r); err != nil {
			f.Fatal(err)
		}
	}
	if err := log.Finish(); err != nil {
		f.Fatal(err)
	}
	presets := snapshot.Presets()
	f.Fuzz(func(t *testing.T, preset uint8, changes string) {
		if client, err := snapshot.Choose(presets[int(preset)%len(presets)], strings.Fields(changes)); err == nil {
			write(t, log, replay.Options{Client: client}, "text")
		}
	})
}

// filmData is base64, which spells any short word by chance.
var filmData = regexp.MustCompile(`src="data:image/gif;base64,[^"]*"`)
