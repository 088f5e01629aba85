package minecraft

// The tags of NBT.
const (
	tagEnd = iota
	tagByte
	tagShort
	tagInt
	tagLong
	tagFloat
	tagDouble
	tagByteArray
	tagString
	tagList
	tagCompound
	tagIntArray
	tagLongArray
)

// maxNBTDepth is the client's own limit, and bounds our recursion.
const maxNBTDepth = 512

// rootTag reads up to the value of an NBT's root.
func (d *Decoder) rootTag() uint8 {
	tag := d.r.u8()
	if tag != tagEnd && !d.layout.NamelessNBT {
		d.r.nbtString()
	}
	return tag
}

func (d *Decoder) skipNBT() {
	if tag := d.rootTag(); tag != tagEnd {
		d.r.skipTag(tag, 0)
	}
}

func (r *reader) nbtString() []byte { return r.take(int(r.u16())) }

// nbtList reads the head of a list.
func (r *reader) nbtList() (tag uint8, n int) {
	tag = r.u8()
	return tag, r.bounded(r.i32(), 1)
}

func (r *reader) skipTag(tag uint8, depth int) {
	if depth > maxNBTDepth {
		r.fail("NBT is nested too deeply")
		return
	}
	switch tag {
	case tagByte:
		r.take(1)
	case tagShort:
		r.take(2)
	case tagInt, tagFloat:
		r.take(4)
	case tagLong, tagDouble:
		r.take(8)
	case tagByteArray:
		r.take(r.bounded(r.i32(), 1))
	case tagIntArray:
		r.take(4 * r.bounded(r.i32(), 4))
	case tagLongArray:
		r.take(8 * r.bounded(r.i32(), 8))
	case tagString:
		r.nbtString()
	case tagList:
		for element, n := r.nbtList(); n > 0 && !r.failed(); n-- {
			r.skipTag(element, depth+1)
		}
	case tagCompound:
		for member := r.u8(); member != tagEnd; member = r.u8() {
			r.nbtString()
			r.skipTag(member, depth+1)
		}
	default:
		r.fail("unknown NBT tag")
	}
}

// nbtNumber reads the value of a tag from tagByte to tagDouble.
func (r *reader) nbtNumber(tag uint8) float64 {
	switch tag {
	case tagByte:
		return float64(int8(r.u8()))
	case tagShort:
		return float64(int16(r.u16()))
	case tagInt:
		return float64(r.i32())
	case tagLong:
		return float64(int64(r.u64()))
	case tagFloat:
		return r.f32()
	}
	return r.f64()
}
