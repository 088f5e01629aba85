package protobuf

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"ticktap/decode/value"
)

func show(v value.Value) string {
	var parts []string
	for _, member := range v.Members() {
		if v.Kind() == value.Object {
			parts = append(parts, string(member.Key())+":"+show(member))
		} else {
			parts = append(parts, show(member))
		}
	}
	switch v.Kind() {
	case value.Object:
		return "{" + strings.Join(parts, " ") + "}"
	case value.Array:
		return "[" + strings.Join(parts, " ") + "]"
	case value.Bytes:
		return fmt.Sprintf("<%x>", v.Bytes())
	case value.String:
		return fmt.Sprintf("%q", v.Bytes())
	}
	return string(v.AppendText(nil))
}

func unhex(tb testing.TB, text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// last reads messages in hex with commas between, each with a fresh clone, and shows the last.
func last(t *testing.T, d Decoder, messages string) (shown string) {
	for text := range strings.SplitSeq(messages, ",") {
		d = d.Clone()
		root, err := d.Parse(new(value.Doc), unhex(t, text))
		if shown = show(root); err != nil {
			shown = err.Error()
		}
	}
	return shown
}

var inferred = []struct{ name, messages, want string }{
	{"varints", "089601 10ffffffffffffffffff01 18818080808080808001", "{1:150 2:-1 3:72057594037927937}"},
	{"floats", "0d0000c03f 11000000000000f8bf", "{1:1.5 2:-1.5}"},
	{"fixed integers", "0d07000000 15feffffff 1d00c02e6b 210700000000000000", "{1:7 2:-2 3:1798225920 4:7}"},
	{"a float stays one when it is tiny", "0d0000c03f, 0d0000800b", "{1:0.00000000000000000000000000000004930380657631324}"},
	{"an integer stays one", "0d07000000, 0d0000c03f", "{1:1069547520}"},
	{"zero decides nothing", "0d00000000, 0d0000c03f", "{1:1.5}"},
	{"text that would scan", "0a02 6869", `{1:"hi"}`},
	{"a message stays one when it looks like text", "0a02 2001, 0a02 2041", "{1:{4:65}}"},
	{"a message outlives one bad value", "0a02 2001, 0a01 01, 0a02 2041", "{1:{4:65}}"},
	{"a message of zeros", "0a00", "{1:{}}"},
	{"packed floats", "0a08 0000c03f 00002041", "{1:[1.5 10]}"},
	{"packed doubles", "0a10 9a9999999999b93f 000000000000f83f", "{1:[0.1 1.5]}"},
	{"round doubles", "0a10 0000000000002440 000000000000f83f", "{1:[10 1.5]}"},
	{"packed varints", "0a04 03 8e02 00", "{1:[3 270 0]}"},
	{"varints stay so when they look like text", "0a01 03, 0a01 41", "{1:[65]}"},
	{"bytes", "0a02 ffff", "{1:<ffff>}"},
	{"a list that is apart", "0801 1005 0802", "{1:[1 2] 2:5}"},
	{"a list stays one", "0801 0802, 0803", "{1:[3]}"},
	{"a high field", "e012 05", "{300:5}"},
	{"a length in front", "04 0801 1002", "{1:1 2:2}"},
	{"a length that is also a tag", "02 0801, 08 0801 1002 1803 2004", "{1:1 2:2 3:3 4:4}"},
	{"all zeros", "0801, ", "{}"},
	{"nothing", "", "not protobuf: there are no fields"},
	{"a huge length", "0801 12ffffffffffffffff7f", "not protobuf at byte 3: a field is cut short"},
	{"field 0", "0801 0000", "not protobuf at byte 3: a field number is out of range"},
	{"a group", "0b0c", "not protobuf at byte 1: a field is a group, or has no known wire type"},
}

func TestWithoutSchema(t *testing.T) {
	for _, c := range inferred {
		if got := last(t, Decoder{}, c.messages); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestLikelyFloats(t *testing.T) {
	for f, want := range map[float64]bool{0: true, 2e-20: true, 5e-21: false, -9e14: true, 2e15: false, math.NaN(): false} {
		if likely(f) != want {
			t.Errorf("likely(%v) is %v", f, !want)
		}
	}
}

func TestWhatIsLearntIsBounded(t *testing.T) {
	var d Decoder
	for first := range protowire.Number(learntFields) {
		data := []byte{8, 1}
		for range 4 * maxNesting {
			data = protowire.AppendBytes(protowire.AppendTag(nil, first+1, protowire.BytesType), data)
		}
		if _, err := d.Parse(new(value.Doc), data); err != nil {
			t.Fatal(err)
		}
	}
	if len(d.shapes) != maxShapes {
		t.Errorf("%d shapes, want %d", len(d.shapes), maxShapes)
	}
}

const game = `syntax = "proto3";
enum Kind { NONE = 0; SHIP = 1; }
message Ship { uint32 id = 1; sint32 x = 2; optional float y = 3; Kind kind = 4; repeated sint32 path = 5; }
message ClientMessage { uint32 n = 1; }
message ServerMessage { uint32 tick = 1; oneof body { Ship ship = 2; ServerMessage more = 3; } }
message Scores { map<int32, string> names = 7; }`

func compile(tb testing.TB, names ...string) *Schema {
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(map[string]string{"g.proto": game})}}
	files, err := compiler.Compile(tb.Context(), "g.proto")
	if err != nil {
		tb.Fatal(err)
	}
	source, err := Store(&descriptorpb.FileDescriptorSet{File: []*descriptorpb.FileDescriptorProto{protodesc.ToFileDescriptorProto(files[0])}}, names)
	if err != nil {
		tb.Fatal(err)
	}
	schema, err := ParseSchema(source)
	if err != nil {
		tb.Fatal(err)
	}
	return schema
}

func TestWithSchema(t *testing.T) {
	all := compile(t)
	for _, c := range []struct {
		name           string
		d              Decoder
		messages, want string
	}{
		{"zeros", NewDecoder(all, false), "1200", `{tick:0 ship:{id:0 x:0 kind:"NONE" path:[]}}`},
		{"packed and not", NewDecoder(all, false), "120a 1005 2009 2a020102 2803", "{tick:0 ship:{id:0 x:-3 kind:9 path:[-1 1 -2]}}"},
		{"the server's of two that fit", NewDecoder(all, false), "0805", "{tick:5}"},
		{"the client's", NewDecoder(all, true), "0805", "{n:5}"},
		{"the named one", NewDecoder(compile(t, "Ship"), true), "0805", `{id:5 x:0 kind:"NONE" path:[]}`},
		{"another type", NewDecoder(all, false), "0805, 3a03 120161", `{names:{0:"a"}}`},
		{"a newer game", NewDecoder(all, false), "0805 7801", "{tick:5}"},
		{"a newer game, where a wrong type lacks less", NewDecoder(all, true), "0805 120a 0801 1002 2001 7001 7801", `{tick:5 ship:{id:1 x:1 kind:"SHIP" path:[]}}`},
		{"another game", NewDecoder(all, false), "0805, 0d00000000", errNoType.Error()},
	} {
		if got := last(t, c.d, c.messages); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestEndlessNestingIsAnError(t *testing.T) {
	var data []byte
	for range 2 * value.MaxDepth {
		data = protowire.AppendBytes([]byte{0x1a}, data)
	}
	d := NewDecoder(compile(t), false)
	if _, err := d.Parse(new(value.Doc), data); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	schema := compile(f)
	for _, c := range inferred {
		first, second, _ := strings.Cut(c.messages, ",")
		second, _, _ = strings.Cut(second, ",")
		f.Add(unhex(f, first), unhex(f, second))
	}
	f.Add(unhex(f, "120a 1005 2009 2a020102 2803"), unhex(f, "3a03 120161"))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		for _, d := range []Decoder{{}, NewDecoder(schema, false)} {
			var doc value.Doc
			_, _ = d.Parse(&doc, first) // it only teaches the decoder
			twin, before := d.Clone(), bytes.Clone(second)
			got, err := d.Parse(&doc, second)
			want, _ := twin.Parse(new(value.Doc), second)
			if show(got) != show(want) || !bytes.Equal(second, before) || (err == nil) != (got.Kind() == value.Object) {
				t.Errorf("got %s (%v), and its clone %s", show(got), err, show(want))
			}
		}
	})
}

func FuzzSchema(f *testing.F) {
	f.Add(compile(f).Source, unhex(f, "3a03 120161"))
	f.Fuzz(func(t *testing.T, source string, data []byte) {
		schema, err := ParseSchema(source)
		if err != nil {
			return
		}
		d := NewDecoder(schema, false)
		if root, err := d.Parse(new(value.Doc), data); err == nil && root.Kind() != value.Object {
			t.Errorf("the root is %v", root.Kind())
		}
	})
}
