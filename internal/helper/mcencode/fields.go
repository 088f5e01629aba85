package mcencode

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/Tnze/go-mc/nbt"
	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/model/event"
)

func doubles(v event.Vec) pk.Tuple {
	return pk.Tuple{pk.Double(v[0]), pk.Double(v[1]), pk.Double(v[2])}
}

func floats(values ...float64) pk.Tuple {
	fields := make(pk.Tuple, len(values))
	for i, v := range values {
		fields[i] = pk.Float(v)
	}
	return fields
}

// angle is the nearest 1/256 turn.
func angle(degrees float64) pk.UnsignedByte {
	return pk.UnsignedByte(int64(math.Round(degrees * 256 / 360)))
}

func byteLook(l event.Look) pk.Tuple { return pk.Tuple{angle(l.Yaw), angle(l.Pitch)} }

func floatLook(l event.Look) pk.Tuple { return floats(l.Yaw, l.Pitch) }

// registryID looks a name up, or reads the number in one that stands for an
// unlisted id, such as "item_900".
func registryID(name, prefix string, lookup func(string) (int32, bool)) (int32, bool) {
	if digits, ok := strings.CutPrefix(name, prefix); ok {
		if id, err := strconv.ParseInt(digits, 10, 32); err == nil {
			return int32(id), true
		}
	}
	return lookup(name)
}

func (w *writer) ids(ids []int32) {
	w.put(pk.VarInt(len(ids)))
	for _, id := range ids {
		w.put(pk.VarInt(id))
	}
}

func (w *writer) short(n float64, what string) {
	w.refuse(!(n >= math.MinInt16 && n <= math.MaxInt16), what)
	w.put(pk.Short(n))
}

func (w *writer) delta(d event.Delta) {
	for _, units := range d {
		w.short(float64(units), "a relative move of 8 blocks or more")
	}
}

func (w *writer) velocity(v event.Vec) {
	if w.layout.SpawnPackedVelocity {
		w.packedVector(v)
		return
	}
	for _, axis := range v {
		w.short(math.Round(axis*8000), "a speed above 4.096 blocks a tick")
	}
}

// packedVector writes three 15-bit shares of a whole-number scale. The scale's
// two low bits lead, and a third bit says that the rest follows as a VarInt.
func (w *writer) packedVector(v event.Vec) {
	const top = 32766
	largest := max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2]))
	if largest < 1.0/top {
		w.put(pk.Byte(0))
		return
	}
	w.refuse(!(largest < 1<<33), "a speed that large")
	scale := uint64(math.Ceil(largest))
	bits := scale & 3
	if scale > 3 {
		bits |= 4
	}
	for i, axis := range v {
		bits |= uint64(math.Round((axis/float64(scale)+1)/2*top)) << (3 + 15*i)
	}
	w.put(pk.UnsignedByte(bits), pk.UnsignedByte(bits>>8), pk.Int(bits>>16))
	w.putIf(scale > 3, pk.VarInt(scale>>2))
}

// plainText is a text component with no formatting.
type plainText struct {
	Text string `json:"text" nbt:"text"`
}

func (w *writer) text(s string) {
	if !w.layout.NBTText {
		data, err := json.Marshal(plainText{s})
		if err != nil {
			w.fail("%w", err)
		}
		w.put(pk.String(data))
		return
	}
	s = javaUTF8(s)
	w.refuse(len(s) > math.MaxUint16, "a text above 65,535 bytes")
	w.tag(plainText{s})
}

// javaUTF8 spells s as NBT does: each UTF-16 unit by itself, and NUL in two bytes.
func javaUTF8(s string) string {
	var out []byte
	for _, u := range utf16.Encode([]rune(s)) {
		switch {
		case u != 0 && u < 0x80:
			out = append(out, byte(u))
		case u < 0x800:
			out = append(out, 0xC0|byte(u>>6), 0x80|byte(u&0x3F))
		default:
			out = append(out, 0xE0|byte(u>>12), 0x80|byte(u>>6&0x3F), 0x80|byte(u&0x3F))
		}
	}
	return string(out)
}

// tag writes a struct as an NBT compound.
func (w *writer) tag(v any) {
	encoder := nbt.NewEncoder(&w.body)
	encoder.NetworkFormat(w.layout.NamelessNBT)
	if err := encoder.Encode(v, ""); err != nil {
		w.fail("%w", err)
	}
}
