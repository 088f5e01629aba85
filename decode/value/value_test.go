package value

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// generic gives v the shape that encoding/json would.
func generic(v Value) any {
	switch v.Kind() {
	case Bool:
		return v.Bool()
	case Number:
		return v.Float()
	case String:
		return string(v.Bytes())
	case Array:
		all := []any{}
		for _, m := range v.Members() {
			all = append(all, generic(m))
		}
		return all
	case Object:
		all := map[string]any{}
		for _, m := range v.Members() {
			all[string(m.Key())] = generic(m)
		}
		return all
	default:
		return nil
	}
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		``, ` {"a" : [1, -2.5e+3, true, false, null, {}, []], "\u0061": "é\n\/\ud83d\ude00\ud83d\u0041"} `,
		`01`, `-`, `1.`, `.5`, `1e`, `NaN`, `[1,]`, `{"a":1,}`, `{"a"}`, `[1}`, `1 2`, `tru`, `"\x"`, `"\u12"`, `"a`, "\"\t\"", "\"\xff\"", "1\x00",
		`0.30000000000000004`, `9007199254740993`, `123456789012345678901234567890`, `1e999`, strings.Repeat("[", 100000),
	} {
		f.Add([]byte(seed))
	}
	var d Doc
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := d.ParseJSON(data)
		if err != nil && strings.Contains(err.Error(), "deep") {
			return
		}
		if valid := json.Valid(data) && utf8.Valid(data); valid != (err == nil) {
			t.Fatalf("%q: valid is %v, but the error is %v", data, valid, err)
		}
		var want any
		if err == nil && json.Unmarshal(data, &want) == nil && !reflect.DeepEqual(generic(v), want) {
			t.Fatalf("%q: got %#v, want %#v", data, generic(v), want)
		}
	})
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	var d Doc
	random := rand.New(rand.NewPCG(1, 1))
	for range 200_000 {
		text := strconv.FormatUint(random.Uint64()>>random.IntN(16), 10)
		if point := 1 + random.IntN(len(text)); point < len(text) {
			text = text[:point] + "." + text[point:]
		}
		want, _ := strconv.ParseFloat(text, 64)
		if v, err := d.ParseJSON([]byte(text)); err != nil || v.Float() != want {
			t.Fatalf("%s: got %v (%v), want %v", text, v.Float(), err, want)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	for depth, fits := range map[int]bool{MaxDepth: true, MaxDepth + 1: false} {
		if _, err := new(Doc).ParseJSON([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))); (err == nil) != fits {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

func TestValueLimit(t *testing.T) {
	for count, fits := range map[int]bool{maxNodes: true, maxNodes + 1: false} {
		if _, err := new(Doc).ParseJSON([]byte("[0" + strings.Repeat(",0", count-2) + "]")); (err == nil) != fits {
			t.Errorf("%d values: %v", count, err)
		}
	}
}

func TestBuild(t *testing.T) {
	var d Doc
	d.BeginObject()
	d.Key([]byte("list"))
	d.BeginArray()
	d.Uint(math.MaxUint64)
	d.Int(math.MinInt64)
	d.Int(-7)
	d.String([]byte("s"))
	d.Bytes([]byte("b"))
	d.Null()
	d.End()
	d.Key([]byte("on"))
	d.Bool(true)
	d.End()
	root, err := d.Root()
	if err != nil || !root.Get("on").Bool() || root.Get("off").Index(1).Kind() != Missing {
		t.Fatalf("got %v (%v)", generic(root), err)
	}
	var in Interner
	for i, want := range []string{"18446744073709551615", "-9223372036854775808", "-7", "s", "b", ""} {
		if got := in.Text(root.Get("list").Index(i)); got != want {
			t.Errorf("item %d is %q, want %q", i, got, want)
		}
	}
	d.Null()
	if _, err := d.Root(); err == nil {
		t.Error("two roots were accepted")
	}
}

func TestInternerIsBounded(t *testing.T) {
	var in Interner
	for i := range maxInterned + 10 {
		in.String([]byte(strconv.Itoa(i)))
	}
	if len(in.seen) > maxInterned {
		t.Errorf("it holds %d strings", len(in.seen))
	}
}
