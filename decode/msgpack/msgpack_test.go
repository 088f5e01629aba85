package msgpack

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"ticktap/decode/value"
)

func show(v value.Value) string {
	if v.Kind() < value.Array {
		return string(v.AppendText(nil))
	}
	var members []string
	for _, m := range v.Members() {
		members = append(members, strings.TrimPrefix(string(m.Key())+":"+show(m), ":"))
	}
	return fmt.Sprint(members)
}

func parse(d *Decoder, digits string) string {
	data, _ := hex.DecodeString(digits)
	v, err := d.Parse(new(value.Doc), data)
	if err != nil {
		return "error"
	}
	return show(v)
}

var samples = map[string]string{
	"d4724091a178cb3ff8000000000000":           "[x:1.5]",
	"92d4724091a178014002":                     "[[x:1] [x:2]]",
	"92d572600191a17801600102":                 "[[x:1] [x:2]]",
	"8201a161c3ff":                             "[1:a true:-1]",
	"9340cfffffffffffffffffca3fc00000":         "[64 18446744073709551615 1.5]",
	"93d6ff00000002d70000000000000003e8d40561": "[2000 1000 a]",
	"d47300920102":                             "[1 2]",
	"c70574070000c03f":                         "[1.5]",
	"ddffffffff01":                             "error",
	"c9ffffffff01":                             "error",
	"0101":                                     "error",
	"c1":                                       "error",
	strings.Repeat("91", 200) + "01":           "error",
}

func TestSamples(t *testing.T) {
	for digits, want := range samples {
		if got := parse(new(Decoder), digits); got != want {
			t.Errorf("%s: got %s, want %s", digits, got, want)
		}
	}
}

func TestRecordsLastAndClonesPart(t *testing.T) {
	var d Decoder
	parse(&d, "d4724091a17801")
	twin := d.Clone()
	parse(&d, "d4724091a17901")
	if got := parse(&d, "4002") + parse(&twin, "4002"); got != "[y:2][x:2]" {
		t.Error(got)
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	var d Decoder
	var doc value.Doc
	data := []byte("\x93\xd4\x72\x40\x91\xa1x\x01\x40\x02\x81\x01\xa1a")
	if n := testing.AllocsPerRun(10, func() {
		if _, err := d.Parse(&doc, data); err != nil {
			t.Fatal(err)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzParse(f *testing.F) {
	for digits := range samples {
		data, _ := hex.DecodeString(digits)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var d Decoder
		digits := hex.EncodeToString(data)
		parse(&d, digits)
		twin := d.Clone()
		if a, b := parse(&d, digits), parse(&twin, digits); a != b {
			t.Errorf("%s, but the clone reads %s", a, b)
		}
	})
}
