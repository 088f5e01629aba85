package mapping

import "ticktap/decode/value"

// Protobuf with no schema leaves out zeros and empty lists, and writes a list of one like its member.
// This file puts them back where a rule shows what was meant.

// markZeros notes the paths at which a field that was left out is 0. A path that ends in ? is not among them.
func (r *rule) markZeros() {
	numbers := append([]*path{r.self, r.ack, r.kindFrom, r.mode}, r.id...)
	for _, axes := range [][]*path{r.pos, r.vel} {
		if len(axes) > 1 {
			numbers = append(numbers, axes...)
		}
	}
	if r.rotForm == radians || r.rotForm == degrees {
		numbers = append(numbers, r.rot)
	}
	for _, conditions := range [][]condition{r.when, r.where} {
		for _, c := range conditions {
			numbers = append(numbers, c.path)
		}
	}
	for _, p := range numbers {
		if p != nil {
			p.zero = !p.optional
		}
	}
}

// holder returns the protobuf message that the path's last field belongs in, and whether that is the whole message.
func (d *Decoder) holder(p *path) (holder value.Value, whole bool) {
	steps := p.steps
	if n := len(steps); n > 0 && steps[n-1].every {
		steps = steps[:n-1]
	}
	if holder = d.start(p); len(steps) == 0 {
		return value.Value{}, false
	}
	for _, s := range steps[:len(steps)-1] {
		holder = s.into(holder)
	}
	if !holder.Sparse() {
		return value.Value{}, false
	}
	return holder, len(steps) == 1
}

// emptied reports whether a list that is missing was left out because it is empty.
// At the top, the message may be of another kind, unless the rule has shown otherwise.
func (d *Decoder) emptied(r *rule, l *list) bool {
	holder, whole := d.holder(l.path)
	return holder.Given() && (!whole || r.when != nil || d.get(r.stamp).Given())
}

// removesZero reports whether the path leads into a message of its own that holds nothing but the id 0.
func (d *Decoder) removesZero(p *path) bool {
	holder, whole := d.holder(p)
	return holder.Given() && !whole && holder.Len() == 0 && !p.hasWildcard()
}

// unzigzag reads a number of protobuf's sint32 or sint64 that was taken for a plain varint.
func unzigzag(n float64) float64 {
	bits := int64(n)
	return float64(bits>>1 ^ -(bits & 1))
}
